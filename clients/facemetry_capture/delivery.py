"""Sending the spool to the server."""

import shutil
from contextlib import suppress
from importlib.metadata import version

from facemetry.media.manifest import MANIFEST
from facemetry_capture.folders import Folder
from facemetry_capture.recorder import COLOUR
from facemetry_capture.spool import Spool, Ticket, opened
from facemetry_client import Client, Refusal, api


def deliver(spool: Spool, client: Client) -> str:
    """Tries each recording once. Returns why any is left, in words that name nobody."""
    problem = ""
    try:
        _report(spool, client, problem)
    except Refusal as refusal:
        return refusal.reason
    for folder in spool.waiting():
        try:
            problem = _send(spool, folder, client) or problem
        except Refusal as refusal:
            problem = refusal.reason
        except (ValueError, OSError):
            problem = "UNREADABLE"
    with suppress(Refusal):
        _report(spool, client, problem)
    return problem


def doubts_about(ticket: Ticket, spool: Spool, client: Client) -> list[str]:
    """The names of the texts to show before recording. A server that is away raises none."""
    found = api.CheckVisitResponse(participant_known=True)
    with suppress(Refusal):
        asking = api.CheckVisitRequest(
            study_id=ticket.study_id, participant_code=ticket.participant, visit_name=ticket.visit
        )
        found = client.nodes.CheckVisit(asking, timeout=3)
    if found.recorded or spool.has_recorded(ticket):
        return ["recorded_before"]
    return [] if found.participant_known else ["unknown_code"]


def _send(spool: Spool, folder: Folder, client: Client) -> str | None:
    ticket, manifest = opened(folder)
    if COLOUR not in manifest.sha256:  # The power went before the first picture was stored.
        spool.remove(folder)
        return None
    spool.note_recorded(ticket)
    if any((folder / name).sha256() != own for name, own in manifest.sha256.items()):
        return "DAMAGED"
    place = api.Placement(
        study_id=ticket.study_id,
        participant_code=ticket.participant,
        visit_name=ticket.visit,
        visit_date=ticket.date,
        create_participant=True,
    )
    examination = client.submit(
        {name: folder / name for name in (*manifest.sha256, MANIFEST)}, place
    )
    confirmed = {own.name: own.sha256 for own in examination.files if own.verified}
    if not (examination.accepted and manifest.sha256.items() <= confirmed.items()):
        return "NOT_CONFIRMED"
    spool.remove(folder)
    return None


def _report(spool: Spool, client: Client, problem: str) -> None:
    client.nodes.ReportNode(
        api.ReportNodeRequest(
            backlog=len(spool.folders()),
            backlog_bytes=spool.size_bytes(),
            free_bytes=shutil.disk_usage(spool.path).free,
            problem=problem,
            software_version=version("facemetry"),
        )
    )
