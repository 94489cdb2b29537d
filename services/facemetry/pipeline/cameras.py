"""Putting any number of cameras and a cue log on one clock."""

from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np

from facemetry.core.cues import Cue, LoggedCue
from facemetry.core.errors import InputError
from facemetry.core.synchrony import SyncedCamera, SyncedCue, Synchrony
from facemetry.core.tasks import TONE_DURATION_S, Task
from facemetry.media.sound import read_sounds
from facemetry.media.track import Track
from facemetry.sync.alignment import Method, align
from facemetry.sync.cue_log import read_cue_log
from facemetry.sync.tones import HOP_S, Tones, clearest_tones

_LONGEST_CUT_S = 5.0


def name_cameras(paths: list[Path]) -> dict[str, Path]:
    """By file name, or by position too where two share one."""
    stems = [path.stem.strip(". ") or "camera" for path in paths]
    if len({stem.casefold() for stem in stems}) < len(stems):
        stems = [f"{position}-{stem}" for position, stem in enumerate(stems, 1)]
    return dict(zip(stems, paths, strict=True))


def synchronise(
    cameras: dict[str, Path], log_path: Path | None, method: Method | None = None
) -> Synchrony:
    """On the log's clock, or else on that of the first camera that heard tones."""
    log = read_cue_log(log_path) if log_path else None
    heard = {name: _listen(path) for name, path in cameras.items()}
    clear = {
        name: tones for name, tones in heard.items() if isinstance(tones, Tones) and tones.cues
    }
    if log is None and not clear:
        failures = [tones for tones in heard.values() if isinstance(tones, str)]
        raise InputError(
            failures[0] if failures else "No cue tones were found in any camera's sound."
        )
    log = log or [LoggedCue(cue) for cue in _all_heard(list(clear.values()))]
    aligned = [_camera(name, tones, log, method) for name, tones in heard.items()]
    if all(camera.failure for camera in aligned):
        raise InputError(f"No camera could be aligned. {aligned[0].name}: {aligned[0].failure}")
    reference = log_path.name if log_path else next(iter(clear))
    return Synchrony(reference=reference, cues=_numbered(log), cameras=aligned)


def _listen(path: Path) -> Tones | str:
    try:
        with closing(Track(path, "COLOR")) as video:
            tones = clearest_tones(read_sounds(video))
    except InputError as error:
        return str(error)
    return tones or f"{path.name} has no sound."


def _all_heard(cameras: list[Tones]) -> list[Cue]:
    """The first camera's cues, and those that it missed and another heard."""
    cues = list(cameras[0].cues)
    for tones in cameras[1:]:
        if alignment := align(cues, tones, "cues"):
            for tone in tones.cues:
                time_s = (tone.time_s - alignment.offset_s) / (1 + alignment.drift)
                if all(abs(cue.time_s - time_s) > TONE_DURATION_S for cue in cues):
                    cues.append(Cue(tone.task, time_s))
            cues.sort(key=lambda cue: cue.time_s)
    return cues


def _camera(
    name: str, tones: Tones | str, log: list[LoggedCue], method: Method | None
) -> SyncedCamera:
    if isinstance(tones, str):
        return SyncedCamera(name=name, failure=tones)
    alignment = align([entry.cue for entry in log], tones, method)
    if alignment is None:
        return SyncedCamera(name=name, failure="Its sound does not hold these cues.")
    hops, tasks = np.nonzero(tones.evidence > 3)
    reference_s = (hops * HOP_S - alignment.offset_s) / (1 + alignment.drift)
    return SyncedCamera(
        name=name,
        method=alignment.method,
        offset_s=round(alignment.offset_s, 5),
        drift_ppm=round(alignment.drift * 1e6, 2),
        scatter_ms=round(alignment.scatter_s * 1000, 1),
        cue_times_s=[round(alignment.time_s(e.cue.time_s) + e.offset_s, 4) for e in log],
        heard=[time_s is not None for time_s in alignment.heard_s],
        evidence=list(
            zip(
                [list(Task)[n] for n in tasks],
                reference_s,
                tones.evidence[hops, tasks],
                strict=True,
            )
        ),
    )


def _numbered(log: list[LoggedCue]) -> list[SyncedCue]:
    counts, cues = Counter[Task](), []
    next_s = [entry.cue.time_s for entry in log[1:]] + [np.inf]
    for entry, following_s in zip(log, next_s, strict=True):
        cue = entry.cue
        counts[cue.task] += 1
        cues.append(
            SyncedCue(
                task=cue.task,
                repetition=counts[cue.task],
                relevant=cue.relevant,
                reference_s=round(cue.time_s, 4),
                duration_s=round(min(following_s - cue.time_s, _LONGEST_CUT_S), 4),
            )
        )
    return cues
