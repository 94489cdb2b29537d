import numpy as np
import pytest

from facemetry import Task
from facemetry.core.movement import Rejection
from facemetry.segmentation.activity import Activity
from facemetry.segmentation.recognition import recognise
from facemetry.segmentation.repetition import choose_frames, is_over

TIME_S = np.arange(-0.3, 5, 1 / 15)
EYES = Task.CLOSE_EYES_GENTLY


def pulse(start_s, end_s, ramp_s=0.2):
    return np.interp(TIME_S, [start_s - ramp_s, start_s, end_s, end_s + ramp_s], [0, 1, 1, 0])


def activity(
    moves, *, lips=0, yaw=0, lost=False, shift=0, nostrils=0, stalled=False, stranger=False
):
    """`moves` holds, for each task, its progress in mm: one signal, or right and left."""
    progress = np.random.default_rng(0).normal(0, 0.04, (len(TIME_S), len(Task), 2))
    for task, signal in moves.items():
        progress[:, task.id] += np.transpose(signal).reshape(len(TIME_S), -1)
    progress[:, Task.CLOSE_EYES_FIRMLY.id] = closing = progress[:, EYES.id]
    zero = np.where(np.broadcast_to(lost, TIME_S.shape), np.nan, 0)
    return Activity(
        time_s=TIME_S,
        progress_mm=progress,
        eye_gap_mm=9 - closing,
        lid_drop_mm=closing / 3,
        cheek_rise_mm=0 * closing,
        lip_parting_mm=zero + lips,
        lip_shift_mm=zero + shift,
        nostril_rise_mm=zero + nostrils,
        unrest_mm=zero + np.abs(progress).max((1, 2)),
        yaw_pitch_deg=np.c_[zero + yaw, zero],
        stalled=np.broadcast_to(stalled, TIME_S.shape),
        stranger=np.broadcast_to(stranger, TIME_S.shape),
    )


def times(task, moves, **disturbances):
    timing = choose_frames(task, activity(moves, **disturbances), cue_s=0)
    return TIME_S[timing.rest], TIME_S[timing.peak], timing.moved


def test_rest_is_before_the_movement_and_peak_in_its_hold():
    rest_s, peak_s, moved = times(Task.FROWN, {Task.FROWN: 3 * pulse(1, 2)})
    assert (rest_s < 0.8, 1.1 < peak_s < 1.9, moved) == (True, True, True)


def test_an_early_start_takes_its_rest_afterwards():
    rest_s, peak_s, _ = times(Task.SHOW_TEETH, {Task.SHOW_TEETH: 9 * pulse(-1, 1.2)})
    assert rest_s > 1.35
    assert peak_s < 1.2


def test_blinks_are_neither_rest_nor_peak():
    blinks = 9 * (pulse(0.55, 0.65, 0.07) + pulse(1.45, 1.55, 0.07))
    rest_s, peak_s, _ = times(Task.FROWN, {Task.FROWN: 3 * pulse(1, 2), EYES: blinks})
    assert np.interp([rest_s, peak_s], TIME_S, blinks).max() < 1


def test_a_blink_does_not_hide_an_incomplete_closure():
    _, peak_s, _ = times(EYES, {EYES: np.maximum(4 * pulse(1, 2.4), 9 * pulse(1.65, 1.75, 0.07))})
    assert 1 <= peak_s < 1.6 or 1.8 < peak_s <= 2.4


def test_the_better_of_two_tries_is_taken():
    _, peak_s, _ = times(Task.FROWN, {Task.FROWN: pulse(0.6, 1) + 3 * pulse(2.5, 3.5)})
    assert 2.5 <= peak_s <= 3.5


def test_no_movement_is_a_finding_and_drift_is_no_movement():
    assert not times(Task.FROWN, {Task.FROWN: 0.15 * TIME_S})[2]


@pytest.mark.parametrize(
    ("moves", "disturbances", "reason"),
    [
        ({}, {"yaw": 45 * pulse(0.5, 3)}, "looking away"),
        ({}, {"lost": pulse(0.5, 3) > 0}, "not seen"),
        ({Task.PURSE_LIPS: 4 * pulse(1, 2)}, {"lips": 4 + 4 * np.sin(22 * TIME_S)}, "talking"),
        ({Task.SHOW_TEETH: 9 * pulse(0.5, 3)}, {}, "laughing"),
        ({Task.RAISE_EYEBROWS: 7 * pulse(1, 2)}, {}, "another movement"),
        ({Task.RAISE_EYEBROWS: 7 * pulse(2.6, 3.4)}, {}, "another movement"),
    ],
)
def test_an_unusable_repetition_is_rejected_with_its_reason(moves, disturbances, reason):
    with pytest.raises(Rejection, match=reason):
        times(Task.PURSE_LIPS, moves, **disturbances)


def test_stillness_that_is_cut_short_is_no_finding():
    with pytest.raises(Rejection, match="cut it short"):
        choose_frames(Task.FROWN, activity({}).only(TIME_S < 1), cue_s=0)


