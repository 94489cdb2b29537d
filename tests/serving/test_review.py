import csv
import io
import time

import httpx
import pytest
from sites import Served, consent, new_study, refused, submitted, token_for
from support import smile_photos, write_photos
from typer.testing import CliRunner

import facemetry
from facemetry import Side, Task
from facemetry.cli.main import app
from facemetry.core.result import MEASURING_VERSION, Grade
from facemetry.evaluation.change import Reading, bands_from, changes
from facemetry.reporting.folder import save
from facemetry_client import api


def correct(client, result, **corrections):
    request = api.CorrectResultRequest(
        examination_id=result.examination_id, revision=result.revision, corrections=corrections
    )
    return client.review.CorrectResult(request)


def test_exports_carry_automatic_and_corrected_values(site, client, study, photos):
    first = client.result(examination := submitted(client, study, photos))
    consent(client, examination.participant_id, api.PURPOSE_EXPORT)
    move = {"peak": True, "point": 48, "x_mm": 5, "y_mm": -3}
    edit = {"task": api.TASK_SHOW_TEETH, "repetition": 1, "moves": [move], "author": "a forger"}
    override = {"task": api.TASK_SHOW_TEETH, "side": api.SIDE_LEFT, "grade": 1, "reason": "=1+1"}
    found = correct(client, first, edits=[edit], overrides=[override])
    assert first.grades[10].value_mm - found.grades[10].value_mm == pytest.approx(5.7, abs=0.4)
    assert (found.grades[11].value_mm, found.corrections.edits[0].author) == (
        first.grades[11].value_mm,
        "admin",
    )
    line = client.result_file(found, "corrections.csv").decode().splitlines()[12]
    value_mm = first.grades[11].value_mm
    assert line == f"show_teeth,left,2,{value_mm},1,{value_mm},clinician,'=1+1,,,False,"
    assert [grade.HasField("grade_low") for grade in found.grades[10:12]] == [True, False]
    (row,) = csv.DictReader(
        io.StringIO(site.http("GET", f"/v1/studies/{study.id}/redcap.csv").text)
    )
    assert (row["show_teeth_l_grade"], row["show_teeth_l_agrade"]) == ("1", "2")
    assert (
        "automatic-grade" in site.http("GET", f"/v1/examinations/{examination.id}/fhir.json").text
    )
    with refused("ABORTED", "STALE"):
        correct(client, first)
    with refused("INVALID_ARGUMENT", "UNUSABLE_INPUT"):
        correct(client, found, edits=[edit | {"repetition": 2}])
    assert correct(client, found).grades == first.grades


def test_a_case_is_its_raters_alone_and_goes_with_consent(site, client, study, photos):
    client.result(examination := submitted(client, study, photos))
    consent(client, examination.participant_id, api.PURPOSE_TRAINING)
    with refused("PERMISSION_DENIED", "PERMISSION_DENIED"):
        client.rating.ListCases(api.ListCasesRequest(study_id=study.id))
    tokens = [token_for(client, api.ROLE_RATER, study).secret for _ in range(2)]
    with site.client(tokens[0]) as one, site.client(tokens[1]) as other:
        (case,) = one.rating.ListCases(api.ListCasesRequest(study_id=study.id)).cases
        rating = api.RateCaseRequest(case_id=case.id, grades={"frown_left": 2})
        assert one.rating.RateCase(rating).grades == {"frown_left": 2}
        assert not other.rating.ListCases(api.ListCasesRequest(study_id=study.id)).cases[0].grades
        with refused("NOT_FOUND", "CASE_NOT_FOUND"):
            other.rating.RateCase(rating)
        consent(client, examination.participant_id, api.PURPOSE_TRAINING, granted=False)
        with refused("NOT_FOUND", "CASE_NOT_FOUND"):
            one.rating.GetCaseClips(
                api.GetCaseClipsRequest(case_id=case.id, task=api.TASK_SHOW_TEETH)
            )


def test_ratings_follow_a_mirror_image_and_discarded_tries_are_not_rated(
    site, client, study, photos
):
    client.result(examination := submitted(client, study, photos))
    consent(client, examination.participant_id, api.PURPOSE_TRAINING)
    with site.client(token_for(client, api.ROLE_RATER, study).secret) as rater:
        listing = api.ListCasesRequest(study_id=study.id)
        (case,) = rater.rating.ListCases(listing).cases
        rater.rating.RateCase(api.RateCaseRequest(case_id=case.id, grades={"show_teeth_left": 2}))
        clips = api.GetCaseClipsRequest(case_id=case.id, task=api.TASK_SHOW_TEETH)
        left_open = api.RateCaseRequest(
            case_id=case.id, grades={"frown_left": 1}, view=rater.rating.GetCaseClips(clips).view
        )
        again = api.AnalyzeExaminationRequest(
            examination_id=examination.id, options={"mirrored": True}
        )
        for _ in range(2):
            client.wait(client.examinations.AnalyzeExamination(again))
            assert rater.rating.ListCases(listing).cases[0].grades == {"show_teeth_right": 2}
        with refused("ABORTED", "STALE"):
            rater.rating.RateCase(left_open)
        assert len(rater.rating.GetCaseClips(clips).clips) == 1
        discard = {"task": api.TASK_SHOW_TEETH, "repetition": 1, "discard": True}
        client.review.CorrectResult(
            api.CorrectResultRequest(
                examination_id=examination.id, revision=3, corrections={"edits": [discard]}
            )
        )
        assert not rater.rating.GetCaseClips(clips).clips


