"""`facemetry guide`."""

import json
from enum import StrEnum
from typing import Annotated

import typer

from facemetry.cli.options import Out

Language = StrEnum("Language", "en nl")


def guide(
    out: Out,
    participant: Annotated[
        str, typer.Option(metavar="CODE", help="It sets the order of the tasks.")
    ] = "",
    language: Language = Language.en,
) -> None:
    """Write a video with instructions and tones, to play while a phone records.

    \b
    Example:
      facemetry guide --participant P7 --language nl --out guide
      facemetry analyze phone.mp4 --cues guide/cues.csv --out visit
    """
    from facemetry.cli.console import running
    from facemetry.guidance.video import write_guide
    from facemetry.reporting.replacing import Outputs
    from facemetry.reporting.tables import csv_text

    with running(), Outputs(("guide.mp4", "cues.csv", "guide.json")).replacing(out) as scratch:
        cues = write_guide(scratch / "guide.mp4", participant, language)
        (scratch / "cues.csv").write_bytes(csv_text([("task", "time_s"), *cues]).encode())
        (scratch / "guide.json").write_text(json.dumps({"format_version": 1, "language": language}))
    typer.echo(f"Play {out / 'guide.mp4'} aloud. Analyse with --cues {out / 'cues.csv'}.")
