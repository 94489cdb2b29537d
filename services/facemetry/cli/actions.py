"""`facemetry facs`, `facs-train` and `affect`."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from facemetry.cli.options import Mirrored, Out, Synthetic


def facs(
    recording: Annotated[
        Path, typer.Argument(metavar="VIDEO", help="A video of a face, or a photo.")
    ],
    out: Out,
    neutral: Annotated[
        str | None,
        typer.Option(
            metavar="WHERE",
            help="The neutral face: a time in seconds, a span such as 2-4.5, or a photo or video. "
            "By default it is found.",
        ),
    ] = None,
    mirrored: Mirrored = None,
    model: Annotated[
        Path | None, typer.Option(metavar="BUNDLE", help="From facs-train, in place of the rules.")
    ] = None,
    video: Annotated[bool, typer.Option("--video", help="Also write an annotated clip.")] = False,
    synthetic: Synthetic = False,
) -> None:
    """Find 15 facial action units in each frame, for the whole face and for each side.

    \b
    Examples:
      facemetry facs interview.mp4 --out units --video
      facemetry facs smile.jpg --neutral rest.jpg --out units
    """
    from facemetry.cli.console import running
    from facemetry.core.errors import InputError
    from facemetry.pipeline.annotation import write_annotated
    from facemetry.pipeline.coding import code_actions
    from facemetry.pipeline.footage import Footage
    from facemetry.reporting.actions import CODING_FILES, save_actions

    with running() as progress:
        CODING_FILES.check(out, [recording, Path(neutral) if neutral else None])
        if video and Footage(recording).is_photo:
            raise InputError("--video needs a video, and this is a photo.")
        coding = code_actions(
            recording,
            neutral=neutral,
            mirrored=mirrored,
            model=model,
            synthetic=synthetic,
            progress=progress,
        )
        clip = partial(write_annotated, coding, recording, progress=progress) if video else None
        report = save_actions(coding, out, clip)
    units = dict.fromkeys(event.unit for event in coding.profiles.events())
    typer.echo(
        f"Read {coding.profiles.seen.mean():.0%} of the frames. Neutral face: {coding.neutral}."
    )
    typer.echo(f"Units: {', '.join(units) or 'none'}")
    for warning in coding.warnings:
        typer.echo(warning)
    typer.echo(f"Report: {typer.format_filename(report)}")


def facs_train(
    coded: Annotated[
        Path,
        typer.Argument(
            metavar="CODED", help="A table of coded frames, or DISFA's or CK+'s folder."
        ),
    ],
    out: Out,
    synthetic: Synthetic = False,
) -> None:
    """Train a classifier for each action unit, and test it on each participant in turn.

    \b
    Example:
      facemetry facs-train coded.csv --out lab-units
    """
    from facemetry.cli.console import running
    from facemetry.evaluation.action_training import train_actions

    with running() as progress:
        card = train_actions(coded, out, synthetic=synthetic, progress=progress).card
    typer.echo("Unit   Agreement    F1  Kappa")
    for unit, own in card["units"].items():
        typer.echo(
            f"{unit:6} {own['agreement']:9.3f} {own['f1'] or 0:5.2f} {own['kappa'] or 0:6.2f}"
        )
    if card["withheld"]:
        typer.echo(
            f"Coded in too few participants, so still by rule: {', '.join(card['withheld'])}"
        )
    typer.echo(f"Mean F1 on unseen participants: {card['mean_f1']:.2f}")
    typer.echo(f"Card: {typer.format_filename(out / 'model_card.html')}")


def affect(
    table: Annotated[
        Path,
        typer.Argument(
            metavar="AUS", help="The aus.csv of facs, or OpenFace's or py-feat's table."
        ),
    ],
    emotion: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The intended one: happiness, sadness, anger, fear or disgust."
        ),
    ] = None,
    allow_missing: Annotated[
        bool, typer.Option("--allow-missing", help="Go on without units that the table lacks.")
    ] = False,
) -> None:
    """Print flatness, inappropriateness and the units' frequencies, as JSON.

    \b
    Example:
      facemetry affect units/aus.csv --emotion happiness
    """
    from facemetry.cli.console import running
    from facemetry.pipeline import affect as measures

    with running():
        found = measures.affect(table, emotion, allow_missing=allow_missing)
    typer.echo(json.dumps(found, indent=1))
