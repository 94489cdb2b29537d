from dataclasses import replace

import cv2
import numpy as np
import pytest
from support import tracked

from facemetry import Side, Task
from facemetry.core.faces import SkinMatch
from facemetry.core.landmarks import HALF, middle
from facemetry.core.movement import main_measure
from facemetry.stabilization.head_model import HeadModel, roughly_on
from facemetry.stabilization.skin_pose import settle, still_points
from facemetry.synthetic.face import draw_face


@pytest.fixture(scope="module")
def face():
    return tracked(draw_face({}))


@pytest.mark.parametrize("turn", [(0.15, 0, 0), (0, 0.2, 0), (-0.1, 0.1, 0.3)])
def test_a_nod_or_turn_is_not_read_as_movement(face, turn):
    rest = HeadModel.fit([face], 63).at_rest(face)
    pose = replace(
        rest.pose,
        rotation=cv2.Rodrigues(np.array(turn, float))[0] @ rest.pose.rotation,
        origin=rest.pose.origin + np.array([30, -12, 0]),
        px_per_mm=rest.pose.px_per_mm * 1.1,
    )
    skin_mm = rest.relief.lift(rest.places_mm)
    skin_mm[HALF[Side.RIGHT].mid_brow, 1] += 5
    skin_mm = rest.relief.lift(skin_mm)
    jitter = np.random.default_rng(0).normal(0, 1.5, (478, 3))
    rough = roughly_on(rest, replace(face, mesh_px=pose.to_mesh(rest.points_mm) + jitter))
    skin = SkinMatch(pose.to_image(skin_mm), np.ones(478), np.ones(478))
    peak = settle(rest, rough, skin, still_points(Task.RAISE_EYEBROWS))
    lifts = [
        main_measure(Task.RAISE_EYEBROWS, side, rest.points_mm, peak.points_mm) for side in Side
    ]
    assert lifts == pytest.approx([5, 0], abs=0.15)


@pytest.mark.parametrize(("given", "expected", "tolerance"), [(None, 63, 4), (58, 58, 0.2)])
def test_scale_comes_from_the_iris_or_the_given_pupil_distance(face, given, expected, tolerance):
    head = HeadModel.fit([face], given)
    right, left = (middle(head.points_mm, HALF[side].pupil) for side in Side)
    assert left[0] - right[0] == pytest.approx(expected, abs=tolerance)
    assert head.scale.source == ("pupil_distance" if given else "iris")
