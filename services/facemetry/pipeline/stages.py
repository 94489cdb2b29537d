"""The one interface through which the pipeline calls its stages, and what they hand each other.

`direct.py` runs them in this process, and `facemetry.serving` as gRPC services. The pipeline only
passes a `Watched`, a `Refined` or a `SensedExpression` on, so that these can stay where they are.
"""

from dataclasses import dataclass
from typing import Protocol

from facemetry.core.arrays import Floats
from facemetry.core.cues import Cue
from facemetry.core.depth import SensedExpression
from facemetry.core.faces import Expression, TrackedFace
from facemetry.core.movement import Motion, Span
from facemetry.core.result import QualityCheck, Repetition, Result, TaskSource
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.pipeline.attempts import Attempt
from facemetry.pipeline.subject import Subject
from facemetry.segmentation.activity import Activity
from facemetry.stabilization.head_model import HeadModel


@dataclass(frozen=True)
class Facts:
    """What a recording's files say."""

    has_depth: bool
    mirrored: bool | None
    synthetic: bool
    declared: tuple[Task, ...]
    checks: list[QualityCheck]
    marked: list[tuple[Task, int]]
    """The repetitions of a video that have hand-placed landmarks."""
    photos: list[tuple[Task, int]] | None = None
    duration_s: float = 0
    parts: tuple[Span, ...] = ()
    turned: Side | None = None
    """Which way somebody saw the head turn."""


@dataclass(frozen=True)
class Cueing:
    cues: list[Cue]
    source: TaskSource
    turn_s: float | None = None
    """When the head was asked to turn to the left."""


@dataclass(frozen=True)
class Moment:
    time_s: float
    """Photos are numbered in its place: 0 is rest."""
    reach_s: float = 0
    """For this long on each side, the face holds still."""


@dataclass(frozen=True)
class Course:
    """How a repetition went, in a video."""

    motion: Motion
    at_rest_mm: Floats
    moved: bool


@dataclass(frozen=True)
class Circumstances:
    attempt: Attempt
    rest: Moment
    peak: Moment
    scale_error: float
    course: Course | None = None
    by_hand: tuple[Floats, Floats] | None = None
    """The 68 landmarks in the images of rest and peak, in place of the tracker's."""


@dataclass(frozen=True)
class Watched:
    head: HeadModel
    rest: TrackedFace
    peak: TrackedFace
    circumstances: Circumstances


@dataclass(frozen=True)
class Refined:
    expression: Expression
    circumstances: Circumstances


@dataclass(frozen=True)
class Excerpt:
    """A few seconds of the face alone, to look at."""

    mp4: bytes
    times_s: Floats
    points: Floats
    """(frames, 68, 2), from 0 to 1, or -1 where the face was not seen."""


class Stages(Protocol):
    """Of one recording. Several threads may call them at once. Text in place of a record is why
    there is none."""

    def describe(self) -> Facts: ...

    def find_cues(self) -> Cueing: ...

    def survey(self, cue_times_s: list[float]) -> Subject: ...

    def scale(self, subject: Subject) -> Subject: ...

    def scan(self, subject: Subject, span_s: Span) -> list[Activity]: ...

    def watch(self, subject: Subject, attempt: Attempt) -> Watched | str: ...

    def refine(self, watched: Watched) -> Refined: ...

    def sense(self, refined: Refined) -> SensedExpression | str: ...

    def measure(self, refined: Refined, sensed: SensedExpression | str | None) -> Repetition: ...

    def grade(self, ungraded: Result) -> Result: ...
