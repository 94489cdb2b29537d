"""The registry of a study's bundles."""

import sqlalchemy as sa

from facemetry.facs.trained import action_model
from facemetry.learning.bundle import parse_bundle
from facemetry.serving import messages
from facemetry.serving.api.studies import named
from facemetry.serving.calls import Call
from facemetry.serving.records import active_models
from facemetry.serving.refusals import invalid, not_now
from facemetry.storage import layout
from facemetry.storage import tables as t
from facemetry_client import api


def register_model(call: Call, request: api.RegisterModelRequest) -> api.Model:
    study, name = call.load(t.Study, request.study_id), named(request.name, "name")
    bundle = parse_bundle(request.bundle, name)
    content = bundle.content
    parts = {
        api.MODEL_KIND_GRADERS: content.models,
        api.MODEL_KIND_NORMS: content.norms,
        api.MODEL_KIND_ACTION_UNITS: content.actions and action_model(bundle),
    }
    if len(kinds := [kind for kind, part in parts.items() if part]) != 1:
        raise invalid("A bundle holds graders, norms or action units.", "UNUSABLE_INPUT")
    call.site.artifacts.put(layout.model(bundle.sha256), request.bundle)
    model = t.Model(
        study_id=study.id,
        name=name,
        kind=kinds[0],
        sha256=bundle.sha256,
        synthetic=content.synthetic,
        measuring_version=content.measuring_version,
    )
    call.session.add(model)
    return _shown(call, model)


def list_models(call: Call, request: api.ListModelsRequest) -> api.ListModelsResponse:
    study = call.load(t.Study, request.study_id)
    rows, token = call.page(t.Model, request, study_id=study.id)
    active = active_models(call.session, study.id).values()
    models = [messages.model(row, row in active) for row in rows]
    return api.ListModelsResponse(models=models, next_page_token=token)


def activate_model(call: Call, request: api.ActivateModelRequest) -> api.Model:
    model = call.load(t.Model, request.model_id)
    study = call.load(t.Study, model.study_id, lock=True)
    if model.synthetic and not study.synthetic:
        raise not_now(
            "SYNTHETIC_MODEL", "It was trained on synthetic faces, and this study is real."
        )
    if not _shown(call, model).active:
        last = call.session.scalar(sa.select(sa.func.max(t.Activation.position))) or 0
        call.session.add(t.Activation(study_id=study.id, model_id=model.id, position=last + 1))
    return _shown(call, model)


def roll_back_model(call: Call, request: api.RollBackModelRequest) -> api.Model:
    model = call.load(t.Model, request.model_id)
    call.load(t.Study, model.study_id, lock=True)
    if not _shown(call, model).active:
        raise not_now("NOT_ACTIVE", "This model is not the active one.")
    own = (
        sa.select(t.Activation).filter_by(model_id=model.id).order_by(t.Activation.position.desc())
    )
    call.session.delete(call.session.scalar(own.limit(1)))
    return _shown(call, model)


def _shown(call: Call, model: t.Model) -> api.Model:
    call.session.flush()
    return messages.model(model, model in active_models(call.session, model.study_id).values())
