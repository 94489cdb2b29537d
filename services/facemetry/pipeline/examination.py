"""The order of the stages: find the tasks, measure each, and grade them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial
from importlib.metadata import version

from facemetry.core.errors import InputError
from facemetry.core.result import MEASURING_VERSION, QualityCheck, Repetition, Result
from facemetry.core.tasks import Task
from facemetry.features.dynamics import with_fatigue
from facemetry.features.quality import (
    examination_checks,
    face_checks,
    in_view_check,
    stall_check,
    subject_checks,
)
from facemetry.pipeline.attempts import Attempt, cued_attempts, recognised_attempts
from facemetry.pipeline.hand_marks import merged
from facemetry.pipeline.records import rejected
from facemetry.pipeline.sensing import check_depth_follows
from facemetry.pipeline.sides import WITHHELD, check_sides
from facemetry.pipeline.stages import Facts, Stages
from facemetry.pipeline.subject import Subject
from facemetry.pipeline.workers import Workers
from facemetry.segmentation.activity import Activity
from facemetry.segmentation.recognition import faintest_signs, recognise, why_missable
from facemetry.segmentation.repetition import STRANGER

_FEW_TONES = 3


def examine(stages: Stages, facts: Facts, workers: Workers, name: str) -> Result:
    examination = _Examination(stages, facts, workers)
    found, checks = examination.findings()
    check_depth_follows(found)
    subject = examination.subject
    repetitions = with_fatigue(sorted(found, key=lambda r: (r.task.id, r.repetition)))
    checks = [*examination_checks(repetitions), *face_checks(subject.reference), *checks]
    checks += examination.side_checks
    replaced = subject.replaced or any(r.reason == STRANGER for r in repetitions)
    checks += subject_checks(
        bool(subject.person.bystanders), replaced, subject.width_against_height
    )
    ungraded = Result(
        software_version=version("facemetry"),
        measuring_version=MEASURING_VERSION,
        input_name=name,
        task_source=examination.source,
        sides=examination.sides,
        mirrored=bool(facts.mirrored),
        scale=subject.scale,
        grades=[],
        repetitions=[own.model_copy(update={"pictures": None}) for own in repetitions],
        quality=checks,
        synthetic=facts.synthetic,
    )
    return stages.grade(ungraded).model_copy(update={"repetitions": repetitions})


def measure_attempt(
    stages: Stages, subject: Subject, has_depth: bool, attempt: Attempt
) -> Repetition:
    watched = attempt.left_out or stages.watch(subject, attempt)
    if isinstance(watched, str):
        repetition = rejected(attempt.task, attempt.number, watched)
    else:
        refined = stages.refine(watched)
        repetition = stages.measure(refined, stages.sense(refined) if has_depth else None)
    cue_s = None if attempt.cue_s is None else round(attempt.cue_s, 3)
    return repetition.model_copy(update={"cue_s": cue_s, "deliberate": attempt.deliberate})


def meet_subject(stages: Stages, facts: Facts, cue_times_s: Iterable[float]) -> Subject:
    subject = stages.survey([own for own in cue_times_s if 0 <= own <= facts.duration_s])
    return stages.scale(subject) if facts.has_depth else subject


class _Examination:
    def __init__(self, stages: Stages, facts: Facts, workers: Workers) -> None:
        self._stages, self._facts, self._workers = stages, facts, workers
        self._declared = set(facts.declared)
        cueing = stages.find_cues()
        self._cues, self.source = cueing.cues, cueing.source
        self.subject = meet_subject(stages, facts, (cue.time_s for cue in self._cues))
        self.sides, self.side_checks = check_sides(stages, facts, self.subject, cueing.turn_s)

    def findings(self) -> tuple[list[Repetition], list[QualityCheck]]:
        facts = self._facts
        if facts.photos is not None:
            return self._measure([Attempt(*key) for key in facts.photos]), facts.checks
        repetitions, checks = (
            self._measure(cued_attempts(self._cues, facts.duration_s)),
            [*facts.checks],
        )
        if self.source == "log":
            self._check_log_clock(repetitions)
        cued = {cue.task for cue in self._cues}
        # A tone or two may be chance sounds, in a recording that was made without cues.
        if self._declared - cued or (
            self.source in ("tones", "movement") and len(self._cues) < _FEW_TONES
        ):
            repetitions += self._measure(self._uncued_attempts(cued))
            checks.append(in_view_check(float(self._activity.facing.mean())))
            if stalled_s := self._activity.duration_s(self._activity.stalled):
                checks.append(stall_check(stalled_s))
        marked = self._measure([Attempt(*key, marked=True) for key in facts.marked])
        return merged(repetitions, marked), checks

    def _measure(self, attempts: list[Attempt]) -> list[Repetition]:
        if self.sides == "withheld":
            attempts = [replace(own, left_out=WITHHELD) for own in attempts]
        measure = partial(measure_attempt, self._stages, self.subject, self._facts.has_depth)
        return self._workers.map("Measuring", measure, attempts)

    def _uncued_attempts(self, cued: set[Task]) -> list[Attempt]:
        seen = recognise(self._activity, self._declared)
        unseen = self._declared - cued - {movement.task for movement in seen}
        doubts = why_missable(self._activity, unseen, seen, len(self._cues))
        movements = seen + faintest_signs(self._activity, unseen - set(doubts), seen)
        attempts = recognised_attempts([m for m in movements if m.task not in cued])
        return attempts + [Attempt(task, 1, left_out=why) for task, why in doubts.items()]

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
        scan = partial(self._stages.scan, self.subject)
        scans = self._workers.map("Looking for tasks", scan, self._facts.parts)
        return Activity.joined([part for parts in scans for part in parts])
