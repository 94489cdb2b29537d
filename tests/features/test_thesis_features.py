import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import facemetry
from facemetry import FeatureLabel, InputError, Side, Task, feature_labels, select_labels
from facemetry.core.faces import StabilisedPair
from facemetry.core.frontal import FACE_GRID
from facemetry.core.landmarks import THESIS_MIRROR
from facemetry.features.subtraction import subtract
from facemetry.features.thesis import task_features, task_labels

LABELS = [FeatureLabel.parse("T0_I1" + label) for label in task_labels()]


def random_face(seed):
    random = np.random.default_rng(seed)
    solid = random.normal(0, 30, (2, 68, 3))
    solid[:, 66:] = solid[:, [48, 54]]
    solid[0, 3] = np.nan
    return random.normal(0, 30, (2, 68, 2)), solid, random.random((2, 2, 5))


def ratio(above, below):
    return above / below if below >= 0.5 else math.nan


def half_width(face, corner):
    other = 48 + 54 - corner
    lines = np.c_[face[other, :2] - face[corner, :2], face[51, :2] - face[57, :2]]
    share = np.linalg.solve(lines, face[51, :2] - face[corner, :2])[0]
    return abs(share) * math.dist(face[corner], face[other])


def of_one_face(label, face, points):
    if label.tag == "dist":
        return math.dist(*face[list(points)])
    if label.tag == "triangle":
        a, b, c = (math.dist(face[points[n]], face[points[n - 1]]) for n in range(3))
        half = (a + b + c) / 2
        return math.sqrt(abs(half * (half - a) * (half - b) * (half - c)))
    if label.tag == "Sjogreen_MWRL":
        return half_width(face, points[0])
    right, left = half_width(face, 48), half_width(face, 54)
    return 100 * abs(right - left) / (right + left) if label.item else math.dist(face[48], face[54])


