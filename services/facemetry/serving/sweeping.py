"""Removing what has had its time."""

import time
from typing import Any

import sqlalchemy as sa

from facemetry.serving.identity import DAY_S
from facemetry.serving.site import Site
from facemetry.serving.telemetry import LAST_SWEEP
from facemetry.storage import erasure
from facemetry.storage import tables as t

_ANSWERS_DAYS, _UPLOADS_DAYS = 7, 30
_SOON_S = 130
_LAST_WRITE_S = 7200
"""Past the deadline of any call that could still write to an erased folder."""


def sweep(site: Site) -> None:
    now_s = time.time()
    with site.database.writing.begin() as session:
        session.execute(
            sa.delete(t.Answer).where(t.Answer.created_s < now_s - _ANSWERS_DAYS * DAY_S)
        )
        session.execute(sa.delete(t.SignIn).where(t.SignIn.expires_s < now_s))
        limits = {own.id: own.retention_days for own in session.scalars(sa.select(t.Study))}
        age_s = now_s - t.Tombstone.created_s
        due = (age_s < _SOON_S) | (age_s > _LAST_WRITE_S)
        tombstones = session.scalars(sa.select(t.Tombstone).where(due)).all()
    _expire(site, t.Examination, ~t.Examination.accepted, now_s - _UPLOADS_DAYS * DAY_S)
    for study_id, days in limits.items():
        if days:
            _expire(site, t.Examination, t.Examination.study_id == study_id, now_s - days * DAY_S)
            recent = (t.Visit.participant_id == t.Participant.id) & (
                t.Visit.created_s >= now_s - days * DAY_S
            )
            examined = t.Examination.participant_id == t.Participant.id
            idle = ~sa.exists().where(examined) & ~sa.exists().where(recent)
            _expire(
                site,
                t.Participant,
                idle & (t.Participant.study_id == study_id),
                now_s - days * DAY_S,
            )
    for tombstone in tombstones:
        site.artifacts.erase(tombstone.folder)
        if now_s - tombstone.created_s > _LAST_WRITE_S:
            with site.database.writing.begin() as session:
                session.execute(sa.delete(t.Tombstone).filter_by(id=tombstone.id))
    LAST_SWEEP.set(now_s)


def _expire(
    site: Site,
    kind: type[t.Examination | t.Participant],
    which: sa.ColumnElement[bool],
    before_s: float,
) -> None:
    """One at a time, so that no lock is held for long."""
    due = (
        sa.select(kind)
        .where(which, kind.created_s < before_s)
        .limit(1)
        .with_for_update(skip_locked=True)
    )
    while True:
        with site.database.writing.begin() as session:
            row: Any = session.scalar(due)
            if row is None:
                return
            event = t.AuditEvent(
                caller_id="",
                caller_name="retention",
                method=f"Erase{kind.__name__}",
                outcome="OK",
                study_id=row.study_id,
            )
            if isinstance(row, t.Examination):
                event.examination_id, event.participant_ids = row.id, row.participant_id
                erasure.erase_examination(session, site.artifacts, row)
                if row.accepted:
                    erasure.erase_evaluations(session, site.artifacts, row.study_id)
            else:
                event.participant_ids = row.id
                erasure.erase_participant(session, site.artifacts, row)
            session.add(event)
        site.database.forget()
