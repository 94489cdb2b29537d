"""Posed tasks, also cut off in mid-hold, and accidents of recording."""

from pathlib import Path

import av
import numpy as np
from reference import Reference

import facemetry
from facemetry import InputError, Side, Task

# Model-labelled: each clip's task, and moments at which it or a grimace is being held.
POSED = {
    "rest.mp4": (None, [1.5]),
    "close-eyes.mp4": (Task.CLOSE_EYES_GENTLY, [1.2, 2.0]),
    "raise-brows.mp4": (Task.RAISE_EYEBROWS, [1.75]),
    "frown.mp4": (Task.FROWN, [1.0, 2.0]),
    "purse-oo.mp4": (Task.PURSE_LIPS, [1.8, 2.4]),
    "say-ee.mp4": (Task.SHOW_TEETH, [1.2, 2.0]),
    "smile.mov": (Task.SHOW_TEETH, [3.6, 8.2]),
    "contempt.mov": (None, [2.4, 6.8, 10.5]),
    "disgust.mov": (None, [2.2, 5.4, 8.6]),
}
GRIMACES = ("contempt.mov", "disgust.mov")
"""They lower the brows, so a frown of grade 3 or 4 is true of them."""
# The task that each mishap touches, its clean values for the right and the left in mm, and
# whether those must be reached.
MISHAPS = {
    "poster.mp4": (Task.SHOW_TEETH, (10.3, 2.9), True),
    "close-up.mp4": (Task.SHOW_TEETH, (10.3, 2.9), True),
    "joined.ts": (Task.SHOW_TEETH, (10.3, 2.9), True),
    "turned-midway.webm": (Task.SHOW_TEETH, (10.3, 2.9), True),
    "second-sound-track.mp4": (Task.SHOW_TEETH, (0.0, 0.0), True),
    "stalled.mp4": (Task.RAISE_EYEBROWS, (7.7, 2.3), False),
    "speaker-view.mp4": (Task.RAISE_EYEBROWS, (7.7, 2.3), False),
    "squeezed.mp4": (Task.RAISE_EYEBROWS, (7.7, 2.3), False),
}
CLEAN_MM = 0.5


def cut_off(clip: Path, end_s: float, folder: Path) -> Path:
    out = folder / f"{clip.stem}-to-{end_s}.mp4"
    with av.open(clip) as source, av.open(out, "w") as target:
        stream = source.streams.video[0]
        video = target.add_stream("libx264", 30, {"crf": "18", "preset": "veryfast"})
        video.width, video.height = stream.width, stream.height
        video.codec_context.time_base = stream.time_base
        for frame in source.decode(stream):
            if frame.time < end_s:
                target.mux(video.encode(frame))
        target.mux(video.encode())
    return out


def report_posed(reference: Reference) -> None:
    found, wrong = [], []
    for name, (task, ends_s) in POSED.items():
        clip = reference.folder / "data/posed" / name
        for path in [clip, *(cut_off(clip, end_s, reference.cache) for end_s in ends_s)]:
            graded = [grade for grade in facemetry.analyze(path).grades if grade.grade]
            if task:
                found.append(sum(g.task is task and g.grade >= 3 for g in graded) == 2)
            allowed = Task.FROWN if name in GRIMACES else task
            wrong.append(any(g.task is not allowed or g.grade < 3 for g in graded))
            print(f"{path.name:26}", *(f"{g.task} {g.side} {g.grade};" for g in graded))
    print(
        f"posed/: {sum(found)} of {len(found)} tasks found and graded 3 or 4; {sum(wrong)} of "
        f"{len(wrong)} clips have a grade of 1 or 2, or a task that was not done\n"
    )


def outcome(path: Path, task: Task, clean_mm: tuple[float, float]) -> tuple[str, str]:
    """Clean, withheld or wrong, and the values or the cause."""
    try:
        result = facemetry.analyze(path)
    except InputError as error:
        return "withheld", str(error)
    right, left = (result.grade(task, side) for side in Side)
    values = [right.value_mm, left.value_mm]
    if values == [None, None]:
        return "withheld", right.note
    clean = None not in values and np.abs(np.subtract(values, clean_mm)).max() <= CLEAN_MM
    return "clean" if clean else "wrong", f"{values[0]} and {values[1]} mm"


def units_of(path: Path) -> tuple[set[str], str]:
    try:
        coding = facemetry.code_actions(path)
    except InputError as error:
        return set(), str(error)
    units, seen = {event.unit for event in coding.profiles.events()}, coding.profiles.seen
    causes = [warning.partition(". ")[0] for warning in coding.warnings]
    return units, f"{seen.sum()} of {len(seen)} frames read; {sorted(units)}; {causes}"


def report_mishaps(reference: Reference) -> None:
    folder, met = reference.folder / "data/mishaps", []
    for name, (task, clean_mm, must_be_clean) in MISHAPS.items():
        verdict, detail = outcome(folder / name, task, clean_mm)
        met.append(verdict == "clean" or (verdict == "withheld" and not must_be_clean))
        print(f"{name:26} {verdict}: {detail}\n{'':26} facs: {units_of(folder / name)[1]}")
    units, detail = units_of(folder / "two-people-at-rest.mp4")
    met.append(not units)
    print(f"{'two-people-at-rest.mp4':26} facs: {detail}")
    print(f"data/mishaps: {sum(met)} of {len(met)} meet their target")


if __name__ == "__main__":
    chosen = Reference.from_command_line(__doc__)
    report_posed(chosen)
    report_mishaps(chosen)
