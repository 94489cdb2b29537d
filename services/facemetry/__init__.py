"""Millimetres and a weakness grade for each facial task and side, from a recording."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from facemetry.core.errors import InputError
    from facemetry.core.result import Result
    from facemetry.core.sides import Side
    from facemetry.core.tasks import Task
    from facemetry.pipeline.analysis import analyze
    from facemetry.reporting.folder import save

__all__ = ["InputError", "Result", "Side", "Task", "analyze", "save"]

# Loaded on first use, so that `facemetry --help` does not wait for the numerical libraries.
_HOMES = {
    "InputError": "core.errors",
    "Result": "core.result",
    "Side": "core.sides",
    "Task": "core.tasks",
    "analyze": "pipeline.analysis",
    "save": "reporting.folder",
}


def __getattr__(name: str) -> Any:  # noqa: ANN401
    if name not in _HOMES:
        raise AttributeError(f"module 'facemetry' has no attribute {name!r}")
    return getattr(import_module(f"facemetry.{_HOMES[name]}"), name)
