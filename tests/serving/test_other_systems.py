import asyncio
import hashlib
import io
import json
from types import SimpleNamespace

import pandas as pd
import pytest
from fhir.resources.R4B.bundle import Bundle
from sites import consent, consenting_cohort, fresh, refused, submitted, until

from facemetry.serving import fhir, gateway, redcap
from facemetry_client import api


def test_a_whole_examination_over_http(site, study, photos):
    contents = {path.name: path.read_bytes() for path in photos.iterdir()}
    files = [
        {"name": n, "size_bytes": len(c), "sha256": hashlib.sha256(c).hexdigest()}
        for n, c in contents.items()
    ]
    placement = {
        "study_id": study.id,
        "participant_code": "P",
        "visit_name": "1",
        "create_participant": True,
    }
    path = (
        "/v1/examinations/"
        + site.http(
            "POST", "/v1/examinations", json={"placement": placement, "files": files}
        ).json()["id"]
    )
    for name, content in contents.items():
        site.http("PUT", f"{path}/files/{name}", content=content[:999])
        sent = site.http(
            "PUT", f"{path}/files/{name}?offset_bytes=999", content=content[999:]
        ).json()
    operation = site.http("GET", f"/v1/operations/{sent['operation']['id']}?wait_s=30").json()
    assert (sent["accepted"], operation["state"]) == (True, "OPERATION_STATE_SUCCEEDED")
    grades = site.http("GET", f"{path}/result").json()["grades"]
    assert [(g["side"], g.get("grade")) for g in grades[9:12]] == [
        ("SIDE_LEFT", None),
        ("SIDE_RIGHT", 4),
        ("SIDE_LEFT", 2),
    ]
    report = site.http("GET", f"{path}/result/files/report.html")
    assert (
        report.headers["content-type"][:9],
        "sandbox" in report.headers["content-security-policy"],
    ) == ("text/html", True)
    assert (
        site.http("POST", f"{path}/result:sign", json={"revision": 1}).json()["status"]
        == "RESULT_STATUS_FINAL"
    )
    for verb, end, options, status in (
        ("GET", "/result/files/absent.csv", {}, 404),
        ("GET", "/result?revision=x", {}, 400),
        ("GET", "/result?typo=1", {}, 400),
        ("POST", "/result:sign", {"content": b"[1"}, 400),
        ("POST", "/result:sign", {"json": {"revision": 1}}, 409),
        ("PUT", "/files/rest.jpg", {"content": b"x" * 10**7}, 413),
    ):
        assert site.http(verb, path + end, **options).status_code == status
    assert "UploadFile" in site.http("GET", "/openapi.json").text


def test_fhir(client, study, photos, site):
    examination = submitted(client, study, photos)
    found, path = client.result(examination), f"/v1/examinations/{examination.id}/fhir.json"

    def resources():
        content = site.http("GET", path).content
        Bundle.model_validate_json(content)
        return {entry["fullUrl"]: entry["resource"] for entry in json.loads(content)["entry"]}

    assert site.http("GET", path).json()["reason"] == "NO_CONSENT"
    consent(client, examination.participant_id, api.PURPOSE_EXPORT)
    report, *_ = (sent := resources()).values()
    observations = [sent[own["reference"]] for own in report["result"]]
    assert (
        len(observations),
        report["status"],
        sent[report["subject"]["reference"]]["resourceType"],
    ) == (14, "preliminary", "Patient")
    side, grade, *_ = (left := observations[11])["component"]
    assert left["method"]["text"].endswith(f"measuring version {found.measuring_version}")
    assert (side["valueCodeableConcept"]["coding"][0]["code"], grade["valueInteger"]) == (
        "7771000",
        2,
    )
    assert (left["valueQuantity"]["value"], "dataAbsentReason" in observations[0]) == (
        found.grades[11].value_mm,
        True,
    )
    consent(client, examination.participant_id, api.PURPOSE_EXPORT, granted=False)
    assert site.http("GET", path).status_code == 400
    client.results.RetractResult(
        api.RetractResultRequest(examination_id=examination.id, revision=1, reason="Wrong")
    )
    assert {resources()[own["reference"]]["status"] for own in report["result"]} == {
        "entered-in-error"
    }