def test_a_lower_bound_is_exported_as_one_until_a_clinician_grades(site, client, study, tmp_path):
    even = write_photos(tmp_path, smile_photos(dict.fromkeys(Side, 0.6)))
    found = client.result(examination := submitted(client, study, even))
    consent(client, examination.participant_id, api.PURPOSE_EXPORT)
    override = {"task": api.TASK_SHOW_TEETH, "side": api.SIDE_LEFT, "grade": 2, "reason": "Seen"}
    right, left = correct(client, found, overrides=[override]).grades[10:12]
    assert (right.grade, right.at_least, right.grade_high, right.best_repetition) == (3, True, 4, 1)
    assert (found.grades[11].at_least, left.at_least, left.HasField("grade_high")) == (
        True,
        False,
        False,
    )
    (row,) = csv.DictReader(
        io.StringIO(site.http("GET", f"/v1/studies/{study.id}/redcap.csv").text)
    )
    cells = [row[f"show_teeth_{end}"] for end in ("r_least", "r_high", "l_least", "l_high")]
    assert (cells, row["fm_measuring"]) == (["1", "4", "0", ""], str(MEASURING_VERSION))
    exported = site.http("GET", f"/v1/examinations/{examination.id}/fhir.json").text
    assert exported.count("The grade is at least 3.") == exported.count('"valueBoolean": true') == 1


def test_two_studies_cannot_share_a_name(client, study):
    with refused("ALREADY_EXISTS", "ALREADY_EXISTS"):
        client.studies.CreateStudy(api.CreateStudyRequest(name=study.name.upper()))


def test_a_session_needs_our_header_and_ends(tmp_path):
    with Served(tmp_path / "site", session_s=3) as site, site.client() as client:
        token = token_for(client, api.ROLE_CLINICIAN, new_study(client))

        def status(cookies, **headers):
            return httpx.get(
                f"{site.url}/v1/caller", cookies=cookies, headers=headers, trust_env=False
            ).status_code

        ours = {"x-facemetry": "1"}
        theirs, admins = (site.http("POST", "/session", own) for own in (token.secret, site.token))
        assert {"httponly", "samesite=strict"} <= set(
            theirs.headers["set-cookie"].lower().split("; ")
        )
        assert (status(theirs.cookies, **ours), status(theirs.cookies)) == (200, 401)
        client.access.RevokeToken(api.RevokeTokenRequest(token_id=token.id))
        assert status(theirs.cookies, **ours) == 401
        time.sleep(3)
        assert status(admins.cookies, **ours) == 401


def reading(value_mm, task=Task.SHOW_TEETH, measuring=1, scale="iris"):
    return Reading(
        measuring, scale, [Grade(task=task, side=Side.LEFT, value_mm=value_mm, uncertainty_mm=0.5)]
    )


def test_a_verdict_needs_like_visits_and_a_change_beyond_the_band():
    def verdict(earlier, later, bands=None):
        return changes(earlier, later, bands or {})[0].verdict

    assert [verdict(reading(8), reading(own)) for own in (7, 7.5, 9, None)] == [
        "weaker",
        "within error",
        "stronger",
        "",
    ]
    assert (
        verdict(reading(0, Task.CLOSE_EYES_FIRMLY), reading(2, Task.CLOSE_EYES_FIRMLY)) == "weaker"
    )
    assert (
        verdict(reading(8), reading(2, measuring=2))
        == verdict(reading(8), reading(2, scale="depth"))
        == ""
    )
    bands = bands_from((reading(n), reading(n + (-1) ** n)) for n in range(10))
    assert bands[Task.SHOW_TEETH, Side.LEFT] == (pytest.approx(1.96, abs=0.001), 10)
    assert verdict(reading(8), reading(7), bands) == "within error"


def test_compare(photos, tmp_path):
    weaker = write_photos(tmp_path / "weaker", smile_photos({Side.RIGHT: 0.5, Side.LEFT: 0.3}))
    for name, recording in (("a", photos), ("b", weaker)):
        save(facemetry.analyze(recording), tmp_path / name)
    lines = (
        CliRunner().invoke(app, ["compare", f"{tmp_path}/a", f"{tmp_path}/b"]).output.splitlines()
    )
    right, left = (own for own in lines if "Show teeth" in own)
    assert ("weaker" in right, "within error" in left) == (True, True)
    assert CliRunner().invoke(app, ["compare", f"{tmp_path}/a", str(photos)]).exit_code == 2
