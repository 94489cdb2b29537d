import json

import pandas as pd
import pytest
from cohorts import experiment, tables

import facemetry
from facemetry import InputError
from facemetry.core.result import MEASURING_VERSION, Grade, Result, Scale
from facemetry.evaluation.change import compare_folders
from facemetry.evaluation.feature_table import read_features
from facemetry.features.clinical import clinical_labels
from facemetry.learning.bundle import load_bundle

SMILE = "show_teeth.left.corner_excursion"


def stored(folder, value_mm, at_least=False, **versions):
    """A result in which every task and side moved alike."""
    alike = {"grade": 3, "value_mm": value_mm, "best_mm": value_mm, "uncertainty_mm": 0.5}
    grades = [
        Grade(task=task, side=side, **alike, at_least=at_least and task == "show_teeth")
        for task in facemetry.Task
        for side in facemetry.Side
    ]
    result = Result(
        **{"software_version": "1", "measuring_version": MEASURING_VERSION} | versions,
        input_name="",
        task_source="photos",
        sides="assumed",
        mirrored=False,
        scale=Scale(source="iris", relative_error=0.04, pupil_distance_mm=63),
        grades=grades,
        repetitions=[],
        quality=[],
    )
    folder.mkdir()
    (folder / "result.json").write_text(result.model_dump_json())
    return folder


def retests(path, versions):
    rows = [(f"P{n // 2}", n % 2 + 1, 8 + n % 3, version) for n, version in enumerate(versions)]
    columns = ["participant", "visit", SMILE, "measuring_version"]
    pd.DataFrame(rows, columns=columns).to_csv(path, index=False)
    return path


def controls(folder, results):
    rows = [(f"P{n}", 1, "control", f"{path.name}/report.html") for n, path in enumerate(results)]
    table = pd.DataFrame(rows, columns=["participant", "visit", "group", "report"])
    table.to_csv(folder / "quality.csv", index=False)
    return folder


def test_only_the_measuring_version_stands_in_the_way_of_a_verdict(tmp_path):
    later = stored(tmp_path / "later", 5)
    updated = stored(tmp_path / "a", 9, software_version="0")
    assert compare_folders(updated, later, None, None)[11].verdict == "weaker"
    change = compare_folders(stored(tmp_path / "b", 9, measuring_version=1), later, None, None)[11]
    assert (change.verdict, change.change_mm, "measuring versions 1" in change.note) == (
        "",
        None,
        True,
    )
    with pytest.raises(InputError, match="retests and the visits mix measuring versions"):
        compare_folders(updated, later, retests(tmp_path / "old.csv", [1] * 20), "1,2")


def test_reliability_takes_one_version_and_not_as_a_measure(tmp_path):
    figures = facemetry.reliability(retests(tmp_path / "old.csv", [1] * 8))
    assert (figures["measuring_version"], list(figures["measures"])) == (1, [SMILE])
    with pytest.raises(InputError, match="mix measuring versions 1 and 2"):
        facemetry.reliability(retests(tmp_path / "pasted.csv", [None, 2] * 4))


def test_the_first_versions_tables_are_known_without_their_column(tmp_path):
    def version_of(name, columns):
        pd.DataFrame([{"participant": "P1"} | dict.fromkeys(columns, 1)]).to_csv(tmp_path / name)
        return read_features([tmp_path / name]).measuring_version

    assert version_of("copy.csv", clinical_labels()) == 1
    assert version_of("features.csv", ["f"]) is None
    (tmp_path / "study.json").write_text(json.dumps({"format_version": 1}))
    assert (version_of("features.csv", ["f"]), version_of("ours.csv", ["f"])) == (1, None)
    with pytest.raises(InputError, match="mix measuring versions"):
        read_features([retests(tmp_path / "r.csv", [2] * 4), tmp_path / "features.csv"], True)


def test_train_refuses_old_values_and_says_where_it_assumes(tmp_path):
    features, labels = tables()
    old = experiment(tmp_path, features.assign(measuring_version=1), labels)
    with pytest.raises(InputError, match=r"measuring version 1.*study again"):
        facemetry.train(old, tmp_path / "model")
    facemetry.train(experiment(tmp_path, features, labels), tmp_path / "model")
    assert load_bundle(tmp_path / "model").content.measuring_version == MEASURING_VERSION
    assert "it is assumed" in (tmp_path / "model/model_card.html").read_text(encoding="utf-8")


def test_norms_take_no_old_result(tmp_path):
    results = [stored(tmp_path / "old", 9, measuring_version=1), stored(tmp_path / "new", 9)]
    with pytest.raises(InputError, match=r"measuring version 1.*study again"):
        facemetry.fit_norms(controls(tmp_path, results), tmp_path / "norms")


def test_norms_take_no_casual_smile_for_a_full_effort(tmp_path):
    full = [stored(tmp_path / f"full{n}", 9) for n in range(20)]
    casual = [stored(tmp_path / f"casual{n}", 4, at_least=True) for n in range(3)]
    bundle = facemetry.fit_norms(controls(tmp_path, full + casual[:1]), tmp_path / "norms")
    smile = next(limits for limits in bundle.norms if limits.task == "show_teeth")
    assert (smile.controls, smile.limits_mm[2]) == (20, 9)
    bundle = facemetry.fit_norms(controls(tmp_path, full + casual), tmp_path / "norms")
    assert list(bundle.card["withheld"]) == ["show_teeth"]
    assert "no full effort in 3 of 23" in bundle.card["withheld"]["show_teeth"]
