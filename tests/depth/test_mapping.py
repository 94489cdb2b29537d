import numpy as np
import pytest
from depth_camera import CALIBRATION, camera

from facemetry.core.calibration import Calibration, Camera
from facemetry.core.depth import DepthFrames
from facemetry.core.geometry import Square
from facemetry.depth.contour import correct_contour
from facemetry.depth.lookup import RangeLookup
from facemetry.depth.registration import register
from facemetry.depth.swelling import swelling_between

SAME_LENSES = Calibration.model_validate(CALIBRATION | {"color": camera(200, 180, 365)})
WHOLE = Square(99.5, 89.5, 200)


def card_before_a_wall():
    depth = np.full((180, 200), 1500, np.float32)
    depth[60:120, 60:100] = 600
    return depth


def cloud_of(*depths):
    return register(DepthFrames(list(depths), SAME_LENSES, np.eye(3)), WHOLE)


def test_the_wall_behind_a_card_is_hidden_from_the_colour_camera():
    cloud = cloud_of(card_before_a_wall())
    x, y = cloud.image_xy.T
    shift = 365 * 40 / 600
    on_card = (np.abs(x - 79.5 - shift) < 19) & (np.abs(y - 89.5) < 29)
    assert on_card.sum() > 2000
    assert cloud.range_mm[on_card] == pytest.approx(600)


def test_flying_pixels_are_dropped_and_small_holes_bridged():
    depth = card_before_a_wall()
    depth[60:120, 59] = 1000
    depth[90, 80] = 0
    cloud = cloud_of(depth)
    assert set(cloud.range_mm.round()) == {600, 1500}
    assert RangeLookup(cloud)(np.array([[80 + 365 * 40 / 600, 90]])) == pytest.approx(600)


def test_a_large_hole_stays_missing():
    depth = np.full((180, 200), 600, np.float32)
    depth[70:110, 60:100] = 0
    assert np.isnan(RangeLookup(cloud_of(depth))(np.array([[104.0, 90]])))


def test_noise_is_averaged_over_a_hold():
    frames = np.random.default_rng(0).normal(700, 1.5, (9, 180, 200)).astype(np.float32)
    assert cloud_of(*frames).range_mm.std() == pytest.approx(0.5, abs=0.05)


def test_a_distorted_lens_projects_back_to_its_own_pixels():
    lens = Camera(
        **camera(640, 576, 504), distortion=(0.55, -0.02, 1e-4, -1e-4, 0, 0.89, 0.09, -0.01)
    )
    pixels = np.array([[320.0, 288], [150, 120], [520, 400]])
    assert lens.project(700 * lens.rays(pixels)) == pytest.approx(pixels, abs=0.05)
    assert np.abs(lens.rays(pixels) - Camera(**camera(640, 576, 504)).rays(pixels)).max() > 0.01


@pytest.mark.parametrize("behind_mm", [70, 900, np.nan], ids=["neck", "wall", "hole"])
def test_contour_correction_brings_the_jaw_back_onto_the_face(behind_mm):
    def to_mm(xy):
        radius = np.linalg.norm(xy, axis=1)
        return np.c_[xy, np.where(radius < 70, -(radius**2) / 150, -33 - behind_mm)]

    angles = np.linspace(np.pi, 2 * np.pi, 17)
    marks = np.zeros((68, 2))
    marks[:17] = 72 * np.c_[np.cos(angles), np.sin(angles)]
    chin = slice(5, 12) if behind_mm == 70 else slice(17)
    assert not (to_mm(marks)[chin, 2] > -40).any()
    corrected = correct_contour(marks, 1, to_mm)
    assert corrected[chin, 2] == pytest.approx(-31, abs=3)
    assert np.linalg.norm(corrected[chin, :2] - marks[chin], axis=1).max() < 7


def test_a_sphere_that_grows_moves_outward_by_that_much_everywhere():
    directions = np.random.default_rng(0).normal(size=(90_000, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    swelling = swelling_between(*(radius * directions + (0, -30, -50) for radius in (80, 85)))
    band = np.abs(swelling.rest.points_mm[..., 1] + 30) < 40
    assert swelling.outward_mm[band] == pytest.approx(5, abs=0.5)
    assert swelling.volume_mm3[band].sum() == pytest.approx(
        5 * 82.5 * 78 * np.radians(157.5), rel=0.04
    )
