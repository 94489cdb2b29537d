"""An examination on video: find the tasks, then measure each."""

from collections.abc import Callable, Collection
from itertools import pairwise
from pathlib import Path

import numpy as np

from facemetry.core.cues import Cue
from facemetry.core.errors import InputError
from facemetry.core.result import QualityCheck, Repetition, TaskSource
from facemetry.core.tasks import Task
from facemetry.features.quality import check, frame_rate_check
from facemetry.media.sound import read_sound
from facemetry.media.video import Video
from facemetry.pipeline.attempts import Attempt, cued_attempts, recognised_attempts
from facemetry.pipeline.findings import Findings
from facemetry.pipeline.following import follow, motion_of
from facemetry.pipeline.options import Options
from facemetry.pipeline.subject import Subject, survey_video
from facemetry.pipeline.video_repetition import RATE_HZ, measure_attempt
from facemetry.pipeline.workers import Workers
from facemetry.segmentation.activity import Activity
from facemetry.segmentation.recognition import faintest_signs, recognise
from facemetry.sync.cue_log import align_log, read_cue_log
from facemetry.sync.tones import find_tones

_SCAN_PART_S = 6.0


def examine_video(path: Path, options: Options, workers: Workers) -> Findings:
    video = Video(path, options.mirrored)
    cues, source = _find_cues(video, options.cues)
    within = [cue.time_s for cue in cues if 0 <= cue.time_s <= video.duration_s]
    subject = survey_video(video, within, options.pupil_distance_mm, workers)
    checks = _file_checks(video)

    def measure(attempts: list[Attempt]) -> list[Repetition]:
        return workers.map(
            "Measuring", lambda a: measure_attempt(video, a, subject, workers.tracker), attempts
        )

    def scan() -> Activity:
        return _scan(video, subject, workers)

    repetitions = measure(cued_attempts(cues, video.duration_s))
    cued = {cue.task for cue in cues}
    if source == "log" and _log_looks_shifted(repetitions, cued, scan):
        raise InputError(
            "The face moves at other times than the cue log says, and there are no cue tones to "
            "align it by. Count its times from the start of the video, or leave the log out."
        )
    uncued = set(options.tasks) - cued
    # A lone tone may be a chance sound, in a recording that was made without cues.
    if uncued or source == "movement" or (source == "tones" and len(cues) < 3):
        activity = scan()
        movements = [m for m in recognise(activity, uncued) if m.task not in cued]
        movements += faintest_signs(activity, uncued - {m.task for m in movements}, movements)
        repetitions += measure(recognised_attempts(movements))
        checks.append(
            check(
                "Face in view",
                f"seen from the front in {activity.facing.mean():.0%} of the recording",
                activity.facing.mean() > 0.9,
                "Keep the whole face in view and toward the camera; tasks elsewhere are missed.",
            )
        )
    return Findings(subject, source, repetitions, checks)


def _find_cues(video: Video, log_path: Path | None) -> tuple[list[Cue], TaskSource]:
    log = read_cue_log(log_path) if log_path else None
    sound = read_sound(video)
    tones = find_tones(sound) if sound else None
    if log is None:
        return (tones.cues, "tones") if tones and tones.cues else ([], "movement")
    cues, heard = align_log(log, tones)
    if not any(-1 < cue.time_s < video.duration_s for cue in cues):
        raise InputError(
            f"No cue of the log lies within the {video.duration_s:.0f} s of the recording. "
            "Its times must be seconds from the start of the video."
        )
    return cues, "log_and_tones" if heard else "log"


def _scan(video: Video, subject: Subject, workers: Workers) -> Activity:
    def scan_part(span_s: tuple[float, float]) -> Activity:
        followed = follow(video, span_s, RATE_HZ, subject, None, workers.tracker)
        return Activity.of(
            motion_of([sample for sample, _ in followed]), subject.reference.points_mm
        )

    edges_s = np.arange(0, video.duration_s + _SCAN_PART_S + 1e-3, _SCAN_PART_S).tolist()
    return Activity.joined(workers.map("Looking for tasks", scan_part, list(pairwise(edges_s))))


def _log_looks_shifted(
    repetitions: list[Repetition], cued: Collection[Task], scan: Callable[[], Activity]
) -> bool:
    """A log on the wrong clock would read as paralysis: look for its tasks elsewhere."""
    still = {task for task in cued if all(r.status != "ok" for r in repetitions if r.task is task)}
    still &= {r.task for r in repetitions if r.status == "no_movement"}
    if not still:
        return False
    return any(m.task in still and m.duration_s > 0.7 for m in recognise(scan()))


def _file_checks(video: Video) -> list[QualityCheck]:
    checks = [frame_rate_check(video.frame_rate_hz)] if video.frame_rate_hz else []
    if video.missing_s:
        finding = f"the pictures end at {video.duration_s:.0f} s, {video.missing_s:.0f} s early"
        checks.append(
            check("File", finding, False, "The file is cut off. Copy it from the camera again.")
        )
    return checks
