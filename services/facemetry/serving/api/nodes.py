"""Capture nodes."""

import time

import sqlalchemy as sa
from google.protobuf import json_format

from facemetry.serving import messages, records
from facemetry.serving.calls import Call
from facemetry.serving.identity import ALL_STUDIES
from facemetry.storage import tables as t
from facemetry_client import api


def report_node(call: Call, request: api.ReportNodeRequest) -> api.Node:
    node = t.Node(
        id=call.caller.id,
        name=call.caller.name,
        seen_s=time.time(),
        report=messages.as_dict(request),
    )
    with call.site.database.writing.begin() as session:
        session.merge(node)
    return _shown(node)


def list_nodes(call: Call, request: api.ListNodesRequest) -> api.ListNodesResponse:
    call.allow(ALL_STUDIES)
    rows, token = call.page(t.Node, request)
    return api.ListNodesResponse(nodes=map(_shown, rows), next_page_token=token)


def check_visit(call: Call, request: api.CheckVisitRequest) -> api.CheckVisitResponse:
    study = call.load(t.Study, request.study_id)
    codes = (request.participant_code, request.visit_name)
    participant, visit = records.by_codes(call.session, study.id, *codes)
    call.touch(filter(None, [participant]))
    theirs = sa.select(t.Examination.id).filter_by(visit_id=visit and visit.id).limit(1)
    return api.CheckVisitResponse(
        participant_known=bool(participant), recorded=bool(call.session.scalar(theirs))
    )


def _shown(row: t.Node) -> api.Node:
    report = json_format.ParseDict(row.report, api.ReportNodeRequest())
    return api.Node(
        id=row.id, name=row.name, contact_time=messages.timestamp(row.seen_s), report=report
    )
