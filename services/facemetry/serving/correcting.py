"""A corrected revision, from the automatic one and a clinician's corrections."""

import time
from functools import cache
from typing import Any

import numpy as np

from facemetry.core.measuring import outdated
from facemetry.core.result import Grade, Repetition, Result
from facemetry.core.tasks import Task
from facemetry.pipeline.attempts import Attempt
from facemetry.pipeline.corrections import REVIEW, Edit, Key, Timing, corrected
from facemetry.pipeline.direct import Grader
from facemetry.pipeline.examination import measure_attempt, meet_subject
from facemetry.pipeline.subject import Subject
from facemetry.reporting.folder import result_files
from facemetry.reporting.tables import DOUBT_COLUMNS, csv_text, grade_cells
from facemetry.serving import messages, records
from facemetry.serving.api.results import latest_result
from facemetry.serving.calls import Call
from facemetry.serving.looking import review_of, stages_for
from facemetry.serving.refusals import invalid, not_now
from facemetry.storage import layout
from facemetry.storage import tables as t
from facemetry_client import api

_FURTHEST_MM, _LATEST_S = 30, 86_400
_KEPT = (
    "software_version", "measuring_version", "models", "unused_bundles", "sides", "scale_source",
    "advice",
)  # fmt: skip
_BY_A_CLINICIAN = {
    "source": "clinician",
    "provisional": False,
    "grade_low": None,
    "grade_high": None,
    "at_least": False,
}


def correct(call: Call, request: api.CorrectResultRequest) -> t.Revision:
    examination, latest = _correctable(call, request)
    before, latest_review = messages.result(latest), review_of(call, latest)
    first = records.revision_of(
        call.session, examination, before.automatic_revision or latest.revision
    )
    assert first
    first_review = latest_review if first.folder == latest.folder else review_of(call, first)
    automatic = _stored(call, first)
    corrections = _stamped(request.corrections, before.corrections, call.caller.name)
    remedy = "Its grades can be overridden. For any other correction, analyse it again first."
    frozen = outdated(automatic.measuring_version, "This result", remedy)
    if frozen and not _only_overrides_differ(corrections, before.corrections):
        raise not_now("OTHER_MEASURING_VERSION", frozen)
    age, female = examination.visit.age_years, messages.is_female(examination.participant)
    with stages_for(call, examination) as stages:

        @cache
        def met() -> tuple[Subject, bool]:
            facts, cues_s = stages.describe(), (own.cue_s for own in automatic.repetitions)
            return meet_subject(
                stages, facts, sorted(s for s in cues_s if s is not None)
            ), facts.has_depth

        def measure(attempt: Attempt) -> Repetition:
            return measure_attempt(stages, *met(), attempt)

        review, repetitions = corrected(first_review, latest_review, _edits(corrections), measure)
    if frozen:
        found = _as_it_was_graded(_stored(call, latest), automatic, corrections, repetitions)
    else:
        grader = Grader(list(map(call.site.bundle, before.models)), age, female)
        found = grader.grade(automatic.model_copy(update={"repetitions": repetitions}))
    found = found.model_copy(update={"grades": _overridden(found.grades, corrections)})
    files = dict(result_files(found, features=False)) | {
        REVIEW: review.model_dump_json(),
        "corrections.csv": _side_by_side(automatic, found),
    }
    folder = layout.results(examination.id, t.new_id())
    for name, own in files.items():
        call.site.artifacts.put(f"{folder}/{name}", own.encode() if isinstance(own, str) else own)
    content = api.Result(
        **{name: getattr(before, name) for name in _KEPT},
        grades=map(messages.grade, found.grades),
        predictions=map(messages.prediction, found.predictions),
        files=sorted(files),
        corrections=corrections,
        automatic_revision=first.revision,
        automatic_grades=map(messages.grade, automatic.grades),
    )
    examination, _ = _correctable(call, request)  # Another editor may have been quicker.
    status, said = api.RESULT_STATUS_PRELIMINARY, messages.as_dict(content)
    return records.revise(
        call.session, examination, status, call.caller.name, "corrected", said, folder
    )


def _correctable(call: Call, request: api.CorrectResultRequest) -> tuple[t.Examination, t.Revision]:
    examination, latest = latest_result(call, request.examination_id, request.revision)
    if examination.operation and examination.operation.state in messages.UNFINISHED:
        raise not_now("ANALYSIS_UNDER_WAY", "A new analysis is about to replace this result.")
    if latest.content.get("sides") == "withheld":
        raise not_now("SIDES_WITHHELD", "First say which way the head turned.")
    if examination.operation and examination.operation.state != api.OPERATION_STATE_SUCCEEDED:
        raise not_now("ANALYSIS_FAILED", "Its latest analysis did not succeed. Analyse it again.")
    return examination, latest


