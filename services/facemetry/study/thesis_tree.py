"""The data tree of van de Leemput 2015, table D.1.

Its camera folders need nothing special: `front black`, `left gray`, `right blue` and `kinect`
name their cameras as any study's paths may.
"""

from dataclasses import replace
from pathlib import Path

from facemetry.core.table_files import read_text
from facemetry.core.tasks import Task
from facemetry.study.participants import Visit
from facemetry.study.recordings import Recording, words_of

_DUTCH = {
    "ogen_sluiten": Task.CLOSE_EYES_GENTLY,
    "ogen_stevig_sluiten": Task.CLOSE_EYES_FIRMLY,
    "wenkbrauwen_optrekken": Task.RAISE_EYEBROWS,
    "fronsen": Task.FROWN,
    "lippen_tuiten": Task.PURSE_LIPS,
    "tanden_laten_zien": Task.SHOW_TEETH,
    "wangen_bol_blazen": Task.PUFF_CHEEKS,
}
_TASKS = _DUTCH | {str(task.id): task for task in Task}


def tree_visits(folder: Path) -> list[Visit]:
    """One for each participant that has a log or cues."""
    files = [*folder.glob("participants/*.txt"), *folder.glob("participants/cues/*.json")]
    return [Visit(tag) for tag in sorted({path.stem for path in files})]


def with_tree_files(visits: list[Visit], folder: Path) -> list[Visit]:
    """With each participant's cues and task order, where the table gave none."""
    logs = _by_tag(folder, "participants/cues/*.json")
    orders = _by_tag(folder, "participants/ordering/order/*.txt")
    completed = []
    for visit in visits:
        tag, order = tuple(words_of(visit.participant)), visit.task_order
        if not order and tag in orders:
            words = read_text(orders[tag]).replace(",", " ").split()
            order = tuple(_TASKS[word] for word in words if word in _TASKS)
        completed.append(replace(visit, cues=visit.cues or logs.get(tag), task_order=order))
    return completed


def final_cues(recording: Recording) -> Path | None:
    """The cues that were checked by hand for one video, if there are any."""
    path = recording.path.parent / "cues" / f"{recording.path.stem}.json"
    return path if path.is_file() else None


def _by_tag(folder: Path, pattern: str) -> dict[tuple[str, ...], Path]:
    return {tuple(words_of(path.stem)): path for path in folder.glob(pattern)}
