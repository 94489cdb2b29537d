"""Millimetres and a weakness grade for each facial task and side, from a recording."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from facemetry.core.errors import InputError
    from facemetry.core.feature_labels import FeatureLabel, select_labels
    from facemetry.core.result import Result
    from facemetry.core.sides import Side
    from facemetry.core.tasks import Task
    from facemetry.evaluation.action_training import train_actions
    from facemetry.evaluation.evaluating import evaluate
    from facemetry.evaluation.experiment import Experiment
    from facemetry.evaluation.norms import fit_norms
    from facemetry.evaluation.raters import agreement
    from facemetry.evaluation.retest import reliability
    from facemetry.evaluation.training import train
    from facemetry.features.matrix import feature_labels, feature_vector
    from facemetry.pipeline.affect import affect
    from facemetry.pipeline.analysis import analyze
    from facemetry.pipeline.coding import code_actions
    from facemetry.reporting.actions import save_actions
    from facemetry.reporting.folder import save
    from facemetry.study.affect import run_affect_study
    from facemetry.study.running import run_study

__all__ = [
    "Experiment",
    "FeatureLabel",
    "InputError",
    "Result",
    "Side",
    "Task",
    "affect",
    "agreement",
    "analyze",
    "code_actions",
    "evaluate",
    "feature_labels",
    "feature_vector",
    "fit_norms",
    "reliability",
    "run_affect_study",
    "run_study",
    "save",
    "save_actions",
    "select_labels",
    "train",
    "train_actions",
]

# Loaded on first use, so that `facemetry --help` does not wait for the numerical libraries.
_HOMES = {
    "InputError": "core.errors",
    "Result": "core.result",
    "Side": "core.sides",
    "Task": "core.tasks",
    "analyze": "pipeline.analysis",
    "FeatureLabel": "core.feature_labels",
    "select_labels": "core.feature_labels",
    "feature_labels": "features.matrix",
    "feature_vector": "features.matrix",
    "run_study": "study.running",
    "Experiment": "evaluation.experiment",
    "evaluate": "evaluation.evaluating",
    "train": "evaluation.training",
    "fit_norms": "evaluation.norms",
    "agreement": "evaluation.raters",
    "reliability": "evaluation.retest",
    "code_actions": "pipeline.coding",
    "save_actions": "reporting.actions",
    "affect": "pipeline.affect",
    "train_actions": "evaluation.action_training",
    "run_affect_study": "study.affect",
    "save": "reporting.folder",
}


def __getattr__(name: str) -> Any:  # noqa: ANN401
    if name not in _HOMES:
        raise AttributeError(f"module 'facemetry' has no attribute {name!r}")
    return getattr(import_module(f"facemetry.{_HOMES[name]}"), name)
