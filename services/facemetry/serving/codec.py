"""The pipeline's records as bytes: JSON beside plain arrays. Reading them runs no code."""

import io
import json
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

import numpy as np
from pydantic import BaseModel

from facemetry.core import (
    action_units,
    cues,
    depth,
    faces,
    frontal,
    geometry,
    head,
    movement,
    pictures,
    result,
)
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.pipeline import attempts, stages, subject
from facemetry.segmentation import activity
from facemetry.tracking import tracker

_MODULES = (
    action_units, cues, depth, faces, frontal, geometry, head, movement, pictures, result,
    attempts, stages, subject, activity, tracker,
)  # fmt: skip
_KINDS: dict[str, Any] = {
    kind.__name__: kind
    for module in _MODULES
    for kind in vars(module).values()
    if isinstance(kind, type) and (is_dataclass(kind) or issubclass(kind, result.Record))
}
_ENUMS: dict[str, Any] = {"Task": Task, "Side": Side}


def encode(record: object) -> bytes:
    arrays: list[np.ndarray] = []

    def plain(value: Any) -> object:  # noqa: ANN401
        if isinstance(value, Enum):
            return [type(value).__name__, value.value]
        if isinstance(value, np.generic):  # Its precision decides that of later sums.
            return ["scalar", value.dtype.str, value.item()]
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, np.ndarray | bytes):
            arrays.append(np.frombuffer(value, np.uint8) if isinstance(value, bytes) else value)
            return ["bytes" if isinstance(value, bytes) else "array", len(arrays) - 1]
        if isinstance(value, list | tuple):
            return [type(value).__name__, *map(plain, value)]
        if isinstance(value, dict):
            return ["dict", *map(plain, value.items())]
        names = (
            type(value).model_fields
            if isinstance(value, BaseModel)
            else [f.name for f in fields(value)]
        )
        return [type(value).__name__, {name: plain(getattr(value, name)) for name in names}]

    stream = io.BytesIO()
    stream.write(json.dumps([plain(record), len(arrays)]).encode() + b"\n")
    for array in arrays:
        np.lib.format.write_array(stream, array, allow_pickle=False)
    return stream.getvalue()


def decode(content: bytes) -> Any:  # noqa: ANN401
    stream = io.BytesIO(content)
    tree, count = json.loads(stream.readline())
    arrays = [np.lib.format.read_array(stream, allow_pickle=False) for _ in range(count)]

    def built(value: Any) -> Any:  # noqa: ANN401
        if not isinstance(value, list):
            return value
        kind, *parts = value
        if kind in ("list", "tuple", "dict"):
            return {"list": list, "tuple": tuple, "dict": dict}[kind](map(built, parts))
        if kind in ("array", "bytes"):
            return arrays[parts[0]] if kind == "array" else arrays[parts[0]].tobytes()
        if kind == "scalar":
            return np.dtype(parts[0]).type(parts[1])
        if kind in _ENUMS:
            return _ENUMS[kind](parts[0])
        return _KINDS[kind](**{name: built(own) for name, own in parts[0].items()})

    return built(tree)