def plain_feature(label, flat, solid, subtraction, side=None, points=None):
    """One feature, from its label alone."""
    side, points = side or label.side, points or label.points
    if side == "A":
        halves = (("R", points[: len(points) // 2]), ("L", points[len(points) // 2 :]))
        right, left = (plain_feature(label, flat, solid, subtraction, *half) for half in halves)
        return left - right
    if label.group == "subtraction":
        return subtraction[int(label.tag == "subtractabs"), "RL".index(side), label.item]
    if label.group == "motion":
        moved = flat[1, points[0], label.item] - flat[0, points[0], label.item]
        return -moved if (side, label.item) == ("R", 0) else moved
    rest, peak = (
        of_one_face(label, face, points) for face in (flat if label.dimension == 2 else solid)
    )
    return {"N": rest, "M": peak}.get(
        label.state, peak - rest if side == "D" else ratio(peak, rest)
    )


def test_there_are_78584_in_the_thesiss_sets():
    assert len(set(feature_labels())) == 78_584
    assert Counter(FeatureLabel.parse(label).tag for label in feature_labels()) == {
        "dist": 72_618, "triangle": 4214, "subtract": 105, "subtractabs": 105, "motion2d": 1218,
        "motion2dcl": 140, "Sjogreen_MWRL": 98, "Sjogreen_MWA": 84, "age": 1, "gender": 1,
    }  # fmt: skip


def test_labels_are_spelt_as_the_thesis_does_and_parse_back():
    assert {
        "T5_I1_n0_RM3_p39p41_dist",
        "T5_I1_n0_A_2_p48p59p54p55_dist",
        "T1_I1_n0_L_3_p56p57_dist",
        "T0_I1_n1__M3_p48p54_Sjogreen_MWA",
    } <= set(feature_labels())
    assert FeatureLabel.parse("T4_I1_n0_R_2_p48p59_dist") == FeatureLabel(
        Task.PURSE_LIPS, 1, 0, "R", None, 2, (48, 59), "dist"
    )
    assert all(str(FeatureLabel.parse(label)) == label for label in feature_labels())
    with pytest.raises(InputError, match="not a feature label"):
        FeatureLabel.parse("T9_dist")


def test_labels_filter_by_their_parts():
    chosen = select_labels(feature_labels(), group="triangle", dimension=3, task="frown", side="L")
    assert len(chosen) == 43 * 3
    assert all(label.startswith("T3_I1_n0_L") for label in chosen)


def test_every_feature_equals_a_plain_reference():
    face = random_face(0)
    found = task_features(*face)
    np.testing.assert_allclose(
        found, [plain_feature(label, *face) for label in LABELS], rtol=1e-6, atol=1e-6
    )
    assert 0 < np.isnan(found).sum() < 400


def mirror_twins():
    position = {label: n for n, label in enumerate(LABELS)}
    for label in LABELS:
        twin, sign = (
            label,
            -1 if label.side == "A" or (label.tag, label.item) == ("motion2dcl", 0) else 1,
        )
        if label.side in ("R", "L"):
            points = tuple(THESIS_MIRROR[list(label.points)].tolist())
            twin = FeatureLabel(**vars(label) | {"side": "RL"[label.side == "R"], "points": points})
        yield position[twin], sign


TWINS, SIGNS = np.transpose(list(mirror_twins()))


@given(st.integers(0, 10_000))
def test_mirroring_a_face_swaps_r_and_l_exactly(seed):
    flat, solid, subtraction = random_face(seed)
    mirrored = (
        flat[:, THESIS_MIRROR] * (-1, 1),
        solid[:, THESIS_MIRROR] * (-1, 1, 1),
        subtraction[:, ::-1],
    )
    np.testing.assert_array_equal(
        task_features(*mirrored), task_features(flat, solid, subtraction)[TWINS] * SIGNS
    )


def test_a_face_that_is_one_point_gives_nothing_infinite():
    assert not np.isinf(
        task_features(np.zeros((2, 68, 2)), np.zeros((2, 68, 3)), np.zeros((2, 2, 5)))
    ).any()


def test_subtraction_finds_the_region_and_side_that_changed(result):
    shares = {r.task: r.subtraction.shares for r in result.repetitions}
    for task, region in (
        (Task.RAISE_EYEBROWS, 0),
        (Task.CLOSE_EYES_GENTLY, 1),
        (Task.SHOW_TEETH, 3),
    ):
        assert np.argmax(shares[task][Side.RIGHT]) == region
        assert shares[task][Side.RIGHT][region] > 1.2 * shares[task][Side.LEFT][region]


def test_mirrored_pictures_swap_the_subtraction(result):
    rest, peak = np.random.default_rng(0).integers(
        0, 255, (2, FACE_GRID.height, FACE_GRID.width, 3), np.uint8
    )
    points = np.array(result.repetitions[0].rest_landmarks.head_mm)
    straight = subtract(StabilisedPair(rest, peak, None), points)
    flipped = subtract(
        StabilisedPair(rest[:, ::-1], peak[:, ::-1], None), points[THESIS_MIRROR] * (-1, 1, 1)
    )
    assert [flipped.sums[side] for side in Side] == [straight.sums[side.other] for side in Side]


def test_the_files_hold_the_first_usable_repetition_all_of_them_and_the_median(result, tmp_path):
    frown, smile, puff = (
        next(r for r in result.repetitions if r.task == t)
        for t in ("frown", "show_teeth", "puff_cheeks")
    )
    lost = frown.model_copy(update={"status": "rejected", "rest_landmarks": None})
    later = [
        r.model_copy(update={"task": Task.FROWN, "repetition": n})
        for n, r in enumerate([smile, frown, puff], 2)
    ]
    facemetry.save(
        result.model_copy(update={"repetitions": [lost, *later]}), tmp_path, features=True
    )
    first, every = (
        pd.read_csv(tmp_path / name, index_col="label").value
        for name in ("features.csv", "features_all.csv")
    )
    width = "_n0__M2_p48p54_Sjogreen_MWA"
    widths = [every[f"T3_I{n}{width}"] for n in (2, 3, 4)]
    assert (len(first), first[f"T3_I1{width}"], every[f"T3_I_{width}"]) == (
        78_584,
        widths[0],
        np.median(widths),
    )
    assert np.isnan(first[f"T2_I1{width}"])
    assert len(pd.read_csv(tmp_path / "tracked_landmarks.csv").query("repetition == 2")) == 136
    assert (tmp_path / "stabilised/frown_2.difference.jpg").is_file()
    facemetry.save(result, tmp_path)
    assert not (tmp_path / "features.csv").exists()
