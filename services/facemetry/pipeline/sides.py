"""Verifying which side is which, by the turn of the head that opens a guided examination."""

from facemetry.core.result import QualityCheck, Sides
from facemetry.core.sides import Side
from facemetry.features.quality import check
from facemetry.pipeline.stages import Facts, Stages
from facemetry.pipeline.subject import Subject
from facemetry.segmentation.activity import Activity
from facemetry.segmentation.turn import TURN_WINDOW_S, turn_seen

WITHHELD = "withheld, as it is not known which side is which"
_UNSEEN = "Ask for a clear turn to the left, so that the sides can be verified."
_CONFLICT = (
    "Either the picture is a mirror image, or the patient turned the wrong way. Find out which, "
    "and analyse again with --mirrored (or without it), or with --turned and the true side."
)


def check_sides(
    stages: Stages, facts: Facts, subject: Subject, turn_s: float | None
) -> tuple[Sides, list[QualityCheck]]:
    unverified: Sides = "assumed" if facts.mirrored is None else "declared"
    if turn_s is None:
        return unverified, []
    parts = stages.scan(subject, (turn_s + TURN_WINDOW_S[0], turn_s + TURN_WINDOW_S[1]))
    facing_deg = subject.reference.pose.yaw_pitch_deg[0]
    seen = turn_seen(Activity.joined(parts).yaw_pitch_deg[:, 0] - facing_deg) if parts else None
    if seen is None:
        return unverified, [check("Sides", "no clear turn of the head was seen", False, _UNSEEN)]
    expected = facts.turned or Side.LEFT
    finding = f"the head was expected to turn to the patient's {expected}, and turned {seen}"
    sides: Sides = "verified" if seen is expected else "withheld"
    return sides, [check("Sides", finding, seen is expected, _CONFLICT)]
