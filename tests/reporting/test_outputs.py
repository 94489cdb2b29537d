import csv
import re
from pathlib import Path

import pandas as pd
import pytest

import facemetry
from facemetry import InputError, Result
from facemetry.reporting.html import report_html


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("name", "columns", "rows"),
    [
        ("grades.csv", "task,side,grade,source", 14),
        ("cues.csv", "task,repetition,cue_s,rest_s,peak_s,status", 7),
    ],
)
def test_tables_begin_with_the_promised_columns(result, tmp_path, name, columns, rows):
    facemetry.save(result, tmp_path)
    header, *body = csv.reader((tmp_path / name).read_text().splitlines())
    assert (",".join(header).startswith(columns), len(body)) == (True, rows)


def test_measures_csv_equals_the_frame(result, tmp_path):
    facemetry.save(result, tmp_path)
    table = pd.read_csv(tmp_path / "measures.csv")
    assert list(table)[:6] == ["task", "repetition", "side", "measure", "value", "unit"]
    pd.testing.assert_frame_equal(table, result.to_frame(), check_dtype=False)
    assert not table.duplicated(["task", "repetition", "side", "measure"]).any()


def test_result_json_loads_again_and_holds_68_landmarks_but_no_picture(result, tmp_path):
    facemetry.save(result, tmp_path)
    loaded = Result.model_validate_json((tmp_path / "result.json").read_text())
    assert (loaded.format_version, loaded.model_dump()) == (1, result.model_dump())
    assert {(len(r.peak_landmarks.head_mm), r.pictures) for r in loaded.repetitions} == {(68, None)}
    assert "Patient" in report_html(loaded)


def test_the_report_is_self_contained_and_labels_both_sides_on_every_picture(result):
    page = report_html(result)
    assert all(
        link.startswith(("#", "data:")) for link in re.findall(r'(?:href|src)="(.*?)"', page)
    )
    pictures = re.findall(r"<svg.*?</svg>", page, re.DOTALL)
    assert len(pictures) == 21
    assert all(picture.index("s right") < picture.index("s left") for picture in pictures)
    assert "not clinically validated" in page


def test_arrows_of_the_patients_right_lie_on_the_viewers_left(result):
    for repetition in result.repetitions:
        assert all(x < 0.5 for x, *_ in repetition.pictures.arrows["right"])
        assert all(x > 0.5 for x, *_ in repetition.pictures.arrows["left"])


def test_a_file_name_stays_text(result):
    page = report_html(result.model_copy(update={"input_name": "<script>alert(1)</script>.mp4"}))
    assert "<script" not in page


@pytest.mark.parametrize("failing_move", range(10))
def test_a_failed_save_leaves_the_earlier_result_whole(result, tmp_path, monkeypatch, failing_move):
    facemetry.save(result, tmp_path)
    before, moves, replace = contents(tmp_path), iter(range(99)), Path.replace

    def locked(source, target):
        if next(moves) == failing_move:
            raise PermissionError(13, "Permission denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(InputError, match="Permission denied"):
        facemetry.save(result.model_copy(update={"input_name": "newer.mp4"}), tmp_path)
    assert contents(tmp_path) == before


def test_an_earlier_result_is_replaced_and_other_files_stay(result, tmp_path):
    facemetry.save(result, tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    report = facemetry.save(result.model_copy(update={"input_name": "newer.mp4"}), tmp_path)
    assert "newer.mp4" in report.read_text(encoding="utf-8")
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_users_own_file_is_not_overwritten(result, tmp_path):
    (tmp_path / "cues.csv").write_text("mine")
    with pytest.raises(InputError, match="would overwrite"):
        facemetry.save(result, tmp_path)
    assert contents(tmp_path) == {"cues.csv": b"mine"}
