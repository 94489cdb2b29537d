"""Real healthy faces in casual photos, and one-sided weakness on phantoms of real faces."""

import os
import shutil
from pathlib import Path

import pytest
from real_faces import analyze_photos
from reference import Reference, truth_of

import facemetry
from facemetry import Side, Task

pytestmark = pytest.mark.integration
BROW_AND_LIP_TASKS = ("raise_eyebrows", "frown", "purse_lips", "show_teeth")


class FourFaces(Reference):
    @property
    def all_portraits(self):
        return self.portraits[:4]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    folder = Path(os.environ["FACEMETRY_REFERENCE"])
    return FourFaces(folder, tmp_path_factory.mktemp("renders"), None, "held-out")


def grades_at_rest(rest, again):
    result = analyze_photos(rest, **dict.fromkeys(BROW_AND_LIP_TASKS, again))
    return [result.grade(task, side).grade for task in BROW_AND_LIP_TASKS for side in Side]


def test_paralysed_sides_of_lifelike_phantoms_are_grade_1(reference):
    grades = []
    for folder in reference.lifelike_photo_sets():
        result, truth = facemetry.analyze(folder), truth_of(folder)
        grades += [result.grade(r["task"], r["side"]).grade for r in truth if r["strength"] == 0]
    assert set(grades) == {1}


def test_light_from_the_side_is_no_movement(reference):
    pairs = zip(reference.imm_photos(1), reference.imm_photos(5), strict=True)
    grades = [grade for pair in pairs for grade in grades_at_rest(*pair)]
    assert set(grades) <= {1, 2, None}
    assert grades.count(1) >= 0.7 * len(grades)


@pytest.mark.parametrize(("rest_cm", "task_cm"), [(60, 15), (15, 45), (30, 60)])
def test_another_distance_is_no_movement(reference, rest_cm, task_cm):
    photos = (reference.folder / f"data/distance/{cm}cm.jpg" for cm in (rest_cm, task_cm))
    assert set(grades_at_rest(*photos)) == {1}


def test_a_broad_smile_is_the_same_person_and_a_stranger_is_not(reference):
    rests, smiles = reference.imm_photos(1), reference.imm_photos(2)
    for n, (rest, smile) in enumerate(zip(rests, smiles, strict=True)):
        result = analyze_photos(rest, show_teeth_1=smile, show_teeth_2=smiles[n - 1])
        reasons = [repetition.reason for repetition in result.repetitions]
        assert reasons == [None, "another person, or too unlike the photo at rest"]


@pytest.mark.parametrize(("rest", "frown"), [(0, 4), (4, 0)])
def test_one_turned_photo_does_not_refuse_a_set_with_depth(reference, tmp_path, rest, frown):
    source = reference.folder / "data/rgbd"
    shutil.copyfile(source / "calibration.json", tmp_path / "calibration.json")
    for name, number in (("rest", rest), ("frown", frown)):
        for suffix in (".jpg", ".depth.png"):
            shutil.copyfile(source / f"{number}{suffix}", tmp_path / f"{name}{suffix}")
    result = facemetry.analyze(tmp_path)
    assert result.scale.source == "depth"
    assert result.grade(Task.FROWN, Side.LEFT).note == "looking away from the camera"
