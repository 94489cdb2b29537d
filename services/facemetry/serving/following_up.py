"""A participant's results over their visits."""

from datetime import date
from itertools import groupby, pairwise

from sqlalchemy.orm import Session

from facemetry.core.result import Grade
from facemetry.evaluation.change import Change, Reading, bands_from, change_at
from facemetry.serving import messages, records
from facemetry.storage import tables as t
from facemetry_client import api

_RETEST_DAYS = 14
"""FSHD does not measurably progress in so few."""


def follow_up(session: Session, participant: t.Participant) -> api.FollowUp:
    theirs = t.Examination.participant_id == participant.id
    found = records.current_results(session, participant.study_id, None, theirs)
    found.sort(key=lambda own: (own.visit.date, own.visit_id))
    # The order in which recordings arrived need not be that of the visits.
    ordered = len({own.visit.date for own in found} - {""}) == len(found)
    results = [_result(session, own) for own in found]
    answer = api.FollowUp(
        visits=[
            api.FollowUp.Visit(name=own.visit.name, date=own.visit.date, result=result)
            for own, result in zip(found, results, strict=True)
        ]
    )
    readings = list(map(_reading, results))
    retests = _retests(session, participant.study_id) if readings[1:] else []
    for number, later in enumerate(readings[1:], 1):
        bands = bands_from(pair for pair in retests if not later.unlike(pair[0]))
        for place in range(len(later.grades)):
            measured = (own for own in readings[:number] if own.grades[place].value_mm is not None)
            own = change_at(place, next(measured, readings[0]), later, bands)
            if not ordered:
                own = Change(
                    own.task, own.side, "Give each visit a date of its own, for a verdict."
                )
            said = {
                name: getattr(own, name) for name in ("change_mm", "band_mm", "verdict", "note")
            }
            answer.changes.add(visit=number, **messages.place(own.task, own.side), **said)
    return answer


def _retests(session: Session, study_id: str) -> list[tuple[Reading, Reading]]:
    """Of the study's participants who have two dated visits close together."""
    dated = records.current_results(
        session, study_id, None, t.Examination.visit.has(t.Visit.date != "")
    )
    retests = []
    for _, theirs in groupby(dated, lambda own: own.participant_id):
        for pair in pairwise(sorted(theirs, key=lambda own: own.visit.date)):
            first, second = (date.fromisoformat(own.visit.date) for own in pair)
            if (second - first).days <= _RETEST_DAYS:
                retests.append(
                    (_reading(_result(session, pair[0])), _reading(_result(session, pair[1])))
                )
                break
    return retests


def _result(session: Session, examination: t.Examination) -> api.Result:
    revision = records.revision_of(session, examination)
    assert revision
    return messages.result(revision)


def _reading(result: api.Result) -> Reading:
    grades = [
        Grade(
            task=messages.task_of(own.task),
            side=messages.side_of(own.side),
            value_mm=own.value_mm if own.HasField("value_mm") else None,
            uncertainty_mm=own.uncertainty_mm,
            at_least=own.at_least,
            value_source="depth" if own.from_depth else "colour",
        )
        for own in result.grades
    ]
    return Reading(result.measuring_version, result.scale_source, grades)
