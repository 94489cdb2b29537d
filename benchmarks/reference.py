"""The reference material that benchmarks run on, and a cache of phantom renders."""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from skin_tones import darken

TURN_DEG = 20
_TURNED = Path(__file__).with_name("turned_phantom.py").resolve()


@dataclass(frozen=True)
class Reference:
    folder: Path
    cache: Path
    peer_python: Path | None
    split: str

    @classmethod
    def from_command_line(cls, description: str | None) -> "Reference":
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("reference", type=Path, help="the folder with phantom/ and data/")
        parser.add_argument("cache", type=Path, help="for renders, outside the checkout")
        parser.add_argument("--peer-python", type=Path, help="a Python with mediapipe==0.10.21")
        parser.add_argument("--split", choices=["development", "held-out"], default="held-out")
        given = parser.parse_args()
        given.cache.mkdir(parents=True, exist_ok=True)
        return cls(given.reference.resolve(), given.cache.resolve(), given.peer_python, given.split)

    @property
    def portraits(self) -> list[Path]:
        """Methods are developed on every other portrait, and reported on the rest."""
        return self._half("portraits/*.tem")

    @property
    def all_portraits(self) -> list[Path]:
        return self.portraits + self._half("more-portraits/*.tem")

    def imm_photos(self, number: int) -> list[Path]:
        return self._half(f"imm/*-{number}?.jpg")

    def lifelike_photo_sets(self) -> list[Path]:
        weaknesses = ("left", "right", "random")
        return self._render_lifelike("life", self.all_portraits, 6000, weaknesses, "--stills")

    def lifelike_videos(self) -> list[Path]:
        portraits = self.portraits[:6:2]
        return self._render_lifelike("lifevideo", portraits, 7000, ("right", "left"), "--pause=2")

    def one_sided_smiles(self) -> list[Path]:
        """Of the sitters who smile broadly enough. Making them needs the peer's Python."""
        for portrait in self.all_portraits if self.peer_python else ():
            number, out = int(portrait.stem), self.cache / f"weak-{portrait.stem}"
            options = (f"--side={('left', 'right')[number % 2]}", f"--seed={number}")
            with suppress(subprocess.CalledProcessError):
                if not out.exists():
                    self.script("weaken.py", portrait, out, *options, python=self.peer_python)
        folders = (self.cache / f"weak-{portrait.stem}" for portrait in self.all_portraits)
        return [folder for folder in folders if folder.exists()]

    def photo_sets(self, turned: bool = False) -> list[Path]:
        options = ("--stills", "--repeats=1")
        return self._render_all("photos", self.portraits, 0, *options, turned=turned)

    def darkened_photo_sets(self) -> list[Path]:
        """The same faces and movements as `photo_sets`, so that only the skin differs."""
        portraits = [darken(own, self.cache / "darkened") for own in self.portraits]
        return self._render_all("darkened-photos", portraits, 0, "--stills", "--repeats=1")

    def short_videos(self, count: int = 4, turned: bool = False) -> list[Path]:
        portraits, options = self.portraits[: 2 * count : 2], ("--repeats=1", "--pause=2")
        return self._render_all("video", portraits, 1000, *options, turned=turned)

    def depth_photo_sets(self) -> list[Path]:
        options = ("--camera=kinect", "--stills", "--repeats=1")
        return self._render_all("rgbd-photos", self.portraits[:8], 3000, *options)

    def depth_videos(self) -> list[Path]:
        options = ("--camera=kinect", "--repeats=1", "--pause=2")
        return self._render_all("rgbd-video", self.portraits[:3:2], 4000, *options)

    def action_units(self, weakness: str) -> list[Path]:
        stop = 9 if self.split == "held-out" else 7
        chosen = self.portraits[:stop:2] if weakness == "none" else self.portraits[1 : stop - 2 : 4]
        options = ("--action-units", f"--weakness={weakness}", "--repeats=1", "--pause=1")
        return self._render_all(f"units-{weakness}", chosen, 5000, *options)

    def of_split(self, split: str) -> "Reference":
        return replace(self, split=split)

    def peer_tracking_s(self, recording: Path) -> float:
        """It prints that time first, and then fails to score anything but the seven tasks."""
        command = [
            self.peer_python,
            "-B",
            self.folder / "phantom/peer.py",
            recording,
            self.cache / "timed-peer",
        ]
        said = subprocess.run(list(map(str, command)), capture_output=True, text=True).stdout
        return float(said.split()[0])

    def full_examination(self) -> Path:
        return self._render_all("full", self.portraits[6:7], 2000)[0]

    def script(self, name: str | Path, *arguments: object, python: Path | None = None) -> str:
        command = [python or sys.executable, "-B", self.folder / "phantom" / name, *arguments]
        return subprocess.run(
            list(map(str, command)), check=True, capture_output=True, text=True
        ).stdout

    def _half(self, pattern: str) -> list[Path]:
        paths = sorted((self.folder / "data").glob(pattern))
        return [path.with_suffix(".jpg") for path in paths[self.split == "held-out" :: 2]]

    def _render_lifelike(
        self, kind: str, portraits: list[Path], seed: int, weaknesses: tuple[str, ...], option: str
    ) -> list[Path]:
        recordings = []
        for portrait in portraits:
            number = int(portrait.stem)
            weakness, day = weaknesses[number % len(weaknesses)], 1 + number % 4
            options = ("--lifelike", "--repeats=1", f"--weakness={weakness}", f"--day={day}")
            recordings += self._render_all(kind, [portrait], seed, option, *options)
        return recordings

    def _render_all(
        self, kind: str, portraits: list[Path], seed: int, *options: str, turned: bool = False
    ) -> list[Path]:
        def render(portrait: Path) -> Path:
            number = int(portrait.stem)
            out = self.cache / f"{'turned-' * turned}{kind}-{portrait.stem}"
            renderer = (_TURNED, self.folder / "phantom", TURN_DEG * (-1) ** number)
            if not (out / "truth.json").exists():
                command = renderer if turned else ("render.py",)
                self.script(*command, portrait, out, f"--seed={seed + number}", *options)
            return out

        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(render, portraits))


def truth_of(recording: Path) -> list[dict[str, Any]]:
    return json.loads((recording / "truth.json").read_text())["movements"]
