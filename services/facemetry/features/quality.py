"""How fit a recording is to be measured, with advice on a retake."""

from collections.abc import Iterator

import cv2
import numpy as np

from facemetry.core.frontal import FrontalFace, Grid
from facemetry.core.landmarks import HALF, middle
from facemetry.core.result import QualityCheck, Repetition
from facemetry.core.tasks import Task
from facemetry.features.proportions import DOUBTFUL, UNSQUEEZE, distortion

_REPLACED = "another person is in the picture for part of the time"
_GOOD_PX_PER_MM = 1.4
_GOOD_YAW_DEG, _GOOD_PITCH_DEG = 9, 15
_GOOD_HEAD_MOVEMENT_DEG = 10
_GOOD_RATE_HZ = 14
_DARK, _BURNT_OUT, _UNEVEN = 45, 245, 1.6


def check(name: str, finding: str, passed: bool, advice: str) -> QualityCheck:
    return QualityCheck(name=name, finding=finding, advice=None if passed else advice)


def face_checks(rest: FrontalFace) -> Iterator[QualityCheck]:
    px_per_mm, (yaw, pitch) = rest.pose.px_per_mm, np.abs(rest.pose.yaw_pitch_deg)
    yield check(
        "Resolution",
        f"{px_per_mm:.1f} pixels per mm on the face",
        px_per_mm >= _GOOD_PX_PER_MM,
        "Come closer or raise the resolution, until the face is at least 250 pixels wide.",
    )
    yield check(
        "Camera position",
        f"the face is turned {yaw:.0f}° and tilted {pitch:.0f}° from the camera",
        yaw <= _GOOD_YAW_DEG and pitch <= _GOOD_PITCH_DEG,
        "Hold the camera straight in front of the face, at eye height.",
    )
    patches = [Grid.around(middle(rest.points_mm, h.upper_cheek), 16, 16, 2) for h in HALF.values()]
    right, left = (float(cv2.cvtColor(rest.view(p), cv2.COLOR_RGB2GRAY).mean()) for p in patches)
    dim, bright = sorted((right, left))
    yield check(
        "Light",
        f"brightness {right:.0f} on the right cheek and {left:.0f} on the left, of 255",
        dim > _DARK and bright < min(_BURNT_OUT, _UNEVEN * dim),
        "Light the face evenly from the front, with no window behind or beside it.",
    )


def subject_checks(
    bystanders: bool, replaced: bool, width_against_height: float
) -> list[QualityCheck]:
    """Only those that fail."""
    checks = []
    if bystanders or replaced:
        finding = "more than one face is in view" if bystanders else _REPLACED
        advice = "Check in the pictures that the patient was measured, and film them alone."
        checks.append(check("Other faces", finding, False, advice))
    if fault := distortion(width_against_height, DOUBTFUL):
        advice = f"If the picture looks squeezed or stretched, its values are wrong. {UNSQUEEZE}"
        checks.append(check("Proportions", f"the face is {fault}", False, advice))
    return checks


def stall_check(stalled_s: float) -> QualityCheck:
    advice = "Record on the device itself, not through a call, and close other programs."
    return check("Live picture", f"frozen or missing for {stalled_s:.1f} s", False, advice)


def file_checks(rate_hz: float | None, missing_s: float) -> list[QualityCheck]:
    checks = []
    if rate_hz:
        advice = "Record at 30 frames a second, for the measures of timing."
        checks.append(
            check("Frame rate", f"{rate_hz:.0f} frames a second", rate_hz >= _GOOD_RATE_HZ, advice)
        )
    if missing_s:
        advice = "The file is cut off. Copy it from the camera again."
        checks.append(check("File", f"the last {missing_s:.0f} s are missing", False, advice))
    return checks


def in_view_check(share: float) -> QualityCheck:
    return check(
        "Face in view",
        f"seen from the front in {share:.0%} of the recording",
        share > 0.9,
        "Keep the whole face in view and toward the camera; tasks elsewhere are missed.",
    )


def examination_checks(repetitions: list[Repetition]) -> Iterator[QualityCheck]:
    turns = [r.head_turn_deg for r in repetitions if r.head_turn_deg is not None]
    if turns:
        yield check(
            "Head movement",
            f"up to {max(turns):.0f}° between rest and peak",
            max(turns) <= _GOOD_HEAD_MOVEMENT_DEG,
            "Ask the patient to keep the head still, and to look at the camera throughout.",
        )
    for name, failures, advice in (
        (
            "Depth",
            [r.depth_failure for r in repetitions],
            "Those have colour-only values. Record depth throughout.",
        ),
        (
            "Stabilisation",
            [r.stabilization_failure for r in repetitions],
            "Those have no subtraction features. Keep head and light still.",
        ),
    ):
        if reasons := [reason for reason in failures if reason]:
            finding = f"failed in {len(reasons)} repetitions: {'; '.join(dict.fromkeys(reasons))}"
            yield check(name, finding, False, advice)
    marked = (marks for r in repetitions for marks in (r.rest_landmarks, r.peak_landmarks) if marks)
    if errors := [e for marks in marked for e in marks.tracker_error_mm or () if e is not None]:
        finding = f"the tracker is on average {np.mean(errors):.1f} mm from {len(errors)} points"
        yield QualityCheck(name="Hand-placed landmarks", finding=finding)
    usable = [r for r in repetitions if r.status != "rejected"]
    missing = [task.label.lower() for task in Task if all(r.task is not task for r in usable)]
    yield check(
        "Tasks",
        f"{len(Task) - len(missing)} of {len(Task)} measured; "
        f"{len(usable)} of {len(repetitions)} repetitions usable",
        not missing,
        f"Record these, each held for a second from a relaxed face: {', '.join(missing)}.",
    )
