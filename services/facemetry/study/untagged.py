"""Guessing whose a recording is from the order of its cues and from when it was made."""

from contextlib import closing, suppress
from datetime import datetime, time, timedelta
from pathlib import Path

from facemetry.core.cues import Cue
from facemetry.core.errors import InputError
from facemetry.core.tasks import Task
from facemetry.media.container import open_container
from facemetry.media.sound import read_sounds
from facemetry.media.track import Track
from facemetry.study.participants import Visit
from facemetry.study.recordings import Recording
from facemetry.sync.alignment import align
from facemetry.sync.cue_log import read_cue_log
from facemetry.sync.tones import Tones, clearest_tones

_LEAST_TASKS = 3
_SAME_SESSION = timedelta(minutes=20)


class Clues:
    """Each visit's cue log, read once."""

    def __init__(self) -> None:
        self._logs: dict[Path, list[Cue]] = {}

    def log_of(self, visit: Visit) -> list[Cue]:
        if visit.cues and visit.cues not in self._logs:
            self._logs[visit.cues] = []
            with suppress(InputError):  # The visit's own analysis reports a bad log.
                self._logs[visit.cues] = [entry.cue for entry in read_cue_log(visit.cues)]
        return self._logs[visit.cues] if visit.cues else []


def guess_visit(
    recording: Recording, visits: list[Visit], clues: Clues
) -> tuple[Visit | None, str]:
    """The one visit that fits, and the grounds; or None, and why not."""
    try:
        tones, made = _listen(recording.video), _made_at(recording)
    except InputError as error:
        return None, str(error)
    verdicts = {visit: _cues_fit(visit, tones, clues) for visit in visits}
    by_cues = [visit for visit, fits in verdicts.items() if fits]
    if len(by_cues) == 1:
        dated = by_cues[0].date is None or _time_fits(by_cues[0], made)
        return by_cues[0], "its cues fit" + (
            "" if dated else f", but it is dated {made:%Y-%m-%d %H:%M}"
        )
    undecided = by_cues or [visit for visit, fits in verdicts.items() if fits is None]
    by_time = [visit for visit in undecided if _time_fits(visit, made)]
    if len(by_time) == 1:
        return by_time[0], "its cues and time fit" if by_cues else "only its time is known to fit"
    if by_cues or by_time:
        return None, f"its cues and time fit {len(by_time or by_cues)} visits"
    return None, "its name, cues and time fit no visit that lacks this camera"


def _listen(video: Path | None) -> Tones | None:
    if video is None:
        return None
    with closing(Track(video, "COLOR")) as track:
        return clearest_tones(read_sounds(track))


def _made_at(recording: Recording) -> datetime:
    if recording.video:
        with open_container(recording.video) as container, suppress(KeyError, ValueError):
            stamp = datetime.fromisoformat(container.metadata["creation_time"])
            return stamp.astimezone().replace(tzinfo=None)
    return datetime.fromtimestamp(recording.path.stat().st_mtime)


def _cues_fit(visit: Visit, tones: Tones | None, clues: Clues) -> bool | None:
    """None where there is nothing to compare."""
    log = clues.log_of(visit)
    planned = _order([cue.task for cue in log] or list(visit.task_order))
    heard = _order([cue.task for cue in tones.cues]) if tones else []
    if tones is None or len(heard) < min(_LEAST_TASKS, len(planned)) or not planned:
        return None
    in_order = heard == [task for task in planned if task in heard]
    return in_order and (not log or align(log, tones, "cues") is not None)


def _order(tasks: list[Task]) -> list[Task]:
    """A task that is done again later keeps its first place."""
    return list(dict.fromkeys(tasks))


def _time_fits(visit: Visit, made: datetime) -> bool:
    if visit.date is None:
        return False
    if visit.date.time() == time.min:
        return visit.date.date() == made.date()
    return abs(visit.date - made) <= _SAME_SESSION
