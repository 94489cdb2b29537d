"""`train`: the evaluated procedure, run once on everybody, as a bundle with its card."""

import shutil
from datetime import date
from importlib.metadata import version
from pathlib import Path

import numpy as np

from facemetry.core.errors import InputError
from facemetry.core.measuring import require_current
from facemetry.core.progress import Progress
from facemetry.evaluation.assessment import Assessment
from facemetry.evaluation.cohort import Cohort, assemble
from facemetry.evaluation.evaluating import EVALUATION_FILES, cross_validate, write_evaluation
from facemetry.evaluation.experiment import Experiment, Place
from facemetry.evaluation.feature_table import ANALYSE_AGAIN
from facemetry.evaluation.trials import Outcome, Trial
from facemetry.learning.bundle import BUNDLE_FILE, Bundle, Input, Model
from facemetry.learning.predictors import standardised
from facemetry.reporting.evaluation import card_html
from facemetry.reporting.replacing import Outputs
from facemetry.stats.estimates import Figures

BUNDLE_FILES = Outputs(("model_card.html", BUNDLE_FILE))
_NAMES_RATERS = ("raters", "comparisons")


def train(
    experiment: Experiment,
    out: Place,
    *,
    evaluation: Place | None = None,
    progress: Progress | None = None,
) -> Bundle:
    """Write `bundle.json` and `model_card.html` to `out`. They name no participant or rater.

    The card's figures are cross-validated. `evaluation` is a folder of `evaluate`: its finished
    folds are used, and its report is written anew.
    """
    inputs = [*experiment.feature_paths, *experiment.label_paths]
    BUNDLE_FILES.check(Path(out), inputs)
    if evaluation:
        EVALUATION_FILES.check(Path(evaluation), inputs)
    store = Path(evaluation, "folds") if evaluation else Path(out, ".unfinished-folds")
    final = Trial(experiment.seed, experiment.folds, 0, None)
    cohort = assemble(experiment)
    if (measured_by := cohort.features.measuring_version) is not None:
        require_current(measured_by, "The table of features", ANALYSE_AGAIN)
    found = cross_validate(cohort, experiment, store, [final], progress)
    if evaluation:
        write_evaluation(found, Path(evaluation))
    models, withheld = [], dict(found.cohort.skipped)
    for own in found.assessments:
        name, outcome = own.problem.name, found.outcomes[own.problem.name, final]
        if (
            _beats_chance(found.summary["targets"][name])
            and outcome.fitted
            and outcome.fitted.slope
        ):
            models.append(_model(found.cohort, own, outcome))
        else:
            withheld[name] = f"{name} was not shown to be predicted better than by chance."
    if models:
        bundle = Bundle(
            software_version=version("facemetry"),
            synthetic=found.cohort.synthetic,
            collapsed=experiment.collapse,
            models=models,
            card=_card(found.summary, withheld),
        )
        write_bundle(bundle, Path(out))
    if not evaluation:
        shutil.rmtree(store)
    if not models:
        raise InputError(f"No bundle was written: {next(iter(withheld.values()))}")
    return bundle


def write_bundle(bundle: Bundle, out: Path) -> None:
    files = {"model_card.html": card_html(bundle), BUNDLE_FILE: bundle.model_dump_json() + "\n"}
    BUNDLE_FILES.write(out, files)


def _beats_chance(figures: Figures) -> bool:
    name, chance = ("alpha", 0) if figures["graded"] else ("auc", 0.5)
    interval = figures[f"{name}_interval"]
    return bool(interval and interval[0] > chance)


def _model(cohort: Cohort, assessment: Assessment, outcome: Outcome) -> Model:
    fitted, problem = outcome.fitted, assessment.problem
    assert fitted
    values = cohort.features.values[:, outcome.selected][problem.rows]
    deviations = standardised(values, np.array(fitted.mean), np.array(fitted.scale))
    described = zip(outcome.selected, fitted.mean, fitted.scale, values.T, strict=True)
    task, side = assessment.target.place
    return Model(
        target=problem.name,
        task=task,
        side=side,
        classes=np.unique(problem.y).tolist(),
        configuration=outcome.configuration,
        inputs=[
            Input(
                name=cohort.features.names[column],
                mean=mean,
                scale=scale,
                least=np.nanmin(own),
                most=np.nanmax(own),
                may_be_missing=bool(np.isnan(own).any()),
            )
            for column, mean, scale, own in described
        ],
        farthest=np.sqrt((deviations**2).mean(1)).max(),
        predictor=fitted.predictor,
        slope=fitted.slope,
        thresholds=fitted.thresholds,
    )


def _card(summary: Figures, withheld: dict[str, str]) -> Figures:
    targets = {
        name: {key: value for key, value in figures.items() if key not in _NAMES_RATERS}
        for name, figures in summary["targets"].items()
    }
    kept = {key: summary[key] for key in ("features", "protocol")}
    kept["measuring_version_assumed"] = summary["measuring_version"] is None
    return {"made_on": date.today().isoformat(), **kept, "targets": targets, "withheld": withheld}
