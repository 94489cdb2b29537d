"""Analysing one examination of a study, unless that has been done."""

import hashlib
import re
from importlib.metadata import version
from pathlib import Path

from facemetry.core.errors import InputError
from facemetry.core.synchrony import Synchrony
from facemetry.pipeline.analysis import analyze
from facemetry.pipeline.cameras import synchronise
from facemetry.pipeline.cutting import cut
from facemetry.reporting.folder import RESULT_FILES, save
from facemetry.reporting.synchrony import CUT_FILES, write_clips_table, write_synchrony
from facemetry.study.participants import Visit
from facemetry.study.plan import Examination, Problem
from facemetry.study.thesis_tree import final_cues


def folder_of(visit: Visit) -> Path:
    """Within the study's output."""
    return Path("examinations", _safe(visit.participant), _safe(visit.visit))


def examine(
    examination: Examination, out: Path, with_clips: bool, threads: int
) -> tuple[bool, list[Problem]]:
    """Whether the examination has a current result, and what went wrong."""
    visit, folder = examination.visit, out / folder_of(examination.visit)
    measured = next(iter(examination.cameras.values()))
    cues = final_cues(measured) or visit.cues
    analysed, notes = False, []
    try:
        settings = (visit.mirrored, visit.tasks, visit.pupil_distance_mm)
        stamp = _stamp([measured.path, cues], settings)
        if not (RESULT_FILES.are_in(folder) and _is_done(folder / ".analysed", stamp)):
            result = analyze(
                measured.path,
                cues=cues,
                mirrored=visit.mirrored,
                tasks=visit.tasks,
                pupil_distance_mm=visit.pupil_distance_mm,
                threads=threads,
            )
            save(result, folder, features=True)
            (folder / ".analysed").write_text(stamp)
        analysed = True
        videos = {camera: r.video for camera, r in examination.cameras.items() if r.video}
        notes = _synchronise(videos, cues, folder, with_clips)
    except InputError as error:
        notes = [str(error)]
    except Exception as error:  # One recording must not end the night's run.
        notes = [f"Facemetry failed on it ({type(error).__name__}). Run facemetry analyze on it."]
    return analysed, [
        Problem(visit.participant, visit.visit, measured.name, note) for note in notes
    ]


def _synchronise(
    videos: dict[str, Path], cues: Path | None, folder: Path, with_clips: bool
) -> list[str]:
    stamp = _stamp([*videos.values(), cues], (list(videos), with_clips))
    if not (CUT_FILES.are_in(folder) and _is_done(folder / ".synchronised", stamp)):
        try:
            synchrony = synchronise(videos, cues)
        except InputError as error:
            # A lone camera without tones has nothing to be aligned with.
            return [f"Not synchronised: {error}"] if len(videos) > 1 else []
        with CUT_FILES.replacing(folder) as scratch:
            write_synchrony(synchrony, scratch)
            if with_clips:
                write_clips_table(cut(synchrony, videos, scratch), scratch)
        (folder / ".synchronised").write_text(stamp)
    cameras = Synchrony.model_validate_json((folder / "sync.json").read_bytes()).cameras
    return [f"The {c.name} camera was not synchronised. {c.failure}" for c in cameras if c.failure]


def _stamp(paths: list[Path | None], settings: object) -> str:
    """It changes with the inputs, the settings and the software."""
    files = [
        f for p in paths if p for f in (sorted(p.iterdir()) if p.is_dir() else [p]) if f.is_file()
    ]
    described = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr((described, settings, version("facemetry"))).encode()).hexdigest()


def _is_done(path: Path, stamp: str) -> bool:
    """A stale stamp goes at once, so that it can never vouch for newer output."""
    if path.is_file() and path.read_text() == stamp:
        return True
    path.unlink(missing_ok=True)
    return False


def _safe(name: str) -> str:
    """A name that is one folder on any system, and differs for different names."""
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return name if plain == name else f"{plain}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
