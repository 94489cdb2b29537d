import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from sites import new_study, refused, submitted
from support import encode, smile_photos

import facemetry
from facemetry.core.landmarks import THESIS_68, THESIS_MIRROR
from facemetry.facs.points import POINTS
from facemetry.features.clinical import clinical_features
from facemetry.features.thesis import Subset
from facemetry.learning.bundle import Bundle, Input, Limits, Model
from facemetry.learning.predictors import Linear
from facemetry_client import api

SPAN = "T5_I1_n0_LM2_p54p57_dist"


def request_of(result, change=lambda points: points, **fields):
    pairs = [
        api.LandmarkPair(
            task=f"TASK_{own.task.name}",
            rest=change(np.array(own.rest_landmarks.head_mm)).ravel(),
            peak=change(np.array(own.peak_landmarks.head_mm)).ravel(),
        )
        for own in result.repetitions
    ]
    conventions = {
        "scheme": "LANDMARK_SCHEME_THESIS_68",
        "unit": "UNIT_MILLIMETRE",
        "handedness": "HANDEDNESS_UNMIRRORED",
    }
    return api.GradeFaceRequest(landmarks=api.Landmarks(repetitions=pairs, **conventions | fields))


def values(response):
    return [grade.value_mm for grade in response.grades if grade.HasField("value_mm")]


def test_landmarks_give_the_values_of_analyze_and_withhold_what_needs_pixels(client, result):
    found = client.grading.GradeFace(request_of(result))
    assert values(found) == pytest.approx(
        [grade.value_mm for grade in result.grades[4:12]], abs=1.2
    )
    assert [grade.grade for grade in found.grades[10:12]] == [4, 2]
    withheld = [*found.grades[:4], *found.grades[12:]]
    assert {(grade.HasField("grade"), "pixels" in grade.note) for grade in withheld} == {
        (False, True)
    }


def as_mediapipe(points):
    mesh = np.zeros((478, 3))
    mesh[THESIS_68] = points
    return mesh


@pytest.mark.parametrize(
    ("change", "fields"),
    [
        (lambda p: p[:, :2] * (3, -3) + 200, {"unit": "UNIT_PIXEL"}),
        (lambda p: Rotation.from_euler("xyz", (1, 2, 3)).apply(p) + 500, {}),
        (lambda p: p[THESIS_MIRROR] * (-1, 1, 1), {"handedness": "HANDEDNESS_MIRRORED"}),
        (lambda p: p[np.r_[0:60, 48, 60:63, 54, 63:66]], {"scheme": "LANDMARK_SCHEME_IBUG_68"}),
        (as_mediapipe, {"scheme": "LANDMARK_SCHEME_MEDIAPIPE_478"}),
    ],
)
def test_every_convention_gives_the_same_sides(client, result, change, fields):
    request = request_of(result, change, **fields)
    request.pupil_distance_mm = result.scale.pupil_distance_mm
    expected = values(client.grading.GradeFace(request_of(result)))
    assert values(client.grading.GradeFace(request)) == pytest.approx(expected, abs=0.6)


def test_head_movement_is_removed(client, result):
    request = request_of(result)
    expected = values(client.grading.GradeFace(request))
    for pair in request.landmarks.repetitions:
        pair.peak[:] = (
            Rotation.from_euler("xz", (0.2, 0.1)).apply(np.reshape(pair.peak, (68, 3))) + 9
        ).ravel()
    assert values(client.grading.GradeFace(request)) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("change", "fields", "reason"),
    [
        *(
            (lambda p: p, {name: 0}, "CONVENTION_MISSING")
            for name in ("scheme", "unit", "handedness")
        ),
        (lambda p: p / 1000, {}, "UNUSABLE_INPUT"),
        (lambda p: p, {"unit": "UNIT_PIXEL"}, "UNUSABLE_INPUT"),
        (lambda p: p[::-1], {}, "UNUSABLE_INPUT"),
        (lambda p: p * 0, {}, "UNUSABLE_INPUT"),
        (lambda p: p[1:], {}, "INVALID_FIELD"),
        (lambda p: p * np.nan, {}, "INVALID_FIELD"),
    ],
)
def test_doubtful_landmarks_are_refused(client, result, change, fields, reason):
    with refused("INVALID_ARGUMENT", reason):
        client.grading.GradeFace(request_of(result, change, **fields))


def test_features_are_graded_by_their_best_values(client, result):
    given = {name: value for name, value in clinical_features(result).items() if value is not None}
    found = client.grading.GradeFace(api.GradeFaceRequest(features=api.Features(values=given)))
    assert [g.grade for g in found.grades] == [0] * 4 + [g.grade for g in result.grades[4:12]] + [
        0
    ] * 2


