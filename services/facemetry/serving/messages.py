"""From records to the contract's messages, and back."""

from collections.abc import Iterable
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from facemetry.core.measuring import outdated
from facemetry.core.result import DISCLAIMER, FIRST_MEASURING_VERSION, Grade, Prediction
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.learning.bundle import FIT_AGAIN
from facemetry.serving.refusals import invalid
from facemetry.storage import tables as t
from facemetry_client import api

UNFINISHED = (api.OPERATION_STATE_QUEUED, api.OPERATION_STATE_RUNNING)
SIGNED = (api.RESULT_STATUS_FINAL, api.RESULT_STATUS_AMENDED)
_OF_A_GRADE = (
    "grade", "provisional", "value_mm", "uncertainty_mm", "repetitions", "best_mm", "note",
    "grade_low", "grade_high", "at_least", "findings", "best_repetition",
)  # fmt: skip


def timestamp(time_s: float) -> Timestamp:
    return Timestamp(seconds=int(time_s), nanos=int(time_s % 1 * 1000) * 10**6)


def as_dict(message: Message) -> dict[str, Any]:
    return json_format.MessageToDict(message, preserving_proto_field_name=True)


def shared(kind: type[Message], row: t.Row, **more: object) -> Any:  # noqa: ANN401
    """A message with each field that the row has a column for."""
    columns, fields = row.__table__.columns, kind.DESCRIPTOR.fields_by_name
    values = {name: getattr(row, name) for name in fields if name in columns}
    if "create_time" in fields:
        values["create_time"] = timestamp(row.created_s)
    if "etag" in fields:
        values["etag"] = str(getattr(row, "version", ""))
    return kind(**values | more)


def task_of(number: int) -> Task:
    if not 1 <= number <= len(Task):
        raise invalid("A task is needed.")
    return Task[api.Task.Name(number).removeprefix("TASK_")]


def side_of(number: int) -> Side:
    if not number:
        raise invalid("A side is needed.")
    return Side[api.Side.Name(number).removeprefix("SIDE_")]


def place(task: Task | None, side: Side | None) -> dict[str, Any]:
    return {"task": f"TASK_{task.name}", "side": f"SIDE_{side.name}"} if task and side else {}


def grade(own: Grade) -> api.Grade:
    values = {name: getattr(own, name) for name in _OF_A_GRADE}
    return api.Grade(
        **place(own.task, own.side),
        **values,
        overridden=own.source == "clinician",
        from_depth=own.value_source == "depth",
    )


def prediction(own: Prediction) -> api.Prediction:
    said: dict[str, Any] = {
        "value": own.value,
        "probabilities": own.probabilities,
        "note": own.note,
    }
    return api.Prediction(target=own.target, **place(own.task, own.side), **said)


def identifiers(rows: Iterable[t.Identifier]) -> list[api.Identifier]:
    return [shared(api.Identifier, row) for row in rows]


def participant(row: t.Participant) -> api.Participant:
    consents = [shared(api.Consent, own) for own in row.consents]
    return shared(api.Participant, row, identifiers=identifiers(row.identifiers), consents=consents)


def visit(row: t.Visit) -> api.Visit:
    return shared(api.Visit, row, identifiers=identifiers(row.identifiers))


def operation(row: t.Operation) -> api.Operation:
    return shared(api.Operation, row, done=row.state not in UNFINISHED)


def options_of(row: t.Examination) -> api.AnalysisOptions:
    return json_format.ParseDict(row.options, api.AnalysisOptions())


def examination(row: t.Examination) -> api.Examination:
    return shared(
        api.Examination,
        row,
        participant_code=row.participant.code,
        visit_name=row.visit.name,
        files=[shared(api.File, file) for file in row.files],
        options=options_of(row),
        operation=row.operation and operation(row.operation),
    )


def result(row: t.Revision) -> api.Result:
    found = json_format.ParseDict(row.content, shared(api.Result, row, disclaimer=DISCLAIMER))
    if row.content and not found.measuring_version:
        found.measuring_version = FIRST_MEASURING_VERSION
    return found


def model(row: t.Model, active: bool) -> api.Model:
    return shared(api.Model, row, active=active, note=why_unused(row))


def why_unused(row: t.Model) -> str | None:
    remedy = f"It is left out, and the built-in rules apply. {FIT_AGAIN}"
    return outdated(row.measuring_version, f"The bundle {row.name}", remedy)


def is_female(row: t.Participant) -> bool | None:
    return {int(api.GENDER_FEMALE): True, int(api.GENDER_MALE): False}.get(row.gender)
