"""What a study will analyse, and what it lacks."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from facemetry.core.errors import InputError
from facemetry.media.container import KINECT_STUDIO_ADVICE
from facemetry.study.matching import Match, match_recordings
from facemetry.study.participants import Visit, read_participants
from facemetry.study.recordings import FRONTAL, Recording, find_recordings
from facemetry.study.thesis_tree import tree_visits, with_tree_files


class Problem(NamedTuple):
    participant: str
    visit: str
    file: str
    problem: str


@dataclass(frozen=True)
class Examination:
    visit: Visit
    cameras: dict[str, Recording]
    """The first is measured."""


@dataclass(frozen=True)
class Plan:
    visits: list[Visit]
    matches: list[Match]
    examinations: list[Examination]
    problems: list[Problem]


def plan_study(folder: Path, table: Path | None, accepted: set[tuple[str, str, str]]) -> Plan:
    """`accepted` are the guesses that may be used: each a file, a participant and a visit."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    if table is None and (folder / "participants.csv").is_file():
        table = folder / "participants.csv"
    visits = with_tree_files(
        read_participants(table, folder) if table else tree_visits(folder), folder
    )
    if not visits:
        raise InputError(
            "There is no participants.csv in the folder. Give a table with --participants."
        )
    recordings = find_recordings(folder)
    found = {path.resolve() for r in recordings for path in (r.path, r.video) if path}
    elsewhere = {v.recording for v in visits if v.recording and v.recording.resolve() not in found}
    recordings += [Recording(path, path.name) for path in sorted(elsewhere) if path.exists()]
    matches = match_recordings(recordings, visits)
    problems, usable = [], defaultdict(list)
    for match in matches:
        visit, name = match.visit, match.recording.name
        who = (visit.participant, visit.visit) if visit else ("", "")
        if match.recording.is_kinect_studio:
            problems.append(Problem(*who, name, f"It {KINECT_STUDIO_ADVICE}"))
        elif visit is None:
            problems.append(Problem(*who, name, f"Not matched: {match.note}"))
        elif match.is_guess and (name, *who) not in accepted:
            advice = "Check matches.csv, then run again with --accept-matches."
            problems.append(Problem(*who, name, f"Matched by a guess: {match.note}. {advice}"))
        else:
            usable[visit].append(match)
    examinations = []
    for visit in visits:
        cameras, troubles = _cameras(visit, usable[visit])
        problems += [Problem(visit.participant, visit.visit, *trouble) for trouble in troubles]
        examinations += [Examination(visit, cameras)] if cameras else []
    return Plan(visits, matches, examinations, problems + _absent_cameras(examinations))


def _cameras(
    visit: Visit, matches: list[Match]
) -> tuple[dict[str, Recording], list[tuple[str, str]]]:
    """With the one to measure first, or none at all; and each trouble as a file and a message."""
    listed = [match.recording for match in matches if match.by == "table"]
    if visit.recording and not listed:
        return {}, [(visit.recording.name, "The recording that the table names is not available.")]
    by_camera = defaultdict(list)
    for match in matches:
        camera = match.recording.camera
        by_camera["front" if match.by == "table" and camera not in FRONTAL else camera].append(
            match.recording
        )
    cameras, troubles = {}, []
    for camera in sorted(
        by_camera,
        key=lambda c: (not set(listed) & set(by_camera[c]), c not in FRONTAL, c != FRONTAL[0]),
    ):
        chosen = [r for r in by_camera[camera] if r in listed] or by_camera[camera]
        if len(chosen) == 1:
            cameras[camera] = chosen[0]
        else:
            advice = (
                "Several recordings of one camera fit. Name one in the table's recording column."
            )
            troubles.append(("; ".join(recording.name for recording in chosen), advice))
    if not set(cameras) & set(FRONTAL):
        return {}, troubles or [("", "There is no frontal recording.")]
    return cameras, troubles


def _absent_cameras(examinations: list[Examination]) -> list[Problem]:
    """Side cameras that most examinations have."""
    return [
        Problem(
            e.visit.participant, e.visit.visit, "", f"There is no recording of the {camera} camera."
        )
        for camera in ("left", "right")
        if 2 * sum(camera in e.cameras for e in examinations) >= len(examinations)
        for e in examinations
        if camera not in e.cameras
    ]
