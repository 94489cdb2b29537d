"""Operations, and the batch runs that start one."""

from pathlib import Path

from facemetry.evaluation.experiment import Experiment
from facemetry.serving import messages, records
from facemetry.serving.calls import Call
from facemetry.serving.refusals import not_found
from facemetry.storage import layout
from facemetry.storage import tables as t
from facemetry_client import api


def get_operation(call: Call, request: api.GetOperationRequest) -> api.Operation:
    def look() -> api.Operation:
        return messages.operation(call.load(t.Operation, request.operation_id))

    return call.wait(request.wait_s, look, lambda operation: operation.done)


def list_operations(call: Call, request: api.ListOperationsRequest) -> api.ListOperationsResponse:
    visible = call.visible(t.Operation.study_id, request.study_id)
    filters = {"examination_id": request.examination_id, "parent_id": request.parent_id}
    rows, token = call.page(t.Operation, request, visible, eagerly=(), **filters)
    return api.ListOperationsResponse(
        operations=map(messages.operation, rows), next_page_token=token
    )


def cancel_operation(call: Call, request: api.CancelOperationRequest) -> api.Operation:
    operation = call.load(t.Operation, request.operation_id, lock=True)
    call.examination_id = operation.examination_id or ""
    records.cancel(
        call.session, (t.Operation.id == operation.id) | (t.Operation.parent_id == operation.id)
    )
    return messages.operation(operation)


def reanalyze_study(call: Call, request: api.ReanalyzeStudyRequest) -> api.Operation:
    settings = {"include_signed": request.include_signed}
    return messages.operation(
        _queue(call, request.study_id, api.OPERATION_KIND_REANALYSIS, settings)
    )


def evaluate_study(call: Call, request: api.EvaluateStudyRequest) -> api.Operation:
    options = {
        "target": request.target or "all",
        "grid": "thesis" if request.thesis_grid else "default",
        "only": list(request.only),
        "folds": request.folds or Experiment.folds,
        "repeats": request.repeats or Experiment.repeats,
    }
    Experiment(Path(), labels=Path(), **options)  # type: ignore[arg-type]  # It checks them.
    settings = {"options": options, "train": request.train, "rated": bool(request.ratings_csv)}
    operation = _queue(
        call,
        request.study_id,
        api.OPERATION_KIND_EVALUATION,
        settings | {"holds_participants": True},
    )
    if request.ratings_csv:
        call.site.artifacts.put(
            f"{layout.evaluation(operation.id)}/ratings.csv", request.ratings_csv
        )
    return messages.operation(operation)


def download_operation_file(call: Call, request: api.DownloadOperationFileRequest) -> list[bytes]:
    operation = call.load(t.Operation, request.operation_id)
    if request.name not in operation.files:
        raise not_found("file")
    return [call.site.artifacts.get(f"{layout.evaluation(operation.id)}/{request.name}")]


def _queue(call: Call, study_id: str, kind: int, settings: object) -> t.Operation:
    operation = t.Operation(
        study_id=call.load(t.Study, study_id).id,
        kind=kind,
        state=api.OPERATION_STATE_QUEUED,
        request=settings,
        author=call.caller.name,
    )
    call.session.add(operation)
    call.session.flush()
    return operation
