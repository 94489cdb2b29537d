import numpy as np
import pytest

from facemetry import Side, Task
from facemetry.core.landmarks import HALF
from facemetry.core.movement import Motion
from facemetry.core.result import Measure, Repetition
from facemetry.features.dynamics import dynamic_measures, with_fatigue


def values(result, task, side):
    (repetition,) = (r for r in result.repetitions if r.task is task)
    return {m.name: m.value for m in repetition.measures if m.side is side}


def test_the_resting_face_has_the_shape_that_was_drawn(result):
    for side in Side:
        found = values(result, Task.FROWN, side)
        drawn = {
            "mrd1": 4.9,
            "mrd2": 4.9,
            "fissure_height": 9.7,
            "brow_height": 24,
            "lip_to_corner": 27,
            "dental_show": 0,
            "corner_height_difference": 0,
            "eye_to_corner_difference": 0,
        }
        for name, value in drawn.items():
            measure = result.repetitions[Task.FROWN.id].measure(f"{name}_rest", side)
            assert abs(measure.value - value) < measure.uncertainty < 3.5, name
        assert found["eye_area_rest"] == pytest.approx(2 / 3 * 29 * 9.7, rel=0.2)
        assert found["smile_angle_rest"] == pytest.approx(22, abs=8)


def test_a_one_sided_smile_shows_in_the_measures_of_its_own_side(result):
    right, left = (values(result, Task.SHOW_TEETH, side) for side in Side)
    assert right["asymmetry"] == -left["asymmetry"] == pytest.approx(7, abs=1)
    assert right["relative_asymmetry"] == pytest.approx(70, abs=6)
    assert right["corner_height_difference_peak"] == pytest.approx(4.2, abs=1)
    assert right["dental_area_peak"] > left["dental_area_peak"] > right["dental_area_rest"]
    assert right["synkinesis_eye_narrowing"] == pytest.approx(0, abs=0.5)


def test_lashes_show_in_gentle_closure_and_are_buried_in_firm(result):
    assert values(result, Task.CLOSE_EYES_GENTLY, Side.RIGHT)["lash_rim"] == pytest.approx(
        2, abs=0.8
    )
    assert values(result, Task.CLOSE_EYES_FIRMLY, Side.RIGHT)["lash_rim"] < 0.5
    assert values(result, Task.CLOSE_EYES_FIRMLY, Side.LEFT)["lash_rim"] is None


def test_timing_is_that_of_the_script(result):
    found = values(result, Task.RAISE_EYEBROWS, Side.RIGHT)
    timing = [found[name] for name in ("latency", "time_to_peak", "hold")]
    assert timing == pytest.approx([0.56, 0.18, 1.17], abs=0.06)


def test_every_measure_has_an_uncertainty_or_a_reason(result):
    for measure in (m for repetition in result.repetitions for m in repetition.measures):
        assert measure.reason if measure.value is None else measure.uncertainty > 0


def test_dynamics_of_a_known_trembling_movement():
    time_s = np.arange(0, 4, 1 / 15)
    lift = np.interp(time_s, [0.5, 1.5, 3, 3.5], [0, 10, 10, 0])
    lift += 0.4 * np.sin(2 * np.pi * 5 * time_s) * ((time_s > 1.55) & (time_s < 3))
    points = np.zeros((len(time_s), 478, 3))
    points[:, HALF[Side.LEFT].mid_brow, 1] = lift[:, None]
    motion = Motion(time_s, points, np.zeros((len(time_s), 2)))
    found = list(dynamic_measures(Task.RAISE_EYEBROWS, motion, points[0], time_s[33], 0.2))
    left = {m.name: m.value for m in found if m.side is Side.LEFT}
    expected = {"latency": 0.4, "time_to_peak": 0.8, "peak_speed": 10, "hold": 1.8, "tremor": 0.28}
    assert left == pytest.approx(expected, abs=0.06)
    assert {m.reason for m in found if m.side is Side.RIGHT} == {"too little movement"}


@pytest.mark.parametrize(
    ("task", "lost"), [(Task.FROWN, [1, 3]), (Task.CLOSE_EYES_GENTLY, [-1, -3])]
)
def test_fatigue_is_the_ground_lost_since_the_first_repetition(task, lost):
    repetitions = [
        Repetition(
            task=task,
            repetition=n,
            status="ok",
            measures=[Measure.of(Side.LEFT, task.main_measure, "mm", value, 0.3)],
        )
        for n, value in enumerate([8, 7, 5], 1)
    ]
    first, *later = (r.measure("fatigue", Side.LEFT) for r in with_fatigue(repetitions))
    assert (first, [measure.value for measure in later]) == (None, lost)
