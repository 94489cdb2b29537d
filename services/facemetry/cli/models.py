"""`facemetry evaluate`, `train` and `norms`."""

from dataclasses import fields
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from facemetry.cli.options import Jobs, Out, Synthetic
from facemetry.evaluation.experiment import Experiment


class Grid(StrEnum):
    DEFAULT = "default"
    THESIS = "thesis"


def _option(metavar: str, text: str) -> Any:  # noqa: ANN401
    return typer.Option(metavar=metavar, help=text)


Features = Annotated[
    list[Path],
    typer.Argument(
        metavar="FEATURES...", help="A folder that study wrote, or CSV, Excel or Parquet tables."
    ),
]
Labels = Annotated[
    Path | None, _option("FILE", "The columns participant and fshd; also age, gender.")
]
Ratings = Annotated[
    Path | None, _option("FILE", "The columns participant, rater, task, side, grade.")
]
Target = Annotated[str, _option("NAME", "fshd, grades, one such as show_teeth_left, or a label.")]
Design = Annotated[Grid, typer.Option(help="One sensible model, or the thesis's whole design.")]
Only = Annotated[list[str] | None, _option("LIST", "Narrows the design, as in triangle,2D,svc.")]
Folds = Annotated[int, _option("N", "Of the outer cross-validation.")]
Repeats = Annotated[int, _option("N", "Of the outer cross-validation, each split anew.")]
Permutations = Annotated[int, _option("N", "Reruns with swapped labels, for a p-value.")]
Seed = Annotated[int, _option("N", "For the splits and all else that is random.")]
Collapse = Annotated[bool, typer.Option("--collapse", help="Merge grades 1 and 2.")]
Drop = Annotated[bool, typer.Option("--drop-unmatched", help="Leave out what one table lacks.")]
Scheduler = Annotated[str | None, _option("ADDRESS", "A Dask scheduler to run the folds on.")]


def evaluate(
    features: Features,
    out: Out,
    labels: Labels = None,
    ratings: Ratings = None,
    target: Target = Experiment.target,
    grid: Design = Grid.DEFAULT,
    only: Only = None,
    folds: Folds = Experiment.folds,
    repeats: Repeats = Experiment.repeats,
    permutations: Permutations = 0,
    seed: Seed = 0,
    collapse: Collapse = False,
    drop_unmatched: Drop = False,
    synthetic: Synthetic = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Estimate how well FSHD and the experts' grades can be predicted, without leaks.

    All that is learnt is learnt inside the folds. A second run resumes where the first stopped.

    \b
    Examples:
      facemetry evaluate features.csv --labels labels.csv --target fshd --out evaluation
      facemetry evaluate cohort --labels labels.csv --ratings ratings.csv --out evaluation
    """
    options = dict(locals())
    from facemetry.cli.console import print_evaluation, running
    from facemetry.evaluation import evaluating

    with running() as progress:
        summary = evaluating.evaluate(_experiment(options), out, progress=progress)
    print_evaluation(summary["targets"], summary["skipped"], out / "report.html")


def train(
    features: Features,
    out: Out,
    evaluation: Annotated[
        Path | None, _option("DIR", "A folder of evaluate, whose finished folds are used.")
    ] = None,
    labels: Labels = None,
    ratings: Ratings = None,
    target: Target = Experiment.target,
    grid: Design = Grid.DEFAULT,
    only: Only = None,
    folds: Folds = Experiment.folds,
    repeats: Repeats = Experiment.repeats,
    permutations: Permutations = 0,
    seed: Seed = 0,
    collapse: Collapse = False,
    drop_unmatched: Drop = False,
    synthetic: Synthetic = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Evaluate, then train on everybody, and write a bundle for analyze --model.

    \b
    Example:
      facemetry train cohort --labels labels.csv --ratings ratings.csv --out model
    """
    options = dict(locals())
    from facemetry.cli.console import print_evaluation, running
    from facemetry.evaluation import training

    with running() as progress:
        bundle = training.train(_experiment(options), out, evaluation=evaluation, progress=progress)
    if bundle.card["measuring_version_assumed"]:
        typer.echo(
            "The features have no column measuring_version, and are taken to be of version "
            f"{bundle.measuring_version}."
        )
    print_evaluation(bundle.card["targets"], bundle.card["withheld"], out / "model_card.html")


def norms(
    study: Annotated[Path, typer.Argument(metavar="STUDY", help="A folder that study wrote.")],
    out: Out,
    group: Annotated[str, _option("NAME", "The study's group of healthy controls.")] = "control",
    labels: Annotated[Path | None, _option("FILE", "Take those without fshd, not a group.")] = None,
) -> None:
    """Fit the rules' limits to a site's own controls, as a bundle for analyze --model.

    \b
    Example:
      facemetry norms cohort --group control --out norms
    """
    from facemetry.cli.console import running
    from facemetry.evaluation.norms import fit_norms

    with running():
        bundle = fit_norms(study, out, group=group, labels=labels)
    for own in bundle.norms:
        limits = ", ".join(f"{limit:.1f}" for limit in own.limits_mm)
        typer.echo(f"{own.task.label}: grades 2, 3, 4 from {limits} mm ({own.controls} controls)")
    for reason in bundle.card["withheld"].values():
        typer.echo(f"Built-in limits stay: {reason}")
    typer.echo(f"Card: {typer.format_filename(out / 'model_card.html')}")


def _experiment(options: dict[str, Any]) -> Experiment:
    given = {field.name: options[field.name] for field in fields(Experiment)}
    given |= {"grid": options["grid"].value, "only": options["only"] or ()}
    return Experiment(**given)
