import numpy as np
import pytest
from support import tracked

from facemetry import Side, Task
from facemetry.core.landmarks import HALF, MIRROR, eye_gap
from facemetry.core.movement import main_measure
from facemetry.pipeline.expression import refine
from facemetry.stabilization.head_model import HeadModel
from facemetry.synthetic.face import draw_face
from facemetry.synthetic.script import true_value_mm
from facemetry.synthetic.skin import CANVAS, CORNER_X_MM, MOUTH_Y_MM


@pytest.fixture(scope="module")
def rest():
    face = tracked(draw_face({}))
    return HeadModel.fit([face], 63).at_rest(face)


@pytest.mark.parametrize("quarter_turns", range(4))
def test_the_right_corner_is_found_whichever_way_up_the_face_lies(quarter_turns):
    x, y = CANVAS.to_pixels(np.array([-CORNER_X_MM, MOUTH_Y_MM])).round().astype(int)
    marker = np.zeros((CANVAS.height, CANVAS.width), bool)
    marker[y, x] = True
    expected = np.argwhere(np.rot90(marker, quarter_turns))[0, ::-1]
    mesh_px = tracked(np.rot90(draw_face({}), quarter_turns)).mesh_px
    assert mesh_px[HALF[Side.RIGHT].corner[0], :2] == pytest.approx(expected, abs=5)


def test_a_mirrored_picture_gives_the_mirrored_mesh():
    face = draw_face({(Task.SHOW_TEETH, Side.RIGHT): 1})
    straight, flipped = tracked(face).mesh_px, tracked(face[:, ::-1]).mesh_px[MIRROR]
    assert np.abs(CANVAS.width - 1 - flipped[:, 0] - straight[:, 0]).mean() * CANVAS.step_mm < 0.25


@pytest.mark.parametrize(
    "task", [Task.RAISE_EYEBROWS, Task.FROWN, Task.PURSE_LIPS, Task.SHOW_TEETH]
)
@pytest.mark.parametrize("side", Side)
def test_a_still_side_is_not_pulled_along(rest, task, side):
    expression = refine(rest, tracked(draw_face({(task, side): 1})), task)
    moving, still = (
        main_measure(task, s, expression.rest.points_mm, expression.peak.points_mm)
        for s in (side, side.other)
    )
    assert moving == pytest.approx(true_value_mm(task, 1), abs=0.7)
    assert still == pytest.approx(0, abs=0.4)


@pytest.mark.parametrize("light", [1, 0.45])
@pytest.mark.parametrize("closure", [0, 0.4, 0.75])
def test_a_gap_is_measured_beside_a_closed_eye(rest, closure, light):
    task = Task.CLOSE_EYES_GENTLY
    face = draw_face({(task, Side.RIGHT): 1, (task, Side.LEFT): closure})
    peak = refine(rest, tracked((face * light).astype(np.uint8)), task).peak.points_mm
    assert eye_gap(peak, Side.RIGHT) < 0.7
    assert eye_gap(peak, Side.LEFT) == pytest.approx(true_value_mm(task, closure), abs=1)
