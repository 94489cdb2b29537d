"""Measuring one repetition in a video."""

from dataclasses import dataclass, replace

from facemetry.core.faces import TrackedFace
from facemetry.core.movement import Motion, Rejection, Span, Timing
from facemetry.core.pictures import Picture
from facemetry.core.result import Repetition
from facemetry.features.dynamics import anchored, curves, dynamic_measures
from facemetry.media.depth import DepthVideo
from facemetry.media.video import Video
from facemetry.pipeline.attempts import Attempt
from facemetry.pipeline.expression import refine
from facemetry.pipeline.following import Sample, follow, motion_of
from facemetry.pipeline.records import measured, rejected
from facemetry.pipeline.sensing import sense
from facemetry.pipeline.subject import Subject
from facemetry.segmentation.activity import Activity
from facemetry.segmentation.repetition import choose_frames, is_over, steady_reach_s
from facemetry.tracking.tracker import Tracker

_CROP_PX = 900
_REACTION_S = 0.05
_SOONEST_OVER_S = 1.5


@dataclass(frozen=True)
class _Clip:
    """A few seconds of the face, kept only until rest and peak are chosen."""

    samples: list[Sample]
    crops: dict[int, Picture]
    motion: Motion
    timing: Timing

    def face(self, frame: int, tracker: Tracker) -> TrackedFace:
        square = self.samples[frame].square
        assert square is not None
        return tracker.closely(self.crops[frame], square)


def measure_attempt(
    video: Video, depth: DepthVideo | None, attempt: Attempt, subject: Subject, tracker: Tracker
) -> Repetition:
    try:
        if attempt.left_out:
            raise Rejection(attempt.left_out)
        repetition = _measure(
            attempt, _watch_with_care(video, attempt, subject, tracker), depth, subject, tracker
        )
    except Rejection as rejection:
        repetition = rejected(attempt.task, attempt.number, str(rejection))
    cue_s = None if attempt.cue_s is None else round(attempt.cue_s, 3)
    return repetition.model_copy(update={"cue_s": cue_s, "deliberate": attempt.deliberate})


def _watch_with_care(video: Video, attempt: Attempt, subject: Subject, tracker: Tracker) -> _Clip:
    start_s, end_s = attempt.window_s
    if attempt.cue_s is not None:
        # Nobody reacts this soon, and a start at a key frame saves decoding all since the last.
        start_s = max(start_s, video.key_frame_before(attempt.cue_s + _REACTION_S))
    clip = _watch(video, attempt, (start_s, end_s), subject, tracker)
    if clip.timing.moved or attempt.cue_s is None:
        return clip
    # No movement is a grave finding: rule out that it was made, and ended, before the cue.
    try:
        early = _watch(
            video,
            replace(attempt, cue_s=None),
            (attempt.earliest_s, attempt.cue_s + 0.7),
            subject,
            tracker,
        )
    except Rejection:
        return clip
    timing = early.timing
    began_at_rest = timing.rest is not None and timing.rest < timing.peak
    return early if timing.moved and began_at_rest else clip


def _watch(
    video: Video, attempt: Attempt, window_s: Span, subject: Subject, tracker: Tracker
) -> _Clip:
    samples: list[Sample] = []
    crops, neutral_mm, cue_s = {}, subject.reference.points_mm, attempt.cue_s
    for sample, picture in follow(video, window_s, subject, attempt.task, tracker):
        if sample.square:
            crops[len(samples)] = picture.cropped(sample.square.grown(1.2), _CROP_PX)
        samples.append(sample)
        if cue_s is not None and sample.time_s > cue_s + _SOONEST_OVER_S and len(samples) % 2 == 0:
            activity = Activity.of(motion_of(samples), neutral_mm)
            if is_over(attempt.task, activity, cue_s):
                break
    motion = motion_of(samples)
    timing = choose_frames(
        attempt.task, Activity.of(motion, neutral_mm), attempt.cue_s, attempt.movement_s
    )
    return _Clip(samples, crops, motion, timing)


def _measure(
    attempt: Attempt, clip: _Clip, depth: DepthVideo | None, subject: Subject, tracker: Tracker
) -> Repetition:
    task, timing, motion = attempt.task, clip.timing, clip.motion
    if timing.rest is None:
        rest, rest_s, followed_mm = subject.neutral, subject.neutral_s, subject.reference.points_mm
    else:
        rest, rest_s = clip.face(timing.rest, tracker), float(motion.time_s[timing.rest])
        followed_mm = motion.points_mm[timing.rest]
    expression = refine(subject.head.at_rest(rest), clip.face(timing.peak, tracker), task)
    peak_s, sensed = float(motion.time_s[timing.peak]), None
    if depth:
        rest_reach_s = 0 if timing.rest is None else steady_reach_s(motion, timing.rest)
        at_rest = depth.around(rest_s, rest_reach_s)
        at_peak = depth.around(peak_s, steady_reach_s(motion, timing.peak))
        sensed = sense(expression, task, at_rest, at_peak)
    repetition = measured(task, attempt.number, expression, subject.scale.relative_error, sensed)
    if repetition.status == "rejected":
        return repetition
    rest_mm = expression.rest.points_mm
    motion = anchored(task, motion, peak_s, followed_mm, expression)
    dynamics = dynamic_measures(task, motion, rest_mm, peak_s, attempt.cue_s)
    shown = [m for m in dynamics if repetition.measure(task.main_measure, m.side)]
    return repetition.model_copy(
        update={
            "status": "ok" if timing.moved else "no_movement",
            "rest_s": round(rest_s, 3),
            "peak_s": round(peak_s, 3),
            "measures": repetition.measures + shown,
            "curves": curves(task, motion, rest_mm),
        }
    )
