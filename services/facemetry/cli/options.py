"""Options that several commands have."""

from pathlib import Path
from typing import Annotated

import typer

Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")]
Turned = Annotated[
    str | None,
    typer.Option(metavar="SIDE", help="Which way the head really turned, when left was asked."),
]
Mirrored = Annotated[
    bool | None,
    typer.Option(
        "--mirrored/--not-mirrored",
        help="Whether the picture shows the patient as a mirror does, like some selfies. "
        "By default it is taken not to.",
    ),
]
Synthetic = Annotated[bool, typer.Option("--synthetic", help="The faces are phantoms, not people.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Cores to use. By default, all.")
]
