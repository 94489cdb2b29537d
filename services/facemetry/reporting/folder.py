"""Writing a result's files."""

import os
from collections.abc import Iterator
from pathlib import Path

from facemetry.core.result import Result
from facemetry.reporting import tables
from facemetry.reporting.html import report_html
from facemetry.reporting.replacing import Outputs

RESULT_FILES = Outputs(
    (
        "report.html", "measures.csv", "grades.csv", "cues.csv", "features.csv", "features_all.csv",
        "tracked_landmarks.csv", "stabilised", "surfaces", "result.json",
    )
)  # fmt: skip


def save(result: Result, folder: str | os.PathLike[str], *, features: bool = False) -> Path:
    """Write the report and the tables, and return the report's path.

    `features` adds the thesis's features, the landmarks and the stabilised pictures. An earlier
    result in the folder is replaced only by a complete one. Other files stay.
    """
    with RESULT_FILES.replacing(Path(folder)) as scratch:
        for name, content in result_files(result, features):
            (scratch / name).parent.mkdir(exist_ok=True)
            (scratch / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(folder, "report.html")


def result_files(result: Result, features: bool) -> Iterator[tuple[str, str | bytes]]:
    yield "report.html", report_html(result)
    yield "measures.csv", tables.measures_csv(result)
    yield "grades.csv", tables.grades_csv(result)
    yield "cues.csv", tables.cues_csv(result)
    yield "result.json", result.model_dump_json() + "\n"
    if features:
        yield "features.csv", tables.features_csv(result)
        yield "features_all.csv", tables.all_features_csv(result)
    by_hand = any(
        r.rest_landmarks and r.rest_landmarks.tracker_error_mm for r in result.repetitions
    )
    if features or by_hand:
        yield "tracked_landmarks.csv", tables.landmarks_csv(result)
    for repetition in result.repetitions:
        if pictures := repetition.pictures:
            stem = f"{repetition.task}_{repetition.repetition}"
            yield from ((f"surfaces/{stem}.{n}.ply", ply) for n, ply in pictures.meshes.items())
            if features:
                yield from (
                    (f"stabilised/{stem}.{n}.jpg", jpeg) for n, jpeg in pictures.stabilised.items()
                )
