"""The rules and the choice of the neutral face, on landmarks that are moved by hand."""

import numpy as np
import pytest

from facemetry.core.action_units import PRESENT, UNITS
from facemetry.core.landmarks import MIRROR
from facemetry.facs.neutral import Neutral, distance_mm, find_neutral
from facemetry.facs.observation import FURROWS, Observation
from facemetry.facs.points import POINTS, mirrored
from facemetry.facs.rules import by_rule
from facemetry.facs.shape import delaunay_edges, edge_changes, procrustes_template

RIGHT_CORNER, LEFT_CORNER, MID_LIPS = 61, 291, 13


@pytest.fixture(scope="module")
def rest(face):
    points = face.points_mm[POINTS, :2]
    return (points + mirrored(points)) / 2


def pull(rest, point, step_mm, reach_mm):
    """Skin around a mesh point moves with it: x is to the person's left, and y up."""
    apart = (rest - rest[point == POINTS]) / reach_mm
    return np.exp(-(apart**2).sum(1, keepdims=True)) * step_mm


def shift(points, step_mm):
    """Of some mesh points on the right, and of their twins."""
    return np.isin(POINTS, [*points, *MIRROR[points]])[:, None] * np.array(step_mm, float)


def observed(*faces):
    count = len(faces)
    furrows, angles = np.zeros((count, len(FURROWS), 2)), np.zeros((count, 2))
    return Observation(np.arange(count) / 10, np.array(faces), furrows, angles, None)


def units(rest, moved):
    """Those on the right, and those on the left."""
    neutral = Neutral.of([observed(rest)], [np.array([True])])
    values = by_rule(observed(rest + moved), neutral)[0]
    return [{u for u, v in zip(UNITS, side, strict=True) if v >= PRESENT} for side in values.T]


def right_smile(rest, out_mm, slack_corner_mm):
    """The midline goes 8 mm to the right, and both corners end where they are told."""
    moved = pull(rest, MID_LIPS, (-8, 2), (40, 26))
    for corner, goal_mm in ((RIGHT_CORNER, (-out_mm, 7)), (LEFT_CORNER, slack_corner_mm)):
        moved += pull(rest, corner, goal_mm - moved[corner == POINTS], (16, 18))
    return moved


@pytest.mark.parametrize("out_mm", [5.5, 10])
@pytest.mark.parametrize("slack_corner_mm", [(-8.5, 5.6), (-8.5, -1), (-4, 3)])
def test_a_dragged_corner_has_no_unit_and_hides_no_smile(rest, out_mm, slack_corner_mm):
    moved = right_smile(rest, out_mm, slack_corner_mm)
    assert units(rest, moved) == [{"AU12"}, set()]
    assert units(rest, mirrored(moved)) == [set(), {"AU12"}]


def test_a_drag_hardly_reaches_the_classifiers_of_the_slack_side(rest):
    template = procrustes_template(rest[None])
    smile = rest + right_smile(rest, 8, (-8.5, 5.6))
    right, left = edge_changes(smile[None], rest, template, delaunay_edges(template))[0]
    assert np.abs(left).mean() < 0.3 * np.abs(right).mean()


def test_a_brow_that_is_pulled_along_has_no_unit(rest):
    frown = pull(rest, 55, (0, -4), (28, 25)) + pull(rest, 9, (-2.5, 0), (25, 25))
    assert units(rest, frown + pull(rest, 107, (4, 0), (9, 20))) == [{"AU4"}, set()]
    assert units(rest, pull(rest, 107, (0, 5), (24, 14)))[1] == set()


def test_a_pucker_counts_on_the_side_that_makes_it(rest):
    right, left = (pull(rest, c, (x, 0), 16) for c, x in ((RIGHT_CORNER, 5), (LEFT_CORNER, -5)))
    assert units(rest, right + left) == [{"AU18"}, {"AU18"}]
    assert units(rest, right + pull(rest, MID_LIPS, (-1, 0), 40)) == [{"AU18"}, set()]


CHIN, LOWER_LIP, UPPER_LIP = [194, 201, 208, 199], [181, 84], [39, 37]
ALA, NOSE_AND_CHEEK = [129, 49], [114, 174, 47, 188, 117, 118, 119, 101]


@pytest.mark.parametrize(
    ("moved", "unit"),
    [
        (shift(LOWER_LIP + CHIN, (0, 2)) + shift(UPPER_LIP, (0, -1)), "AU23"),
        (shift(LOWER_LIP + CHIN, (0, 5)), "AU17"),
        (shift(LOWER_LIP + CHIN, (0, -5)), "AU25"),
        (shift(UPPER_LIP, (0, 3)) + shift(NOSE_AND_CHEEK, (0, 0.7)) + shift(ALA, (0, 2)), "AU10"),
        (shift(UPPER_LIP + ALA, (0, 3)) + shift(NOSE_AND_CHEEK, (0, 1.5)), "AU9"),
        (shift([29, 27, 28], (0, 1.2)), "AU5"),
        (shift([229, 230, 231, 144, 145, 153], (0, 1.2)), "AU7"),
    ],
)
def test_units_that_look_alike_are_told_apart(rest, moved, unit):
    assert units(rest, moved) == [{unit}, {unit}]


BROWS = [107, 55, 105, 52]


@pytest.mark.parametrize(
    "moved",
    [shift(BROWS, (0, 4)), shift(BROWS, (0, -3)), shift([*UPPER_LIP, 129, 49], (0, 3))],
)
def test_a_face_that_is_held_is_not_the_neutral_one(rest, moved):
    def found(*faces):
        neutral = find_neutral([observed(*faces)], lambda points, _: np.zeros(len(points)))
        return distance_mm(neutral.points_mm, rest)

    held = rest + moved
    assert found(*[rest] * 3, *[held] * 80) < 0.1
    # One that the recording merely opens with is not either.
    assert found(*[held] * 10, *[rest] * 250) < 0.1
