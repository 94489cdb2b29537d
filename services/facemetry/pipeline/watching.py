"""Watching one repetition in a video, and choosing its rest and its peak."""

from dataclasses import dataclass, replace

import numpy as np

from facemetry.core.faces import TrackedFace
from facemetry.core.movement import Motion, Rejection, Span, Timing
from facemetry.core.pictures import Picture
from facemetry.features.proportions import RESHAPED, is_reshaped
from facemetry.media.video import Video
from facemetry.pipeline.attempts import Attempt
from facemetry.pipeline.following import Following, Sample
from facemetry.pipeline.stages import Circumstances, Course, Moment, Watched
from facemetry.pipeline.subject import Subject
from facemetry.segmentation.repetition import choose_frames, chosen_frames, is_over, steady_reach_s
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


def watch_attempt(video: Video, attempt: Attempt, subject: Subject, tracker: Tracker) -> Watched:
    """Raises `Rejection`."""
    clip = _watch_with_care(video, attempt, subject, tracker)
    timing, motion = clip.timing, clip.motion

    def moment(frame: int) -> Moment:
        return Moment(float(motion.time_s[frame]), steady_reach_s(motion, frame))

    if timing.rest is None:
        rest, at_rest, followed_mm = (
            subject.neutral,
            Moment(subject.neutral_s),
            subject.reference.points_mm,
        )
    else:
        rest, at_rest = clip.face(timing.rest, tracker), moment(timing.rest)
        followed_mm = motion.points_mm[timing.rest]
    course = Course(motion, followed_mm, timing.moved)
    known = Circumstances(
        attempt, at_rest, moment(timing.peak), subject.scale.relative_error, course
    )
    peak = clip.face(timing.peak, tracker)
    if is_reshaped(subject.neutral, peak):
        raise Rejection(RESHAPED)
    return Watched(subject.head, rest, peak, known)


def _watch_with_care(video: Video, attempt: Attempt, subject: Subject, tracker: Tracker) -> _Clip:
    start_s, end_s = attempt.window_s
    if attempt.cue_s is not None and not attempt.chosen_s:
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
    crops, cue_s = {}, attempt.cue_s
    if not attempt.chosen_s:
        # What follows a join was filmed at another time, and does not answer this cue.
        first_s, last_s = video.clip_around(
            attempt.cue_s or float(np.mean(attempt.movement_s or window_s))
        )
        window_s = (max(window_s[0], first_s), min(window_s[1], last_s))
    following = Following(video, window_s, subject, tracker)
    for sample, picture in following.frames(attempt.task):
        if picture and sample.square:
            crops[len(samples)] = picture.cropped(sample.square.grown(1.2), _CROP_PX)
        samples.append(sample)
        if (
            cue_s is not None
            and not attempt.chosen_s
            and sample.time_s > cue_s + _SOONEST_OVER_S
            and len(samples) % 2 == 0
            and is_over(attempt.task, following.review(samples)[1], cue_s)
        ):
            break
    motion, activity = following.review(samples)
    if attempt.chosen_s:
        timing = chosen_frames(activity, attempt.chosen_s)
    else:
        timing = choose_frames(attempt.task, activity, attempt.cue_s, attempt.movement_s)
    return _Clip(samples, crops, motion, timing)
