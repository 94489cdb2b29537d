import re

import pandas as pd
import pytest

import facemetry
from facemetry import Side, Task
from facemetry.cli.console import print_grades
from facemetry.core.result import Measure
from facemetry.reporting.html import report_html

CLOSED = "the lips stayed closed"


@pytest.fixture(scope="module")
def doubtful(result):
    """Three smiles. The second sets the right's lower bound, and the third the left's range."""
    smile = next(r for r in result.repetitions if r.task is Task.SHOW_TEETH)
    others = [m for m in smile.measures if m.name != "drag"]
    smiles = [
        smile.model_copy(
            update={
                "repetition": n,
                "measures": [*others, Measure.of(Side.LEFT, "drag", "mm", 70 + n, 0.5)],
            }
        )
        for n in (1, 2, 3)
    ]
    ranges = {"grade": 3, "grade_low": 2, "grade_high": 3, "best_repetition": 3}
    right = ranges | {"grade_high": 4, "at_least": True, "note": CLOSED, "best_repetition": 2}
    left = ranges | {"findings": ["transverse_smile"]}
    changes = {(Task.SHOW_TEETH, Side.RIGHT): right, (Task.SHOW_TEETH, Side.LEFT): left}
    grades = [g.model_copy(update=changes.get((g.task, g.side))) for g in result.grades]
    return result.model_copy(update={"grades": grades, "repetitions": smiles})


def test_the_table_ends_with_the_range_and_the_findings(doubtful, tmp_path):
    facemetry.save(doubtful, tmp_path)
    table = pd.read_csv(tmp_path / "grades.csv", keep_default_na=False).iloc[10:12, -4:]
    assert table.astype(str).to_dict("list") == {
        "grade_low": ["2", "2"],
        "grade_high": ["4", "3"],
        "at_least": ["True", "False"],
        "findings": ["", "transverse_smile"],
    }


def test_the_report_and_the_terminal_word_them_alike(doubtful, capsys):
    print_grades(doubtful, None)
    page = report_html(doubtful)
    for text in (" ".join(capsys.readouterr().out.split()), page):
        for words in ("at least 3", CLOSED, "3 (2\N{EN DASH}3)", "outward but does not rise"):
            assert words in text
    assert '<span class="grade bound"><small>at least </small>3</span>' in page


def test_the_terminal_shows_a_clinicians_grade_of_what_was_not_measured(result, capsys):
    judged = {"grade": 1, "source": "clinician", "value_mm": None, "uncertainty_mm": None}
    grades = [g.model_copy(update=judged | {"at_least": False}) for g in result.grades]
    print_grades(result.model_copy(update={"grades": grades}), None)
    assert "±" not in capsys.readouterr().out.split("Grades run")[0]


def test_every_repetition_is_pictured_and_those_that_set_a_grade_come_first(doubtful):
    page = report_html(doubtful)
    headings = [re.sub("<.*?>", "", heading) for heading in re.findall("<h3>(.*?)</h3>", page)]
    assert [heading.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'") for heading in headings] == [
        "Repetition 2 sets the grade of the patient's right",
        "Repetition 3 sets the grade of the patient's left",
        "Repetition 1",
    ]
    assert page.count("data:image/jpeg") == 6
    assert re.search(r"<th>Drag.*?<td>not measured</td>.*?<b>73\.0</b>", page, re.DOTALL)


def test_a_report_of_many_cues_stays_small(doubtful):
    many = [doubtful.repetitions[0].model_copy(update={"repetition": n}) for n in range(1, 101)]
    page = report_html(doubtful.model_copy(update={"repetitions": many}))
    assert (page.count("data:image/jpeg"), len(page) < 100 * 15_000) == (200, True)
