import cv2
import numpy as np
import pytest
from support import tracked

from facemetry import Task
from facemetry.pipeline.expression import refine
from facemetry.stabilization.head_model import HeadModel
from facemetry.stabilization.images import stabilise
from facemetry.synthetic.face import draw_face
from facemetry.synthetic.skin import X, Y


def stabilised(light):
    face = tracked(draw_face({}))
    move = cv2.getRotationMatrix2D((280, 400), 7, 1.08)
    moved = cv2.warpAffine(draw_face({}) * light, move, (600, 720), borderMode=cv2.BORDER_REPLICATE)
    expression = refine(
        HeadModel.fit([face], 63).at_rest(face), tracked(moved.astype(np.uint8)), Task.FROWN
    )
    return stabilise(expression, Task.FROWN)


@pytest.mark.parametrize("light", [np.array([0.7, 0.75, 0.85]), 0.75 * np.exp(X / 400)[..., None]])
def test_head_movement_and_a_change_of_light_leave_no_difference(light):
    pair = stabilised(light)
    assert (pair.failure, pair.difference[90:300, 80:270].mean() < 3) == (None, True)


def test_light_that_cannot_be_undone_is_flagged():
    assert stabilised((0.7 + 0.25 * np.sign(np.sin(Y / 9)))[..., None]).failure
