"""An examination on video: find the tasks, then measure each."""

from contextlib import closing
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from facemetry.core.calibration import Calibration
from facemetry.core.cues import Cue
from facemetry.core.errors import InputError
from facemetry.core.movement import Movement, Span
from facemetry.core.result import QualityCheck, Repetition, TaskSource
from facemetry.core.tasks import Task
from facemetry.features.quality import file_checks, in_view_check
from facemetry.media.depth import DepthVideo
from facemetry.media.hand_landmarks import read_hand_landmarks
from facemetry.media.sound import read_sound
from facemetry.media.video import Video
from facemetry.pipeline.attempts import Attempt, cued_attempts, recognised_attempts
from facemetry.pipeline.findings import Findings
from facemetry.pipeline.following import follow, motion_of
from facemetry.pipeline.hand_marks import measure_marked, merged
from facemetry.pipeline.options import Options
from facemetry.pipeline.sensing import with_sensed_scale
from facemetry.pipeline.subject import survey_video
from facemetry.pipeline.video_repetition import measure_attempt
from facemetry.pipeline.workers import Workers
from facemetry.segmentation.activity import Activity
from facemetry.segmentation.recognition import faintest_signs, mistaken_for, recognise
from facemetry.sync.alignment import align_log
from facemetry.sync.cue_log import read_cue_log
from facemetry.sync.tones import find_tones

_SCAN_PART_S = 6.0
_SCAN_BATCH = 200
_FEW_TONES = 3
_WATCHED = 0.85


def examine_video(
    path: Path, options: Options, calibration: Calibration | None, workers: Workers
) -> Findings:
    video = workers.resources.enter_context(closing(Video(path, options.mirrored)))
    depth = None
    if options.depth and calibration:
        depth = workers.resources.enter_context(
            closing(DepthVideo(options.depth, calibration, video))
        )
    marks = read_hand_landmarks(options.landmarks) if options.landmarks else {}
    examination = _Examination(video, depth, options, workers)
    findings = examination.findings()
    marked = [
        measure_marked(video, depth, key, pair, findings.subject, options.mirrored, workers.tracker)
        for key, pair in marks.items()
    ]
    return replace(findings, repetitions=merged(findings.repetitions, marked))


class _Examination:
    def __init__(
        self, video: Video, depth: DepthVideo | None, options: Options, workers: Workers
    ) -> None:
        self._video, self._depth, self._workers = video, depth, workers
        self._declared = set(options.tasks)
        self._cues, self._source = _find_cues(video, options.cues)
        within = [cue.time_s for cue in self._cues if 0 <= cue.time_s <= video.duration_s]
        self._subject = survey_video(video, within, options.pupil_distance_mm, workers)
        if depth:
            sightings = (
                (face, depth.around(time_s, 0)) for time_s, face in self._subject.faces.items()
            )
            self._subject = with_sensed_scale(self._subject, sightings)

    def findings(self) -> Findings:
        repetitions = self._measure(cued_attempts(self._cues, self._video.duration_s))
        if self._source == "log":
            self._check_log_clock(repetitions)
        checks: list[QualityCheck] = file_checks(self._video.frame_rate_hz, self._video.missing_s)
        cued = {cue.task for cue in self._cues}
        # A tone or two may be chance sounds, in a recording that was made without cues.
        if self._declared - cued or (
            self._source in ("tones", "movement") and len(self._cues) < _FEW_TONES
        ):
            repetitions += self._measure(self._uncued_attempts(cued))
            checks.append(in_view_check(float(self._activity.facing.mean())))
        return Findings(self._subject, self._source, repetitions, checks)

    def _measure(self, attempts: list[Attempt]) -> list[Repetition]:
        def measure(attempt: Attempt) -> Repetition:
            return measure_attempt(
                self._video, self._depth, attempt, self._subject, self._workers.tracker
            )

        return self._workers.map("Measuring", measure, attempts)

    def _uncued_attempts(self, cued: set[Task]) -> list[Attempt]:
        seen = recognise(self._activity, self._declared)
        unseen = self._declared - cued - {movement.task for movement in seen}
        doubts = {task: doubt for task in unseen if (doubt := self._doubt(task, seen))}
        movements = seen + faintest_signs(self._activity, unseen - set(doubts), seen)
        attempts = recognised_attempts([m for m in movements if m.task not in cued])
        return attempts + [Attempt(task, 1, (0, 0), left_out=why) for task, why in doubts.items()]

    def _doubt(self, task: Task, seen: list[Movement]) -> str | None:
        """Why a declared task that was not seen may have moved all the same."""
        if twin := mistaken_for(task, seen):
            return f"it could not be told apart from {twin.label.lower()}"
        if self._activity.facing.mean() < _WATCHED:
            return "not seen, but the face was out of view for part of the time"
        return None

    def _check_log_clock(self, repetitions: list[Repetition]) -> None:
        """A log on another clock would read as paralysis, so look for its tasks elsewhere."""
        still = {r.task for r in repetitions if r.status == "no_movement"}
        still -= {r.task for r in repetitions if r.status == "ok"}
        for movement in recognise(self._activity) if still else ():
            logged = any(0 < movement.start_s - cue.time_s < 2 for cue in self._cues)
            if movement.task in still and movement.deliberate and not logged:
                raise InputError(
                    f"The task {movement.task} shows at {movement.start_s:.0f} s, not where the "
                    "cue log has it, and there are no cue tones to align the log by. Count its "
                    "times from the start of the video, or leave it out."
                )

    @cached_property
    def _activity(self) -> Activity:
        """Of the whole video."""

        def scan(span_s: Span) -> list[Activity]:
            followed = follow(self._video, span_s, self._subject, None, self._workers.tracker)
            samples, parts = (sample for sample, _ in followed), []
            while batch := list(islice(samples, _SCAN_BATCH)):
                parts.append(Activity.of(motion_of(batch), self._subject.reference.points_mm))
            return parts

        scans = self._workers.map("Looking for tasks", scan, self._video.parts(_SCAN_PART_S))
        return Activity.joined([part for parts in scans for part in parts])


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