def test_a_repetition_is_over_only_once_it_was_held_and_let_go():
    whole = activity({Task.FROWN: 3 * pulse(1, 2)})
    assert [is_over(Task.FROWN, whole.only(until > TIME_S), 0) for until in (0.8, 2, 3)] == [
        False,
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ({Task.SHOW_TEETH: [3.5 * pulse(1, 2), 0 * TIME_S]}, [Task.SHOW_TEETH]),
        ({EYES: [9 * pulse(1, 2), 4 * pulse(1, 2)]}, [EYES]),
        ({EYES: 9 * pulse(1, 2), Task.FROWN: 3.5 * pulse(1, 2)}, [Task.CLOSE_EYES_FIRMLY]),
        ({Task.SHOW_TEETH: 10 * pulse(1, 3), EYES: 3 * pulse(1, 3)}, [Task.SHOW_TEETH]),
        pytest.param({EYES: 9 * pulse(1, 1.1, 0.1)}, [], id="a blink"),
        pytest.param({EYES: [9 * pulse(1, 1.3), 0 * TIME_S]}, [], id="a wink"),
        pytest.param({EYES: 4 * pulse(1, 3)}, [], id="looking down"),
        pytest.param({Task.SHOW_TEETH: 3 * pulse(2, 3, 1.8)}, [], id="a slow half smile"),
        pytest.param({Task.RAISE_EYEBROWS: 7 * pulse(1, 9)}, [Task.RAISE_EYEBROWS], id="held on"),
        pytest.param({Task.FROWN: 1.2 * pulse(1, 9)}, [], id="brows that settle"),
    ],
)
def test_only_tasks_are_recognised(moves, expected):
    assert [movement.task for movement in recognise(activity(moves))] == expected


def test_a_declared_closure_is_recognised_even_where_both_eyes_stay_open():
    assert [m.task for m in recognise(activity({EYES: 4 * pulse(1, 3)}), {EYES})] == [EYES]


def mouth(right, left, *, shift, during=(1, 2.5), brows=0, lips=0, nostrils=0):
    """Each corner's movement outward and up, and that of other parts, in mm."""
    level, corners = pulse(*during), np.array([right, left])
    moves = {
        Task.SHOW_TEETH: np.outer(corners @ (0.8, 0.6), level),
        Task.PURSE_LIPS: np.outer(-corners[:, 0], level),
        Task.RAISE_EYEBROWS: brows * level,
        Task.FROWN: -0.8 * brows * level,
    }
    return activity(moves, shift=shift * level, lips=lips * level, nostrils=nostrils * level)


@pytest.mark.parametrize("strong", [(8, 6), (5, 7)])
@pytest.mark.parametrize("dragged", [(-8.5, 0), (-8.5, 5.6), (-4, 0)])
def test_a_smile_that_drags_the_other_corner_is_a_smile(strong, dragged):
    seen = mouth(strong, dragged, shift=dragged[0])
    assert [(m.task, m.deliberate) for m in recognise(seen)] == [(Task.SHOW_TEETH, True)]
    timing = choose_frames(Task.SHOW_TEETH, seen, cue_s=0.5)
    assert (timing.moved, 1 <= TIME_S[timing.peak] <= 2.5) == (True, True)


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        pytest.param(mouth((8, 2), (-18, 0), shift=-16), [], id="pushed far aside"),
        pytest.param(mouth((0, 2), (-7, 1), shift=-5), [], id="pursed aside"),
        pytest.param(mouth((0, 0), (-5, 0), shift=-1), [Task.PURSE_LIPS], id="pursed by one side"),
        pytest.param(mouth((1, 4), (1, 3), shift=0, nostrils=2.5), [], id="disgust"),
        pytest.param(mouth((4, 5), (-2, 0), shift=-4, brows=-3), [Task.FROWN], id="contempt"),
        pytest.param(
            mouth((11, 8), (11, 8), shift=0, brows=-6, lips=15, nostrils=5),
            [Task.SHOW_TEETH],
            id="a grin that lowers the brows",
        ),
    ],
)
def test_a_grimace_is_no_task_of_the_mouth(seen, expected):
    found = recognise(seen)
    assert [movement.task for movement in found] == expected
    assert not any(movement.deliberate for movement in found if movement.task is Task.FROWN)


def between(start_s, end_s):
    return (start_s < TIME_S) & (end_s > TIME_S)


@pytest.mark.parametrize(
    ("effort", "disturbances", "reason"),
    [
        (0, {"stalled": between(0.5, 2)}, "frozen"),
        (0, {"stalled": between(0.5, 2), "lost": between(0.5, 2)}, "missing"),
        (0, {"stranger": between(0, 3), "lost": between(0, 3)}, "another person"),
        pytest.param(1.5 * pulse(0.9, 2.2), {"stalled": between(0.9, 2.2)}, "frozen", id="halfway"),
        pytest.param(0.6 * pulse(3, 4), {"stalled": between(0.3, 2.2)}, "frozen", id="a twitch"),
    ],
)
def test_lost_pictures_are_not_read_as_weakness(effort, disturbances, reason):
    with pytest.raises(Rejection, match=reason):
        times(Task.FROWN, {Task.FROWN: effort + 0 * TIME_S}, **disturbances)


def test_a_hold_that_is_seen_live_counts_in_spite_of_a_stall():
    effort = np.where(between(0.8, 1.6), 2.5, 3 * pulse(1, 2.4))
    assert 1.6 <= times(Task.FROWN, {Task.FROWN: effort}, stalled=between(0.85, 1.6))[1] <= 2.4
