"""`facemetry study`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from facemetry.cli.options import Jobs


class Protocol(StrEnum):
    TASKS = "tasks"
    AFFECT = "affect"


def study(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="The recordings, at any depth.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the cohort's results.")],
    participants: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A CSV table with a row for each visit. By default, FOLDER/participants.csv.",
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only list the matches and what is missing.")
    ] = False,
    accept_matches: Annotated[
        bool,
        typer.Option(
            "--accept-matches",
            help="Also use the guesses that an earlier run wrote to matches.csv.",
        ),
    ] = False,
    clips: Annotated[bool, typer.Option(help="Cut each camera's video into repetitions.")] = True,
    jobs: Jobs = None,
    protocol: Annotated[
        Protocol, typer.Option(help="The seven tasks, or emotions after Hamm et al. 2011.")
    ] = Protocol.TASKS,
    model: Annotated[
        Path | None,
        typer.Option(metavar="BUNDLE", help="For the affect protocol: from facs-train."),
    ] = None,
) -> None:
    """Analyse a cohort, and write its measures, grades, features and quality overview.

    It carries on past a bad recording, and a second run resumes where the first stopped.

    \b
    Examples:
      facemetry study recordings --participants visits.csv --out cohort --dry-run
      facemetry study recordings --participants visits.csv --out cohort --accept-matches
      facemetry study recordings --participants sessions.csv --protocol affect --out affect
    """
    if (dry_run or accept_matches) if protocol is Protocol.AFFECT else model:
        raise typer.BadParameter("--model is for the affect protocol, and matching for the tasks.")
    if protocol is Protocol.AFFECT:
        _affect_study(folder, participants, out, model, jobs)
        return
    from facemetry.cli.console import running
    from facemetry.study.running import run_study

    with running() as progress:
        overview = run_study(
            folder,
            out,
            participants=participants,
            dry_run=dry_run,
            accept_matches=accept_matches,
            clips=clips,
            jobs=jobs,
            progress=progress,
        )
    if not dry_run:
        typer.echo(f"Examinations analysed: {len(overview.examinations)}")
    typer.echo(f"Missing or unusable, as listed in missing.csv: {len(overview.problems)}")
    typer.echo(
        f"See {typer.format_filename(out / ('matches.csv' if dry_run else 'overview.html'))}"
    )


def _affect_study(
    folder: Path, table: Path | None, out: Path, model: Path | None, jobs: int | None
) -> None:
    from facemetry.cli.console import running
    from facemetry.study.affect import run_affect_study

    if folder.is_file():
        folder, table = folder.parent, folder
    with running() as progress:
        table = table or folder / "participants.csv"
        found = run_affect_study(
            table, out, folder=folder, model=model, jobs=jobs, progress=progress
        )
    typer.echo(f"Missing or unusable, as listed in missing.csv: {len(found['problems'])}")
    typer.echo(f"See {typer.format_filename(out / 'overview.html')}")


def synthetic_cohort(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    participants: Annotated[int, typer.Option(min=1, max=999, metavar="N")] = 87,
    retests: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many of them come a second time.")
    ] = 0,
    seed: Annotated[int, typer.Option(min=0, metavar="N")] = 0,
) -> None:
    """Draw a synthetic cohort with diagnoses and three simulated raters, to try models on.

    \b
    Example:
      facemetry synthetic-cohort --out synthetic
      facemetry study synthetic/recordings --out cohort
    """
    from facemetry.cli.console import running
    from facemetry.study.synthetic import write_synthetic_cohort

    with running() as progress:
        write_synthetic_cohort(out, participants, retests, seed, progress)
    typer.echo(f"Next: facemetry study {typer.format_filename(out / 'recordings')} --out cohort")
