import os
import subprocess
import sys

import pandas as pd
import pytest
from sites import (
    announced,
    feed,
    fresh,
    new_study,
    place,
    refused,
    same_as,
    submitted,
    under_way,
    until,
    upload,
)
from support import HEALTHY, encode
from typer.testing import CliRunner

import facemetry
from facemetry import Task
from facemetry.cli.main import app
from facemetry.synthetic.recording import frames
from facemetry.synthetic.script import Act, Script
from facemetry_client import api

NOISE = os.urandom(20 * 2**20)


@pytest.fixture(scope="module")
def uncued(tmp_path_factory):
    script = Script([Act(Task.SHOW_TEETH, 1, HEALTHY)], 3.5)
    return encode(tmp_path_factory.mktemp("uncued") / "Jan Jansen.MP4", frames(script))


def test_a_result_equals_the_command_lines(client, study, recording, result, site):
    examination = submitted(client, study, recording)
    found = client.result(examination)
    assert same_as(client, found, result)
    smile = next(
        g for g in found.grades if (g.task, g.side) == (api.TASK_SHOW_TEETH, api.SIDE_LEFT)
    )
    assert (smile.grade, smile.value_mm) == (2, result.grade("show_teeth", "left").value_mm)
    assert (found.status, found.software_version) == (
        api.RESULT_STATUS_PRELIMINARY,
        result.software_version,
    )
    assert client.result_file(found, "report.html").count(b"<image") >= 14
    until(lambda: not list(site.data.glob(f"artifacts/examinations/{examination.id}/work/*")))


def test_photos_and_uncued_video_with_options(client, study, photos, uncued):
    found = client.result(submitted(client, study, photos, mirrored=True, pupil_distance_mm=60))
    assert same_as(client, found, facemetry.analyze(photos, mirrored=True, pupil_distance_mm=60))
    found = client.result(submitted(client, study, uncued, tasks=[api.TASK_FROWN]))
    assert same_as(client, found, facemetry.analyze(uncued, tasks="frown"))


def test_submit_saves_what_the_command_line_would(site, study, uncued, tmp_path):
    command = [
        "submit",
        str(uncued),
        "--study",
        study.name.upper(),
        "--participant=007",
        "--visit=1",
        "--facs",
    ]
    variables = {"FACEMETRY_TOKEN": site.token, "FACEMETRY_SERVER": f"127.0.0.1:{site.ports[0]}"}
    unknown = CliRunner().invoke(app, command, env=variables)
    assert (unknown.exit_code, "--new" in unknown.output) == (2, True)
    assert (
        CliRunner().invoke(app, [*command, "--new", f"--out={tmp_path}"], env=variables).exit_code
        == 0
    )
    expected = facemetry.code_actions(uncued).to_frame()
    pd.testing.assert_frame_equal(
        pd.read_csv(tmp_path / "aus.csv"), expected, check_dtype=False, atol=1e-4
    )
    assert not any(
        b"Jansen" in path.read_bytes() for path in site.data.rglob("*") if path.is_file()
    )


def test_an_upload_resumes_and_can_be_repeated(client, study):
    examination = announced(client, study, NOISE)

    def cut():
        yield api.UploadFileRequest(examination_id=examination.id, name="color.mp4")
        yield from (
            api.UploadFileRequest(data=NOISE[n : n + 2**20]) for n in range(0, 9 * 2**20, 2**20)
        )
        until(lambda: fresh(client, examination).files[0].stored_bytes)
        raise ConnectionError

    with refused("UNKNOWN", "UNKNOWN"):
        client.examinations.UploadFile(cut())
    assert (
        fresh(client, examination).files[0].stored_bytes >= 2**23,
        fresh(client, examination).accepted,
    ) == (True, False)
    with refused("OUT_OF_RANGE", "OFFSET_MISMATCH"):
        upload(client, examination, NOISE[-5:], len(NOISE) - 5)
    first, again = (upload(client, examination, NOISE[1000:], 1000) for _ in range(2))
    assert (first.accepted, again.operation.id) == (True, first.operation.id)
    assert announced(client, study, NOISE).id == examination.id
    request = api.DownloadFileRequest(examination_id=examination.id, name="color.mp4")
    assert b"".join(chunk.data for chunk in client.examinations.DownloadFile(request)) == NOISE


def test_only_the_announced_content_is_accepted(client, study):
    examination = announced(client, study, b"right")
    with refused("DATA_LOSS", "CHECKSUM_MISMATCH"):
        upload(client, examination, b"wrong")
    with refused("INVALID_ARGUMENT", "TOO_LARGE"):
        upload(client, examination, b"far too much")
    assert not fresh(client, examination).accepted
    assert upload(client, examination, b"right").accepted


@pytest.mark.parametrize(
    ("name", "size", "reason"),
    [
        ("../color.mp4", 5, "INVALID_FILE_NAME"),
        ("Jansen.mp4", 5, "INVALID_FILE_NAME"),
        ("color.mp4", 10**9, "TOO_LARGE"),
    ],
)
def test_files_are_refused_before_they_are_sent(client, study, name, size, reason):
    files = [api.File(name=name, size_bytes=size, sha256="0" * 64)]
    with refused("INVALID_ARGUMENT", reason):
        client.examinations.CreateExamination(
            api.CreateExaminationRequest(placement=place(study), files=files)
        )


