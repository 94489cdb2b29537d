"""What a video or a folder of photos yields, before grading."""

from dataclasses import dataclass

from facemetry.core.result import QualityCheck, Repetition, TaskSource
from facemetry.pipeline.subject import Subject


@dataclass(frozen=True)
class Findings:
    subject: Subject
    task_source: TaskSource
    repetitions: list[Repetition]
    checks: list[QualityCheck]