def test_false_is_no_number(site):
    def status(value):
        features = {"values": {"show_teeth.left.corner_excursion_best": value}}
        return site.http("POST", "/v1/grades", json={"features": features}).status_code

    assert (status(0), status(False)) == (200, 400)


def test_a_subset_of_features_equals_the_whole(result):
    smile = next(own for own in result.repetitions if own.task == "show_teeth")
    flat = np.array([smile.rest_landmarks.head_mm, smile.peak_landmarks.head_mm])[..., :2]
    whole = dict(zip(facemetry.feature_labels(), facemetry.feature_vector(result), strict=True))
    names = [name for name in whole if name.startswith("T5") and "subtract" not in name]
    found = Subset(names).of(flat)
    np.testing.assert_allclose(
        [found.get(name, np.nan) for name in names], [whole[name] for name in names], atol=1e-9
    )


def registered(client, study, synthetic=False, **parts):
    content = (
        Bundle(software_version="0", synthetic=synthetic, card={}, **parts)
        .model_dump_json()
        .encode()
    )
    return client.models.RegisterModel(
        api.RegisterModelRequest(study_id=study.id, name="Ours", bundle=content)
    )


def grader(offset):
    column = Input(name=SPAN, mean=30, scale=10, least=0, most=60, may_be_missing=False)
    said = {"target": "fshd", "task": None, "side": None, "classes": [0, 1], "configuration": ""}
    return Model(
        **said,
        inputs=[column],
        farthest=3,
        predictor=Linear(weights=[1], offset=offset),
        slope=1,
        thresholds=[0],
    )


def test_models_are_activated_named_and_rolled_back(client, study, photos):
    older, newer = (registered(client, study, models=[grader(offset)]) for offset in (-3, 3))
    strict = registered(
        client,
        study,
        norms=[Limits(task="show_teeth", source="colour", limits_mm=(1, 20, 30), controls=20)],
    )
    for model in (older, newer, strict):
        assert client.models.ActivateModel(api.ActivateModelRequest(model_id=model.id)).active
    found = client.result(submitted(client, study, photos))
    assert ([own.sha256 for own in found.models], found.grades[10].grade) == (
        [newer.sha256, strict.sha256],
        2,
    )
    request = request_of(facemetry.analyze(photos))
    request.study_id = study.id
    direct = client.grading.GradeFace(request).predictions[0].probabilities[1]
    assert direct == pytest.approx(found.predictions[0].probabilities[1], abs=0.01)
    with refused("FAILED_PRECONDITION", "NOT_ACTIVE"):
        client.models.RollBackModel(api.RollBackModelRequest(model_id=older.id))
    client.models.RollBackModel(api.RollBackModelRequest(model_id=newer.id))
    assert (
        direct > 0.9,
        client.grading.GradeFace(request).predictions[0].probabilities[1] < 0.1,
    ) == (True, True)


def test_bundles_are_checked(client, study):
    with refused("INVALID_ARGUMENT", "UNUSABLE_INPUT"):
        client.models.RegisterModel(
            api.RegisterModelRequest(study_id=study.id, name="x", bundle=b"\x80")
        )
    drawn, allowed = (
        registered(client, own, True, models=[grader(0)])
        for own in (study, new_study(client, synthetic=True))
    )
    assert client.models.ActivateModel(api.ActivateModelRequest(model_id=allowed.id)).active
    with refused("FAILED_PRECONDITION", "SYNTHETIC_MODEL"):
        client.models.ActivateModel(api.ActivateModelRequest(model_id=drawn.id))


def test_action_units_go_by_rule_past_an_older_bundle(client, study, tmp_path):
    units = {"AU12": {"stumps": [(0, 0.0, -1.0, 1.0)]}}
    actions = {"template_mm": [(0, 0)] * len(POINTS), "edges": [(0, 1)], "units": units}
    model = registered(client, study, measuring_version=1, actions=actions)
    client.models.ActivateModel(api.ActivateModelRequest(model_id=model.id))
    video = encode(tmp_path / "still.mp4", [smile_photos()["rest"]] * 15)
    found = client.result(submitted(client, study, video, protocol=api.PROTOCOL_FACS))
    summary = json.loads(client.result_file(found, "facs.json"))
    assert (summary["bundle"], summary["unused_bundles"]) == (None, [model.note])
    assert ("Fit it again" in model.note, found.unused_bundles) == (True, [model.note])
    assert summary["measuring_version"] == found.measuring_version > 1
