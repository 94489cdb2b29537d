"""Wall time and peak memory of whole processes, beside the peer. Linux only."""

import os
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path

import av
from reference import Reference

FACEMETRY = Path(sys.executable).with_name("facemetry")
CALL = "import facemetry, sys; facemetry.analyze(sys.argv[1]).to_frame()"


def timed(label: str, *command: object) -> float:
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    elapsed_s = time.perf_counter() - started
    if status:
        raise RuntimeError(f"{label} failed")
    print(f"{label:44} {elapsed_s:7.2f} s {usage.ru_maxrss / 1024:5.0f} MB", flush=True)
    return elapsed_s


def repeated(source: Path, out: Path, times: int, sound: bool, period_s: float = 0) -> Path:
    """The same packets, several times over."""
    with av.open(out, "w") as target:
        with av.open(source) as original:
            kept = original.streams if sound else original.streams.video
            streams = {s.index: target.add_stream_from_template(s) for s in kept}
            length_s = period_s or Fraction(original.duration, av.time_base) + Fraction(1, 10)
        for turn in range(times):
            with av.open(source) as original:
                for packet in original.demux(*(original.streams[index] for index in streams)):
                    if packet.dts is not None:
                        shift = round(turn * length_s / packet.time_base)
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = streams[packet.stream.index]
                        target.mux(packet)
    return out


def main() -> None:
    reference = Reference.from_command_line(__doc__)
    full, cache = reference.full_examination(), reference.cache
    video = full / "color.mp4"

    def analyze(label: str, recording: Path) -> float:
        return timed(label, FACEMETRY, "analyze", recording, "--out", cache / "timed")

    timed("--help", FACEMETRY, "--help")
    timed("demo", FACEMETRY, "demo", "--out", cache / "demo")
    ours_s = analyze("full examination, cue tones", video)
    if reference.peer_python:
        peer_s = reference.peer_tracking_s(full)
        print(f"{'the peer, tracking alone':44} {peer_s:7.2f} s, {peer_s / ours_s:.1f} times ours")
    timed("full examination, from Python", sys.executable, "-c", CALL, video)
    analyze("full examination, no cues", repeated(video, cache / "silent.mp4", 1, sound=False))
    analyze("8 photos", reference.photo_sets()[0])
    with_depth = reference.depth_videos()[0]
    analyze("short video, colour alone", with_depth / "color.mp4")
    analyze("short video, with depth", with_depth)
    timed("sync, full examination", FACEMETRY, "sync", video, "--out", cache / "timed-sync")
    timed(
        "cut, short video", FACEMETRY, "cut", with_depth / "color.mp4", "--out", cache / "timed-cut"
    )
    analyze("real clip of 2 s", reference.folder / "data/clips/single_face.mp4")
    analyze("real clip of 20 s", reference.folder / "data/clips/d9.mp4")
    analyze(
        "ten examinations in one file, cue tones",
        repeated(video, cache / "long.mp4", 10, sound=True),
    )
    (cache / "long.mp4").unlink()


if __name__ == "__main__":
    main()
