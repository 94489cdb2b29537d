from dataclasses import replace

import cv2
import numpy as np
import pytest

from facemetry.core.pictures import Picture
from facemetry.facs.borders import BorderFinder
from facemetry.synthetic.face import draw_face


def redrawn(face, picture):
    """With the points of the resting face, as from a mesh that saw no change."""
    return replace(face, picture=Picture.from_rgb(picture))


@pytest.mark.parametrize(("around", "point", "rise_mm"), [(159, 27, 1.3), (37, 37, -0.8)])
def test_a_border_is_found_where_it_went(face, around, point, rise_mm):
    y, x = np.mgrid[:720, :600].astype(np.float32)
    centre_x, centre_y = face.to_image(face.places_mm[[around]])[0]
    near = np.hypot(x - centre_x, y - centre_y) < 13 * face.pose.px_per_mm
    source_y = y + near * np.float32(rise_mm * face.pose.px_per_mm)
    moved = redrawn(face, cv2.remap(draw_face({}), x, source_y, cv2.INTER_CUBIC))
    found = BorderFinder(redrawn(face, draw_face({}))).corrected(moved) - face.points_mm
    assert found[point, 1] == pytest.approx(rise_mm, abs=0.2)
    assert np.abs(found[[257, 450, 314]]).max() < 0.1


def test_a_border_that_is_not_found_stays(face):
    blank = redrawn(face, np.full_like(draw_face({}), 128))
    np.testing.assert_array_equal(BorderFinder(face).corrected(blank), face.points_mm)
