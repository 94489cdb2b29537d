"""What a release stored must open in every later one. Never write these samples anew."""

import gzip
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from sites import FACEMETRY, Served, consent, refused, submitted

import facemetry
from facemetry import InputError, Result
from facemetry.core.result import MEASURING_VERSION
from facemetry.learning.bundle import load_bundle
from facemetry.pipeline.filmed import Filmed
from facemetry.pipeline.options import Options
from facemetry.pipeline.sources import resolve
from facemetry.reporting.html import report_html
from facemetry_capture.folders import Folder
from facemetry_capture.spool import opened
from facemetry_client import api

SAMPLES = Path(__file__).with_name("version-1")


@pytest.fixture
def restored(tmp_path):
    def admin(*arguments):
        command = [FACEMETRY, "admin", *arguments, "--data", tmp_path / "site"]
        return subprocess.check_output(command, text=True).split()[-1]

    admin("restore", SAMPLES / "backup", "--ledger", SAMPLES / "backup")
    with Served(tmp_path / "site", admin("token")) as site, site.client() as client:
        listed = client.examinations.ListExaminations(api.ListExaminationsRequest())
        yield client, listed.examinations[0]


def test_a_sites_records_result_and_review(restored):
    client, examination = restored

    def correct(**corrections):
        request = api.CorrectResultRequest(
            examination_id=examination.id,
            revision=client.result(examination).revision,
            corrections=corrections,
        )
        return client.review.CorrectResult(request)

    found = client.result(examination)
    stored = Result.model_validate_json(client.result_file(found, "result.json"))
    assert (found.status, stored.grade("show_teeth", "left").grade) == (api.RESULT_STATUS_FINAL, 2)
    smile = {"task": api.TASK_SHOW_TEETH}
    with refused("FAILED_PRECONDITION", "OTHER_MEASURING_VERSION"):
        correct(edits=[smile | {"repetition": 1, "moves": [{"point": 48, "x_mm": 2}]}])
    judged = correct(overrides=[smile | {"side": api.SIDE_LEFT, "grade": 1, "reason": "Seen"}])
    assert (found.measuring_version, judged.measuring_version, judged.grades[11].grade) == (1, 1, 1)
    assert b"data:image/jpeg" in client.result_file(judged, "report.html")
    undone = correct()
    for grade in undone.grades:
        grade.ClearField("best_repetition")  # The first version's messages lacked it.
    assert undone.grades == found.grades


def test_a_site_goes_on_by_rule_and_compares_nothing_across_versions(restored, photos):
    client, old = restored
    study = client.study("sample")
    (model,) = client.models.ListModels(api.ListModelsRequest(study_id=study.id)).models
    assert (model.active, model.measuring_version, "Fit it again" in model.note) == (True, 1, True)
    new = client.result(submitted(client, study, photos, "SYNTHETIC-1", "2"))
    assert (new.measuring_version, list(new.models)) == (MEASURING_VERSION, [])
    assert (new.grades[10].grade, new.grades[10].note, new.unused_bundles) == (4, "", [model.note])
    assert model.note.encode() in client.result_file(new, "report.html")

    values = {"show_teeth.left.corner_excursion_best": 7.2}  # Grade 4 by the bundle's limits.
    request = api.GradeFaceRequest(study_id=study.id, features={"values": values})
    direct = client.grading.GradeFace(request)
    assert (direct.grades[11].grade, direct.unused_bundles) == (3, [model.note])
    request.features.values["measuring_version"] = 1
    with refused("INVALID_ARGUMENT", "UNUSABLE_INPUT"):
        client.grading.GradeFace(request)

    for visit_id, date in ((old.visit_id, "2026-01-01"), (new.visit_id, "2026-01-08")):
        client.studies.UpdateVisit(api.UpdateVisitRequest(visit_id=visit_id, date=date))
    whose = api.GetFollowUpRequest(participant_id=old.participant_id)
    change = client.review.GetFollowUp(whose).changes[11]
    assert (change.verdict, change.HasField("change_mm")) == ("", False)
    assert "measuring versions 1 and" in change.note
    consent(client, old.participant_id, api.PURPOSE_TRAINING)
    evaluation = client.operations.EvaluateStudy(api.EvaluateStudyRequest(study_id=study.id))
    assert "mix measuring versions" in client.wait(evaluation).error_message

    again = api.AnalyzeExaminationRequest(examination_id=old.id)
    client.wait(client.examinations.AnalyzeExamination(again))
    assert client.review.GetFollowUp(whose).changes[11].verdict == "within error"


def test_a_database_as_serve_left_it(tmp_path):
    (tmp_path / "site").mkdir()
    content = gzip.decompress((SAMPLES / "records.sqlite.gz").read_bytes())
    (tmp_path / "site/records.sqlite").write_bytes(content)
    for command in ("migrate", "token"):
        said = subprocess.check_output([FACEMETRY, "admin", command, "--data", tmp_path / "site"])
    with Served(tmp_path / "site", said.split()[-1].decode()) as site, site.client() as client:
        (own,) = client.examinations.ListExaminations(api.ListExaminationsRequest()).examinations
        assert client.result(own).grades[11].grade == 2
        (model,) = client.models.ListModels(api.ListModelsRequest(study_id=own.study_id)).models
        assert model.measuring_version == 1


def test_a_result_and_a_bundle_by_themselves(photos):
    (result,) = SAMPLES.glob("backup/examinations/*/results/*/result.json")
    (bundle,) = SAMPLES.glob("backup/models/*")
    stored = Result.model_validate_json(result.read_bytes())
    assert len(stored.to_frame()) > 50
    assert '<span class="grade g2">2</span>' in report_html(stored)
    assert load_bundle(bundle).content.synthetic
    with pytest.raises(InputError, match=r"measuring version 1.*Fit it again"):
        facemetry.analyze(photos, models=bundle, synthetic=True)
    with pytest.raises(InputError, match=r"measuring version 1.*Fit it again"):
        facemetry.code_actions(photos / "show_teeth.jpg", neutral=photos / "rest.jpg", model=bundle)


def test_a_spooled_recording(tmp_path):
    ticket, manifest = opened(spooled := Folder(SAMPLES / "spool/recording", bytes(32)))
    for name in (*manifest.sha256, "recording.json"):
        (tmp_path / name).write_bytes((spooled / name).read())
    video, options, calibration = resolve(tmp_path, Options(None, None, (), None, None, None, None))
    with closing(Filmed(video, options, calibration, None)) as filmed:
        cueing = filmed.find_cues()
        assert (ticket.participant, filmed.describe().has_depth) == ("SYNTHETIC-1", True)
        assert ([own.task for own in cueing.cues], cueing.turn_s) == (["frown"], 0.05)