def test_a_corrupt_recording_fails_its_own_job_once(client, study, photos, site):
    bad = upload(client, announced(client, study, b"no video"), b"no video")
    good = submitted(client, study, photos)
    failed = client.wait(bad.operation)
    assert (failed.error_reason, "not a video" in failed.error_message) == ("UNUSABLE_INPUT", True)
    assert client.result(good).revision == 1
    until(lambda: f'"trace_id": "{failed.id}", "outcome"' in site.log.read_text())
    assert site.log.read_text().count(f'"trace_id": "{failed.id}", "method": "Describe"') == 1


def test_a_cancelled_analysis_leaves_no_result(client, study, recording, site):
    examination = submitted(client, study, recording)
    under_way(client, examination)
    cancelled = client.operations.CancelOperation(
        api.CancelOperationRequest(operation_id=examination.operation.id)
    )
    until(lambda: f'"trace_id": "{cancelled.id}", "outcome": "CANCELLED"' in site.log.read_text())
    assert (cancelled.done, fresh(client, examination).revision, feed(client, study)) == (
        True,
        0,
        [],
    )


def test_revisions_and_the_feed(client, study, photos):
    examination = submitted(client, study, photos)
    first, named = client.result(examination), {"examination_id": examination.id}
    cursor = client.results.ListChanges(api.ListChangesRequest(page_size=500)).cursor
    signed = client.results.SignResult(api.SignResultRequest(revision=1, **named))
    assert (signed.status, signed.grades, signed.author) == (
        api.RESULT_STATUS_FINAL,
        first.grades,
        "admin",
    )
    with refused("ABORTED", "STALE"):
        client.results.SignResult(api.SignResultRequest(revision=1, **named))
    again = api.AnalyzeExaminationRequest(options=api.AnalysisOptions(mirrored=True), **named)
    client.wait(client.examinations.AnalyzeExamination(again))
    assert client.results.SignResult(api.SignResultRequest(revision=3, **named)).sides == "declared"
    retracted = client.results.RetractResult(
        api.RetractResultRequest(revision=4, reason="Wrong film", **named)
    )
    assert (list(retracted.grades), list(retracted.files)) == ([], [])
    statuses = [api.ResultStatus.Name(change.status)[14:] for change in feed(client, study, cursor)]
    assert statuses == ["FINAL", "PRELIMINARY", "AMENDED", "ENTERED_IN_ERROR"]
    assert client.results.GetResult(api.GetResultRequest(revision=1, **named)) == first


def test_a_misfiled_examination_is_reassigned(client, study, photos):
    examination = submitted(client, study, photos, "wrong")
    client.result(examination)
    right = announced(client, new_study(client), b"x", "right")
    request = api.ReassignExaminationRequest(
        examination_id=examination.id, visit_id=right.visit_id, reason="A slip", etag="0"
    )
    with refused("ABORTED", "STALE"):
        client.examinations.ReassignExamination(request)
    request.etag = fresh(client, examination).etag
    moved = client.examinations.ReassignExamination(request)
    assert (moved.participant_code, client.result(moved).participant_id) == (
        "right",
        right.participant_id,
    )
    assert feed(client, study)[-1].status == api.RESULT_STATUS_ENTERED_IN_ERROR
    client.studies.EraseParticipant(
        api.EraseParticipantRequest(participant_id=examination.participant_id)
    )
    history = client.results.ListResults(
        api.ListResultsRequest(examination_id=examination.id)
    ).results
    assert [own.participant_id for own in history] == [right.participant_id, "", ""]


def test_people_are_found_by_the_hospitals_identifiers_and_lists_are_paged(client, study):
    def number(n):
        return api.Identifier(system="urn:example:patients", value=f"{study.id}{n}")

    requests = [
        api.CreateParticipantRequest(
            study_id=study.id, code=f"{n:03}", identifiers=[number(n)], request_id=f"{study.id}{n}"
        )
        for n in range(5)
    ]
    made = [client.studies.CreateParticipant(request) for request in requests]
    assert client.studies.CreateParticipant(requests[0]) == made[0]
    requests[0].code = "other"
    with refused("INVALID_ARGUMENT", "REQUEST_ID_REUSED"):
        client.studies.CreateParticipant(requests[0])
    with refused("ALREADY_EXISTS", "ALREADY_EXISTS"):
        client.studies.CreateParticipant(api.CreateParticipantRequest(study_id=study.id, code="3"))
    assert (
        list(
            client.studies.ListParticipants(
                api.ListParticipantsRequest(identifier=number(2))
            ).participants
        )
        == made[2:3]
    )
    visit = client.studies.CreateVisit(
        api.CreateVisitRequest(
            participant_id=made[1].id, name="1", date="2026-03-04", identifiers=[number(9)]
        )
    )
    assert list(client.studies.ListVisits(api.ListVisitsRequest(identifier=number(9))).visits) == [
        visit
    ]
    request, pages = api.ListParticipantsRequest(study_id=study.id, page_size=2), []
    while not pages or request.page_token:
        pages.append(client.studies.ListParticipants(request))
        request.page_token = pages[-1].next_page_token
    assert ([own for page in pages for own in page.participants], len(pages)) == (made[::-1], 3)
    change = api.UpdateParticipantRequest(
        participant_id=made[0].id,
        etag=made[0].etag,
        replace_identifiers=True,
        identifiers=[number(7), number(0)],
    )
    assert len(client.studies.UpdateParticipant(change).identifiers) == 2
    with refused("ABORTED", "STALE"):
        client.studies.UpdateParticipant(change)


def test_the_sdk_imports_no_numerical_library():
    code = "import facemetry_client, sys; print({'numpy', 'cv2', 'facemetry'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
