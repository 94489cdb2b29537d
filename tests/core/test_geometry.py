import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facemetry import Side, Task
from facemetry.core.geometry import Square
from facemetry.core.head import HeadPose
from facemetry.core.landmarks import HALF, MIRROR, THESIS_68, THESIS_MIRROR
from facemetry.core.movement import main_measure
from facemetry.core.pictures import Picture

turns = st.lists(st.floats(-0.5, 0.5), min_size=3, max_size=3)


@given(turns, st.floats(0.5, 8))
def test_head_points_survive_a_trip_through_the_image(turn, px_per_mm):
    pose = HeadPose(cv2.Rodrigues(np.array(turn))[0], np.array([900, 500, 7]), px_per_mm, 500)
    points = np.random.default_rng(0).uniform(-70, 70, (20, 3))
    assert pose.to_head(pose.to_mesh(points)) == pytest.approx(points)
    assert pose.at_height(pose.to_image(points), points[:, 2]) == pytest.approx(points)


def test_the_patients_left_is_on_the_viewers_right():
    pose = HeadPose(np.eye(3), np.array([100, 100, 0]), 2, 500)
    assert pose.to_image(np.array([Side.LEFT.outward * 30, 10, 0])).tolist() == [160, 80]


@given(st.sampled_from(Task), st.integers(0, 1000))
def test_mirroring_a_face_swaps_the_sides_exactly(task, seed):
    rest, peak = np.random.default_rng(seed).normal(0, 5, (2, 478, 3))
    mirrored = [points[MIRROR] * (-1, 1, 1) for points in (rest, peak)]
    for side in Side:
        assert main_measure(task, side, rest, peak) == pytest.approx(
            main_measure(task, side.other, *mirrored)
        )


def test_the_68_landmarks_pair_up_as_in_the_thesis():
    right = [
        *range(8),
        *range(17, 22),
        31,
        32,
        36,
        37,
        38,
        39,
        40,
        41,
        48,
        49,
        50,
        59,
        58,
        60,
        65,
        66,
    ]
    left = [
        *range(16, 8, -1),
        *range(26, 21, -1),
        35,
        34,
        45,
        44,
        43,
        42,
        47,
        46,
        54,
        53,
        52,
        55,
        56,
        62,
        63,
        67,
    ]
    midline = THESIS_68[[8, 27, 28, 29, 30, 33, 51, 57, 61, 64]]
    assert MIRROR[THESIS_68[right]].tolist() == THESIS_68[left].tolist()
    assert THESIS_MIRROR[right].tolist() == left
    assert THESIS_MIRROR[THESIS_MIRROR].tolist() == list(range(68))
    assert MIRROR[midline].tolist() == midline.tolist()
    assert THESIS_68[[48, 66]].tolist() == HALF[Side.RIGHT].corner * 2


@pytest.mark.parametrize("max_px", [1000, 150])
def test_a_crop_keeps_the_images_coordinates(max_px):
    rgb = np.zeros((601, 801, 3), np.uint8)
    cv2.circle(rgb, (430, 250), 20, (255, 255, 255), -1)
    crop = Picture.from_rgb(rgb).cropped(Square(400, 300, 350, 0.3), max_px)
    moments = cv2.moments(crop.view(np.eye(3), 801, 601)[..., 0])
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    assert centre == pytest.approx([430, 250], abs=0.1)
