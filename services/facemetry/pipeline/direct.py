"""The stages, called in this process."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from facemetry.core.arrays import Floats
from facemetry.core.depth import SensedExpression
from facemetry.core.errors import InputError
from facemetry.core.movement import Span
from facemetry.core.result import Repetition, Result
from facemetry.grading.effort import with_casual_smile
from facemetry.grading.rules import NOT_SEEN, grade_all
from facemetry.learning.bundle import NamedBundle
from facemetry.media.provenance import is_synthetic
from facemetry.media.video import Video
from facemetry.pipeline import expression, records, sensing
from facemetry.pipeline.attempts import Attempt
from facemetry.pipeline.excerpts import excerpt, spectrogram
from facemetry.pipeline.filmed import Filmed
from facemetry.pipeline.models import site_limits, with_predictions
from facemetry.pipeline.options import Options
from facemetry.pipeline.photos import Photographed
from facemetry.pipeline.sources import resolve
from facemetry.pipeline.stages import Cueing, Excerpt, Facts, Refined, Watched
from facemetry.pipeline.subject import Subject
from facemetry.pipeline.workers import Workers
from facemetry.segmentation.activity import Activity

_ABSENT = {"photos": "no photo of this task", "movement": NOT_SEEN}


def refine(watched: Watched) -> Refined:
    rest, task = watched.head.at_rest(watched.rest), watched.circumstances.attempt.task
    return Refined(expression.refine(rest, watched.peak, task), watched.circumstances)


@dataclass(frozen=True)
class Grader:
    bundles: Sequence[NamedBundle] = ()
    age: float | None = None
    female: bool | None = None

    def grade(self, ungraded: Result) -> Result:
        absent = _ABSENT.get(ungraded.task_source, "no cue for this task was found")
        size_mm, limits = ungraded.scale.pupil_distance_mm, site_limits(self.bundles)
        grades = grade_all(ungraded.repetitions, size_mm, absent, limits)
        if ungraded.task_source == "photos":
            grades = with_casual_smile(grades, ungraded.repetitions)
        result = ungraded.model_copy(update={"grades": grades})
        return (
            with_predictions(result, self.bundles, self.age, self.female)
            if self.bundles
            else result
        )


class DirectStages(ExitStack):
    """Close it only after the workers have stopped."""

    def __init__(
        self, path: Path, options: Options, workers: Workers, grader: Grader | None = None
    ) -> None:
        super().__init__()
        self._source, self._options, calibration = resolve(path, options)
        self._workers, self._grader = workers, grader or Grader()
        kind = Photographed if self._source.is_dir() else Filmed
        self._recording = self.enter_context(
            closing(kind(self._source, self._options, calibration, workers))
        )

    def describe(self) -> Facts:
        return replace(self._recording.describe(), synthetic=is_synthetic(self._source))

    def find_cues(self) -> Cueing:
        return self._recording.find_cues()

    def survey(self, cue_times_s: list[float]) -> Subject:
        return self._recording.survey(cue_times_s)

    def scale(self, subject: Subject) -> Subject:
        seen = ((face, self._recording.depth_at(at, 0)) for at, face in subject.faces.items())
        return sensing.with_sensed_scale(subject, seen)

    def scan(self, subject: Subject, span_s: Span) -> list[Activity]:
        assert isinstance(self._recording, Filmed)
        return self._recording.scan(subject, span_s)

    def clip(self, cue_s: float, near_px: Floats | None) -> Excerpt:
        return excerpt(self._video(), cue_s, near_px, self._workers.tracker)

    def spectrogram(self) -> tuple[bytes, float]:
        return spectrogram(self._video()), self._video().duration_s

    def _video(self) -> Video:
        if not isinstance(self._recording, Filmed):
            raise InputError("This examination is photos, and has no video.")
        return self._recording.video

    def watch(self, subject: Subject, attempt: Attempt) -> Watched | str:
        return self._recording.watch(subject, attempt)

    def refine(self, watched: Watched) -> Refined:
        return refine(watched)

    def sense(self, refined: Refined) -> SensedExpression | str:
        known = refined.circumstances
        rest, peak = (
            self._recording.depth_at(m.time_s, m.reach_s) for m in (known.rest, known.peak)
        )
        return sensing.sense(refined.expression, known.attempt.task, rest, peak, known.by_hand)

    def measure(self, refined: Refined, sensed: SensedExpression | str | None) -> Repetition:
        return records.measure(refined, sensed)

    def grade(self, ungraded: Result) -> Result:
        return self._grader.grade(ungraded)
