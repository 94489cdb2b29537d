"""The direct grading call, which the model service answers."""

import grpc

from facemetry.serving import records
from facemetry.serving.calls import Call
from facemetry.serving.remote import channels_of, service_metadata
from facemetry.storage import tables as t
from facemetry_client import Refusal, api
from facemetry_client.v1 import stages_pb2

_DEADLINE_S = 10


def grade_face(call: Call, request: api.GradeFaceRequest) -> api.GradeFaceResponse:
    models = {}
    if request.study_id:
        call.allow(request.study_id)
        if not (models := records.active_models(call.session, request.study_id)):
            call.load(t.Study, request.study_id)
        call.session.close()
    given = stages_pb2.GradeGivenRequest(
        request=request, models=records.versions(models, api.PROTOCOL_TASKS)
    )
    deadline_s = min(call.context.time_remaining() or _DEADLINE_S, _DEADLINE_S)
    _, stub, _ = channels_of(call.site).methods["GradeGiven"]
    try:
        answer = stub(given, deadline_s, service_metadata(call.site.settings))
    except grpc.RpcError as error:
        refusal = Refusal.of(error)
        if refusal.code is grpc.StatusCode.INVALID_ARGUMENT:
            raise refusal from None
        raise Refusal(
            grpc.StatusCode.UNAVAILABLE, "MODELS_UNAVAILABLE", "The model service failed."
        ) from error
    answer.unused_bundles.extend(records.unused_bundles(models, api.PROTOCOL_TASKS))
    return answer
