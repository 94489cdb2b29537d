"""The files of `facemetry facs`."""

import json
import os
from collections.abc import Callable
from dataclasses import astuple, fields
from importlib.metadata import version
from pathlib import Path

import numpy as np

from facemetry.core.action_units import UNITS, Coding, Event, Profiles
from facemetry.core.arrays import Floats
from facemetry.core.result import DISCLAIMER, MEASURING_VERSION
from facemetry.core.sides import Side
from facemetry.core.signals import runs
from facemetry.facs.affect import affect_of
from facemetry.reporting.chart import ticks
from facemetry.reporting.pages import render
from facemetry.reporting.replacing import Outputs
from facemetry.reporting.tables import csv_text

CODING_FILES = Outputs(("report.html", "aus.csv", "events.csv", "annotated.mp4", "facs.json"))
_PLOT_WIDTH, _ROW_HEIGHT = 720, 26
_TOGETHER_S = 0.4
_MOST_PICTURES = 60


def save_actions(
    coding: Coding, folder: str | os.PathLike[str], clip: Callable[[Path], None] | None = None
) -> Path:
    """Write the report and the tables, and return the report's path.

    `clip` is called with the path for an annotated clip.
    """
    events, found = coding.profiles.events(), affect_of(coding.profiles.whole, None)
    summary = {
        "format_version": 1,
        "software_version": version("facemetry"),
        "measuring_version": MEASURING_VERSION,
        "disclaimer": DISCLAIMER,
        "input_name": coding.input_name,
        "sides": "assumed" if coding.mirrored is None else "declared",
        "mirrored": bool(coding.mirrored),
        "neutral": coding.neutral,
        "bundle": coding.bundle and coding.bundle.model_dump(),
        "trained_units": coding.trained_units,
        "unused_bundles": coding.unused_bundles,
        "warnings": coding.warnings,
    } | {name: value for name, value in found.items() if not name.startswith("inappropriate")}
    header = [*(field.name for field in fields(Event)), "only_on"]
    with CODING_FILES.replacing(Path(folder)) as scratch:
        write_units(coding.profiles, scratch / "aus.csv")
        table = csv_text([header, *((*astuple(event), event.side) for event in events)])
        (scratch / "events.csv").write_bytes(table.encode())
        (scratch / "report.html").write_bytes(_page(coding, events, summary).encode())
        (scratch / "facs.json").write_text(json.dumps(summary) + "\n")
        if clip:
            clip(scratch / "annotated.mp4")
    return Path(folder, "report.html")


def write_units(profiles: Profiles, path: Path) -> None:
    columns = profiles.columns()
    line = ",".join(["%.4f"] * len(columns)) + "\n"
    with path.open("w", newline="") as file:
        file.write(",".join(columns) + "\n")
        for row in np.transpose(list(columns.values())):
            file.write((line % tuple(row.tolist())).replace("nan", ""))


def _page(coding: Coding, events: list[Event], summary: dict[str, object]) -> str:
    profiles = coding.profiles
    first_s, last_s = profiles.time_s[0], max(profiles.time_s[-1], profiles.time_s[0] + 0.1)

    def x(time_s: Floats | float) -> Floats:
        return np.round((np.asarray(time_s) - first_s) / (last_s - first_s) * _PLOT_WIDTH, 1)

    columns, starts = np.unique(np.rint(x(profiles.time_s)), return_index=True)
    # The highest value in each column of the plot, so that a long video hides no event.
    highest = np.fmax.reduceat(profiles.by_side, starts)
    seen = np.isfinite(np.fmax.reduce(highest, (1, 2)))

    def lines(values: Floats) -> list[str]:
        points = [
            f"{at:g},{(1 - v) * _ROW_HEIGHT:.1f}"
            for at, v in zip(columns.tolist(), values.tolist(), strict=True)
        ]
        return [" ".join(points[run]) for run in runs(np.isfinite(values))]

    return render(
        "actions.html",
        coding=coding,
        summary=summary,
        units=UNITS,
        curves={
            unit: [(side, lines(highest[:, n, s])) for s, side in enumerate(Side)]
            for n, unit in enumerate(UNITS)
        },
        gaps=[(columns[run][0], columns[run][-1]) for run in runs(~seen)],
        ticks=[(x(tick), f"{tick:g}") for tick in ticks(first_s, last_s)],
        moments=[
            (x(own[0].peak_s), _face_at(profiles, own[0].peak_s), own) for own in _moments(events)
        ],
        events=len(events),
    )


def _moments(events: list[Event]) -> list[list[Event]]:
    """Events that peak together share a picture. Of too many, the strongest are shown."""
    groups: list[list[Event]] = []
    for event in sorted(events, key=lambda event: event.peak_s):
        if not groups or event.peak_s - groups[-1][0].peak_s > _TOGETHER_S:
            groups.append([])
        groups[-1].append(event)
    groups.sort(key=lambda group: -sum(event.left + event.right for event in group))
    return sorted(groups[:_MOST_PICTURES], key=lambda group: group[0].peak_s)


def _face_at(profiles: Profiles, time_s: float) -> bytes:
    return profiles.faces[min(profiles.faces, key=lambda shown_s: abs(shown_s - time_s))]