def _stored(call: Call, revision: t.Revision) -> Result:
    return Result.model_validate_json(call.site.artifacts.get(f"{revision.folder}/result.json"))


def _only_overrides_differ(given: api.Corrections, earlier: api.Corrections) -> bool:
    """An override of an edited task must also stay, as the rules' grade under it was not kept."""
    edited = _edited_tasks(earlier)
    needed = {(o.task, o.side) for o in earlier.overrides if messages.task_of(o.task) in edited}
    edits = [{_bare(edit) for edit in corrections.edits} for corrections in (given, earlier)]
    return edits[0] == edits[1] and needed <= {(new.task, new.side) for new in given.overrides}


def _as_it_was_graded(
    latest: Result, automatic: Result, corrections: api.Corrections, pictured: list[Repetition]
) -> Result:
    """Today's rules and bundles do not hold for the values of another measuring version."""
    edited = _edited_tasks(corrections)
    grades = [
        last if last.task in edited else first
        for first, last in zip(automatic.grades, latest.grades, strict=True)
    ]
    repetitions = [
        stored.model_copy(update={"pictures": shown.pictures})
        for stored, shown in zip(latest.repetitions, pictured, strict=True)
    ]
    return latest.model_copy(update={"grades": grades, "repetitions": repetitions})


def _edited_tasks(corrections: api.Corrections) -> set[Task]:
    tasks = (task for edit in corrections.edits for task in (edit.task, edit.relabel) if task)
    return set(map(messages.task_of, tasks))


def _bare(correction: Any) -> bytes:  # noqa: ANN401
    copy = type(correction).FromString(correction.SerializeToString())
    copy.ClearField("author")
    copy.ClearField("create_time")
    return copy.SerializeToString(deterministic=True)


def _stamped(given: api.Corrections, earlier: api.Corrections, author: str) -> api.Corrections:
    """What has not changed keeps its author and time."""

    def stamped(own: Any, known: Any) -> Any:  # noqa: ANN401
        new = type(own).FromString(_bare(own))
        new.MergeFrom(type(own)(author=author, create_time=messages.timestamp(time.time())))
        return next((old for old in known if _bare(old) == _bare(own)), new)

    return api.Corrections(
        edits=[stamped(own, earlier.edits) for own in given.edits],
        overrides=[stamped(own, earlier.overrides) for own in given.overrides],
    )


def _edits(corrections: api.Corrections) -> dict[Key, Edit]:
    edits = {}
    for own in corrections.edits:
        key, moves_mm = (messages.task_of(own.task), own.repetition), np.zeros((2, 68, 2))
        if key in edits or own.HasField("rest_s") != own.HasField("peak_s"):
            raise invalid("A repetition has one edit, in which rest_s and peak_s go together.")
        if not all(0 <= time_s < _LATEST_S for time_s in (own.cue_s, own.rest_s, own.peak_s)):
            raise invalid("A time lies outside the recording.")
        for move in own.moves:
            if not (0 <= move.point < 68 and np.hypot(move.x_mm, move.y_mm) <= _FURTHEST_MM):
                raise invalid(f"A move is of a point from 0 to 67, by at most {_FURTHEST_MM} mm.")
            moves_mm[int(move.peak), move.point] = move.x_mm, move.y_mm
        timing = Timing(
            task=messages.task_of(own.relabel or own.task),
            cue_s=own.cue_s if own.HasField("cue_s") else None,
            chosen_s=(own.rest_s, own.peak_s) if own.HasField("rest_s") else None,
        )
        edits[key] = Edit(timing, own.discard, moves_mm if moves_mm.any() else None)
    return edits


def _overridden(grades: list[Grade], corrections: api.Corrections) -> list[Grade]:
    changes = {}
    for own in corrections.overrides:
        if not (1 <= own.grade <= 4 and own.reason.strip()):
            raise invalid("An override needs a grade from 1 to 4, and a reason.")
        said = _BY_A_CLINICIAN | {"grade": own.grade, "note": own.reason}
        changes[messages.task_of(own.task), messages.side_of(own.side)] = said
    return [own.model_copy(update=changes.get((own.task, own.side))) for own in grades]


def _side_by_side(automatic: Result, found: Result) -> str:
    header = (
        "task",
        "side",
        "automatic_grade",
        "automatic_mm",
        "grade",
        "value_mm",
        "source",
        "note",
        *DOUBT_COLUMNS,
    )
    rows = (
        (
            a.task,
            a.side,
            a.grade,
            a.value_mm,
            b.grade,
            b.value_mm,
            b.source,
            b.note,
            *grade_cells(b, DOUBT_COLUMNS),
        )
        for a, b in zip(automatic.grades, found.grades, strict=True)
    )
    return csv_text([header, *rows])
