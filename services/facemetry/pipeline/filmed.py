"""What the stages take from an examination on video."""

from itertools import islice
from pathlib import Path
from statistics import median

from facemetry.core.calibration import Calibration
from facemetry.core.depth import DepthFrames
from facemetry.core.errors import InputError
from facemetry.core.movement import Rejection, Span
from facemetry.features.quality import file_checks
from facemetry.media.depth import DepthVideo
from facemetry.media.hand_landmarks import read_hand_landmarks
from facemetry.media.manifest import check_copy
from facemetry.media.sound import read_sounds
from facemetry.media.video import Video
from facemetry.pipeline.attempts import Attempt
from facemetry.pipeline.following import Following
from facemetry.pipeline.hand_marks import watch_marked
from facemetry.pipeline.options import Options
from facemetry.pipeline.stages import Cueing, Facts, Watched
from facemetry.pipeline.subject import Subject, survey_video
from facemetry.pipeline.watching import watch_attempt
from facemetry.pipeline.workers import Workers
from facemetry.segmentation.activity import Activity
from facemetry.sync.alignment import align_log
from facemetry.sync.cue_log import read_cue_log, read_turn_s
from facemetry.sync.tones import clearest_tones

_SCAN_PART_S = 6.0
_SCAN_BATCH = 200


class Filmed:
    def __init__(
        self, path: Path, options: Options, calibration: Calibration | None, workers: Workers
    ) -> None:
        self._options, self._workers = options, workers
        self.video, self._depth = Video(path, options.mirrored), None
        if options.depth and calibration:
            self._depth = DepthVideo(options.depth, calibration, self.video)
        self._marks = read_hand_landmarks(options.landmarks) if options.landmarks else {}

    def close(self) -> None:
        for track in filter(None, (self.video, self._depth)):
            track.close()

    def describe(self) -> Facts:
        video, options = self.video, self._options
        check_copy(video.path)
        checks = file_checks(video.frame_rate_hz, video.missing_s)
        return Facts(
            *(bool(self._depth), options.mirrored, False, options.tasks, checks, list(self._marks)),
            duration_s=video.duration_s,
            parts=tuple(video.parts(_SCAN_PART_S)),
            turned=options.turned,
        )

    def find_cues(self) -> Cueing:
        return cueing_of(self.video, self._options.cues)

    def survey(self, cue_times_s: list[float]) -> Subject:
        subject = survey_video(
            self.video, cue_times_s, self._options.pupil_distance_mm, self._workers
        )
        return subject if self._depth else subject.without_glances()

    def depth_at(self, time_s: float, reach_s: float) -> DepthFrames | None:
        return self._depth.around(time_s, reach_s) if self._depth else None

    def scan(self, subject: Subject, span_s: Span) -> list[Activity]:
        following = Following(self.video, span_s, subject, self._workers.tracker)
        samples, parts = (sample for sample, _ in following.frames(None)), []
        while batch := list(islice(samples, _SCAN_BATCH)):
            parts.append(following.review(batch)[1])
        return parts

    def watch(self, subject: Subject, attempt: Attempt) -> Watched | str:
        tracker = self._workers.tracker
        if attempt.marked:
            marks = self._marks[attempt.task, attempt.number]
            return watch_marked(
                self.video, attempt, marks, subject, self._options.mirrored, tracker
            )
        try:
            return watch_attempt(self.video, attempt, subject, tracker)
        except Rejection as rejection:
            return str(rejection)


def cueing_of(video: Video, path: Path | None) -> Cueing:
    """`path` is that of the cue log."""
    log = read_cue_log(path) if path else []
    tones = clearest_tones(read_sounds(video))
    if path is None:
        return Cueing(tones.cues, "tones") if tones and tones.cues else Cueing([], "movement")
    cues, heard = align_log(log, tones)
    if not any(-1 < cue.time_s < video.duration_s for cue in cues):
        raise InputError(
            f"No cue of the log lies within the {video.duration_s:.0f} s of the recording. "
            "Its times must be seconds from the start of the video."
        )
    turn_s = read_turn_s(path)
    if turn_s is not None:
        turn_s += median(c.time_s - own.cue.time_s for c, own in zip(cues, log, strict=True))
    return Cueing(cues, "log_and_tones" if heard else "log", turn_s)
