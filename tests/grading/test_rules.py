import pytest

from facemetry import Side, Task
from facemetry.core.result import Measure, Repetition
from facemetry.grading.rules import grade_all

GENTLY, FIRMLY = Task.CLOSE_EYES_GENTLY, Task.CLOSE_EYES_FIRMLY


def repetition(task, value, *, error=0.4, rim=None, number=1, deliberate=True):
    measures = [Measure.of(side, task.main_measure, "mm", value, error) for side in Side]
    if rim is not None:
        measures += [Measure.of(side, "lash_rim", "mm", rim, 0.5) for side in Side]
    return Repetition(
        task=task, repetition=number, status="ok", measures=measures, deliberate=deliberate
    )


def grade(*repetitions, pupils=63):
    grades = grade_all(list(repetitions), pupils, "absent")
    return next(g for g in grades if g.task is repetitions[0].task)


@pytest.mark.parametrize(("value", "expected"), [(0.3, 1), (3, 2), (6, 3), (9.3, 4)])
def test_equal_weakness_of_both_sides_is_graded_by_its_size(value, expected):
    assert grade(repetition(Task.SHOW_TEETH, value)).grade == expected


def test_a_small_face_needs_less_movement():
    assert [grade(repetition(Task.SHOW_TEETH, 6.5), pupils=p).grade for p in (50, 70)] == [4, 3]


def test_the_value_is_the_median_and_the_grade_follows_the_best():
    found = grade(*(repetition(Task.SHOW_TEETH, v, number=n) for n, v in enumerate([3, 9, 4], 1)))
    assert (found.value_mm, found.grade, found.best_repetition, found.repetitions) == (4, 4, 2, 3)


@pytest.mark.parametrize(("values", "expected"), [([6, 6.1], 0.784), ([6, 0], 7.726)])
def test_repetitions_that_disagree_widen_the_interval(values, expected):
    found = grade(*(repetition(Task.PURSE_LIPS, v, number=n) for n, v in enumerate(values, 1)))
    assert found.uncertainty_mm == pytest.approx(expected, abs=0.01)


def test_the_best_closure_is_the_smallest_gap():
    assert grade(repetition(GENTLY, 4), repetition(GENTLY, 0.2, number=2)).grade == 4


@pytest.mark.parametrize(
    ("gap", "error", "expected"),
    [(2, 0.6, 1), (0.8, 0.6, 4), (1.5, 1, 4), (2.2, 1.3, None), (0, 1.6, None)],
)
def test_a_gap_counts_only_beyond_its_error(gap, error, expected):
    assert grade(repetition(GENTLY, gap, error=error)).grade == expected


@pytest.mark.parametrize(
    ("rim", "gentle_rim", "expected"),
    [
        (2.8, 3, 2),
        (1.5, 3, 3),
        (0.3, 3, 4),
        (None, 3, 3),
        (2.8, None, 3),
        (1.2, 1.2, 3),
        (0.3, None, 4),
    ],
)
def test_firm_closure_is_graded_by_the_lashes_that_still_show(rim, gentle_rim, expected):
    found = grade(repetition(FIRMLY, 0, rim=rim), repetition(GENTLY, 0, rim=gentle_rim))
    assert found.grade == expected
    assert found.note.startswith("closed")


def test_a_movement_in_passing_can_show_strength_but_not_weakness():
    found = [grade(repetition(Task.SHOW_TEETH, value, deliberate=False)).grade for value in (9, 3)]
    assert found == [4, None]


def test_what_was_not_measured_has_a_reason_and_no_grade():
    lost = Repetition(task=Task.FROWN, repetition=1, status="rejected", reason="looking away")
    grades = grade_all([lost], 63, "absent")
    assert {(g.grade, g.value_mm) for g in grades} == {(None, None)}
    assert {g.note for g in grades if g.task is Task.FROWN} == {"looking away"}
    assert {g.note for g in grades if g.task is not Task.FROWN} == {"absent"}


def test_limits_without_healthy_values_are_provisional():
    grades = grade_all([repetition(task, 5) for task in Task], 63, "")
    assert {g.task for g in grades if g.provisional} == {
        Task.FROWN,
        Task.PURSE_LIPS,
        Task.PUFF_CHEEKS,
    }


@pytest.mark.parametrize(("value", "expected"), [(0.5, 1), (1.1, 1), (2.3, None), (2.6, 3)])
def test_a_movement_counts_only_beyond_what_a_still_face_reads(value, expected):
    found = repetition(Task.PURSE_LIPS, value)
    floors = [Measure.of(side, "noise_floor", "mm", 2.5, 0.4) for side in Side]
    assert grade(found.model_copy(update={"measures": found.measures + floors})).grade == expected


@pytest.mark.parametrize(("gap", "error", "lowest"), [(0.1, 0.5, 4), (1.5, 1, 1)])
def test_an_eye_that_may_be_open_shows_that_in_its_range(gap, error, lowest):
    found = grade(repetition(GENTLY, gap, error=error))
    assert (found.grade, found.grade_low, found.grade_high) == (4, lowest, 4)