def test_redcap(client, study, photos, site):
    examinations = [submitted(client, study, photos, code, "Month 6") for code in ("P-1", "silent")]
    consent(client, examinations[0].participant_id, api.PURPOSE_EXPORT)
    found, _ = map(client.result, examinations)
    table, dictionary = (
        pd.read_csv(
            io.BytesIO(
                site.http("GET", f"/v1/studies/{study.id}/redcap.csv?dictionary={flag}").content
            )
        )
        for flag in ("false", "true")
    )
    assert table[["record_id", "redcap_event_name", "facemetry_complete"]].values.tolist() == [
        ["P-1", "month_6_arm_1", 1]
    ]
    assert (
        table.show_teeth_l_mm[0],
        table.show_teeth_r_grade[0],
        table.frown_l_grade.isna()[0],
    ) == (found.grades[11].value_mm, 4, True)
    names = dictionary.iloc[:, 0]
    assert (list(names), dictionary.shape[1], names.str.len().max() <= 26) == (
        [table.columns[0], *table.columns[2:-1]],
        18,
        True,
    )


def test_redcap_is_told_of_a_retraction_and_needs_no_events(client, study, photos, site):
    found = client.result(examination := submitted(client, study, photos))
    consent(client, examination.participant_id, api.PURPOSE_EXPORT)
    client.results.RetractResult(
        api.RetractResultRequest(examination_id=examination.id, revision=found.revision, reason="x")
    )
    text = site.http("GET", f"/v1/studies/{study.id}/redcap.csv?without_events=true").text
    assert pd.read_csv(io.StringIO(text)).dropna(axis=1).to_dict("records") == [
        {"record_id": "P1", "facemetry_complete": 0}
    ]


def test_redcap_is_told_that_an_examination_was_another_persons(client, study, photos, site):
    wrong, right = (submitted(client, study, photos, code) for code in ("wrong", "right"))
    for own in (wrong, right):
        client.result(own)
        consent(client, own.participant_id, api.PURPOSE_EXPORT)
    visit = client.studies.CreateVisit(
        api.CreateVisitRequest(participant_id=right.participant_id, name="2")
    )
    client.examinations.ReassignExamination(
        api.ReassignExaminationRequest(
            examination_id=wrong.id,
            visit_id=visit.id,
            etag=fresh(client, wrong).etag,
            reason="Mixed up",
        )
    )
    consent(client, wrong.participant_id, api.PURPOSE_EXPORT, granted=False)
    table = pd.read_csv(io.StringIO(site.http("GET", f"/v1/studies/{study.id}/redcap.csv").text))
    assert table.query("record_id == 'wrong'").show_teeth_l_mm.isna().tolist() == [True]


@pytest.mark.parametrize(
    ("visit", "event"),
    [
        ("Visit 1 - Baseline", "visit_1__baseline_arm_1"),
        ("Visit 1.5", "visit_15_arm_1"),
        ("Année 1", "anne_1_arm_1"),
        ("基线", "79e32d6f86_arm_1"),
        ("baseline_arm_2", "baseline_arm_2"),
    ],
)
def test_events_have_redcaps_own_names(visit, event):
    assert redcap.event_name(visit) == event


def test_redcap_gets_no_grade_from_a_result_without_grades_and_no_formula():
    text = redcap.records([("P", "1", api.Result(status=api.RESULT_STATUS_FINAL))], [], False)
    assert list(pd.read_csv(io.StringIO(text)).dropna(axis=1)) == [
        "record_id",
        "facemetry_complete",
    ]
    with refused("FAILED_PRECONDITION", "CODE_LIKE_A_FORMULA"):
        redcap.records([], [("=1+1", "1")], False)


