"""What both calls and jobs do with the records. A change needs its examination locked."""

import sqlalchemy as sa
from sqlalchemy.orm import Session, selectinload

from facemetry.core.people import folded
from facemetry.serving.messages import SIGNED, UNFINISHED, is_female, options_of, why_unused
from facemetry.storage import tables as t
from facemetry.storage.changes import announce
from facemetry_client import api
from facemetry_client.v1.stages_pb2 import Job, StoredFile


def queue_analysis(
    session: Session, examination: t.Examination, author: str, parent_id: str | None = None
) -> t.Operation:
    """In the caller's transaction, so that no accepted examination can be without its job."""
    cancel_analysis(session, examination)
    operation = t.Operation(
        study_id=examination.study_id,
        examination_id=examination.id,
        parent_id=parent_id,
        kind=api.OPERATION_KIND_ANALYSIS,
        state=api.OPERATION_STATE_QUEUED,
        author=author,
    )
    session.add(operation)
    session.flush()
    examination.operation_id = operation.id
    session.flush()
    session.expire(examination, ["operation"])
    return operation


def cancel_analysis(session: Session, examination: t.Examination) -> None:
    cancel(session, t.Operation.examination_id == examination.id)


def cancel(session: Session, which: sa.ColumnElement[bool]) -> None:
    under_way = sa.update(t.Operation).where(which, t.Operation.state.in_(UNFINISHED))
    session.execute(under_way.values(state=api.OPERATION_STATE_CANCELLED))


def revise(
    session: Session,
    examination: t.Examination,
    status: int,
    author: str,
    reason: str = "",
    content: dict[str, object] | None = None,
    folder: str = "",
) -> t.Revision:
    examination.revision, examination.status = examination.revision + 1, status
    examination.version += 1
    revision = t.Revision(
        examination_id=examination.id,
        revision=examination.revision,
        status=status,
        participant_id=examination.participant_id,
        visit_id=examination.visit_id,
        content=content or {},
        folder=folder,
        author=author,
        reason=reason,
    )
    session.add(revision)
    announce(session, examination)
    session.flush()
    return revision


def job_for(session: Session, examination: t.Examination, attempt_id: str) -> Job:
    options = options_of(examination)
    return Job(
        examination_id=examination.id,
        attempt_id=attempt_id,
        files=[
            StoredFile(name=f.name, part_sha256=[p.sha256 for p in f.parts])
            for f in examination.files
        ],
        options=options,
        models=versions(active_models(session, examination.study_id), options.protocol),
        age_years=examination.visit.age_years,
        female=is_female(examination.participant),
        synthetic=session.get_one(t.Study, examination.study_id).synthetic,
    )


def by_codes(
    session: Session, study_id: str, code: str, visit_name: str
) -> tuple[t.Participant | None, t.Visit | None]:
    known = sa.select(t.Participant).filter_by(study_id=study_id, folded_code=folded(code))
    if not (participant := session.scalar(known)):
        return None, None
    visits = sa.select(t.Visit).filter_by(
        participant_id=participant.id, folded_name=folded(visit_name)
    )
    return participant, session.scalar(visits)


def revision_of(session: Session, examination: t.Examination, number: int = 0) -> t.Revision | None:
    wanted = {"examination_id": examination.id, "revision": number or examination.revision}
    return session.scalar(sa.select(t.Revision).filter_by(**wanted))


def current_results(
    session: Session,
    study_id: str,
    purpose: int | None,
    *conditions: sa.ColumnElement[bool],
) -> list[t.Examination]:
    """For each visit of those who consent to a purpose, if any: its latest signed examination,
    or else its latest."""
    usable = t.Examination.status.not_in((0, api.RESULT_STATUS_ENTERED_IN_ERROR))
    query = sa.select(t.Examination).filter_by(study_id=study_id).where(usable, *conditions)
    eagerly = (
        selectinload(t.Examination.participant).selectinload(t.Participant.consents),
        selectinload(t.Examination.visit),
    )
    found = session.scalars(query.options(*eagerly))
    ordered = sorted(found, key=lambda own: (own.status in SIGNED, own.id))
    by_visit = {
        own.visit_id: own
        for own in ordered
        if (purpose is None or own.participant.consents_to(purpose))
        and options_of(own).protocol != api.PROTOCOL_FACS
    }
    return sorted(
        by_visit.values(), key=lambda own: (own.participant.folded_code, own.visit.folded_name)
    )


def retracted_visits(session: Session, study_id: str) -> list[tuple[t.Participant, t.Visit]]:
    """Also those whose examination has since gone to another visit."""
    retracted = t.Revision.status == api.RESULT_STATUS_ENTERED_IN_ERROR
    query = (
        sa.select(t.Participant, t.Visit)
        .join(t.Visit, t.Visit.participant_id == t.Participant.id)
        .where(t.Participant.study_id == study_id)
        .where(t.Visit.id.in_(sa.select(t.Revision.visit_id).where(retracted)))
    )
    return [(who, visit) for who, visit in session.execute(query.order_by(t.Visit.id))]


def active_models(session: Session, study_id: str) -> dict[int, t.Model]:
    """By kind."""
    query = sa.select(t.Model).join(t.Activation).where(t.Activation.study_id == study_id)
    return {model.kind: model for model in session.scalars(query.order_by(t.Activation.position))}


def versions(models: dict[int, t.Model], protocol: int) -> list[api.ModelVersion]:
    """Of those that can be applied."""
    return [
        api.ModelVersion(model_id=model.id, sha256=model.sha256, synthetic=model.synthetic)
        for model in _for_protocol(models, protocol)
        if not why_unused(model)
    ]


def unused_bundles(models: dict[int, t.Model], protocol: int) -> list[str]:
    """Why each of the others is left out."""
    return [reason for model in _for_protocol(models, protocol) if (reason := why_unused(model))]


def _for_protocol(models: dict[int, t.Model], protocol: int) -> list[t.Model]:
    return [
        model
        for kind, model in sorted(models.items())
        if (kind == api.MODEL_KIND_ACTION_UNITS) == (protocol == api.PROTOCOL_FACS)
    ]
