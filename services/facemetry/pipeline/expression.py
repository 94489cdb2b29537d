"""From a resting face and an active one to their refined landmarks."""

from dataclasses import replace
from math import hypot

from facemetry.core.arrays import Indices
from facemetry.core.faces import Expression, SkinMatch, TrackedFace
from facemetry.core.frontal import FrontalFace
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.stabilization.head_model import roughly_on
from facemetry.stabilization.skin_pose import level_at_nasion, pose_anchors, settle
from facemetry.tracking.lids import find_lids
from facemetry.tracking.mouth import find_mouth
from facemetry.tracking.skin import follow_skin


def align(rest: FrontalFace, face: TrackedFace, still: Indices) -> tuple[FrontalFace, SkinMatch]:
    rough = roughly_on(rest, face)
    skin = follow_skin(rest, rough)
    return settle(rest, rough, skin, still), skin


def refine(rest: FrontalFace, face: TrackedFace, task: Task) -> Expression:
    before, after = find_mouth(TrackedFace.of(rest)), find_mouth(face)
    rest = replace(rest, points_mm=rest.pose.to_head(before.face.mesh_px))
    rough = roughly_on(rest, after.face)
    skin = follow_skin(rest, rough, task)
    peak = settle(rest, rough, skin, pose_anchors(task))
    peak, eyes = find_lids(level_at_nasion(rest, peak) if task is Task.FROWN else peak)
    rest, eyes_at_rest = find_lids(rest)
    return Expression(
        rest=rest,
        peak=peak,
        skin=skin,
        eyes_at_rest=eyes_at_rest,
        eyes=eyes,
        corner_error_mm={
            s: hypot(before.corner_error_mm[s], after.corner_error_mm[s]) for s in Side
        },
        shows_mouth=before.visible and after.visible,
    )