def test_fhir_withdraws_a_probability_that_an_earlier_revision_had():
    result = api.Result(grades=[api.Grade(task=api.TASK_FROWN, side=api.SIDE_LEFT)])
    entries = fhir.bundle(result, api.Participant(), api.Visit(), ever_predicted=True)["entry"]
    last = entries[2]["resource"]
    assert (last["code"]["coding"][0]["code"], "dataAbsentReason" in last) == (
        "fshd-probability",
        True,
    )


def test_exports_name_the_findings():
    grades = [api.Grade(task=task, side=side) for task in range(1, 8) for side in (1, 2)]
    grades[11].MergeFrom(api.Grade(grade=3, grade_low=2, grade_high=3))
    grades[11].findings.append("transverse_smile")
    result = api.Result(grades=grades, measuring_version=2)
    row = pd.read_csv(io.StringIO(redcap.records([("P", "1", result)], [], False))).iloc[0]
    assert row["show_teeth_l_low":"show_teeth_l_find"].tolist() == [2, 3, 0, "transverse_smile"]
    entries = fhir.bundle(result, api.Participant(), api.Visit(), ever_predicted=False)["entry"]
    parts = {p["code"]["coding"][0]["code"]: p for p in entries[12]["resource"]["component"]}
    assert parts["finding"]["valueCodeableConcept"]["coding"][0]["code"] == "transverse_smile"
    assert (parts["grade-low"]["valueInteger"], parts["grade-high"]["valueInteger"]) == (2, 3)


def test_an_upload_that_falls_silent_ends(monkeypatch):
    async def stream():
        yield b"some"
        await asyncio.sleep(60)

    async def forwarded():
        return [
            own.data
            async for own in gateway._upload(
                api.UploadFileRequest(), SimpleNamespace(stream=stream)
            )
        ]

    monkeypatch.setattr(gateway, "_SILENCE_S", 0.05)
    assert asyncio.run(forwarded()) == [b"", b"some"]


def test_a_long_token_is_answered_for_what_it_is(site):
    with site.client("x" * 20_000) as client, refused("UNAUTHENTICATED", "TOKEN_INVALID"):
        client.studies.ListStudies(api.ListStudiesRequest())
    assert site.http("GET", "/v1/caller", "x" * 20_000).json()["reason"] == "TOKEN_INVALID"


def test_reanalysis_spares_signed_results(client, study, photos):
    examinations = [submitted(client, study, photos, code) for code in "ABC"]
    list(map(client.result, examinations))
    client.results.SignResult(api.SignResultRequest(examination_id=examinations[0].id, revision=1))
    batch = client.wait(
        client.operations.ReanalyzeStudy(api.ReanalyzeStudyRequest(study_id=study.id))
    )
    assert (batch.state, batch.parts_done, batch.parts) == (api.OPERATION_STATE_SUCCEEDED, 2, 2)
    now = [fresh(client, own) for own in examinations]
    assert [(own.revision, own.operation.parent_id) for own in now] == [
        (2, ""),
        (2, batch.id),
        (2, batch.id),
    ]


def test_evaluation_takes_only_those_who_consent(client, study, tmp_path, site):
    examinations = consenting_cohort(client, study, tmp_path)
    request = api.EvaluateStudyRequest(study_id=study.id, folds=2, repeats=1)
    operation = client.wait(client.operations.EvaluateStudy(request))
    summary = site.http("GET", f"/v1/operations/{operation.id}/files/summary.json").json()
    assert (summary["participants"], summary["accuracy"], summary["synthetic"]) == (8, 1, True)
    consent(client, examinations[0].participant_id, api.PURPOSE_TRAINING, granted=False)
    until(lambda: not list(site.data.glob(f"artifacts/evaluations/{operation.id}")))
    with refused("NOT_FOUND", "OPERATION_NOT_FOUND"):
        client.operations.GetOperation(api.GetOperationRequest(operation_id=operation.id))
