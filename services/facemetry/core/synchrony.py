"""Several cameras on one clock: what `sync.json` holds."""

from typing import Literal, NamedTuple

from pydantic import Field

from facemetry.core.result import Record
from facemetry.core.tasks import Task


class SyncedCue(Record):
    task: Task
    repetition: int
    relevant: bool
    reference_s: float
    duration_s: float


class SyncedCamera(Record):
    """Its time is `offset_s + (1 + drift_ppm / 1e6) *` the reference's time."""

    name: str
    failure: str | None = None
    """Why it could not be aligned."""
    method: Literal["cues", "spectrum"] | None = None
    offset_s: float | None = None
    drift_ppm: float | None = None
    scatter_ms: float | None = None
    cue_times_s: list[float] = []
    """Of each cue, on this camera's clock."""
    heard: list[bool] = []
    evidence: list[tuple[Task, float, float]] = Field(default=[], exclude=True, repr=False)
    """For the plot: each sign of a tone, with its time on the reference clock and its strength."""


class Synchrony(Record):
    format_version: Literal[1] = 1
    reference: str
    """The cue log's name, or else that of the camera whose clock it is."""
    cues: list[SyncedCue]
    cameras: list[SyncedCamera]


class Clip(NamedTuple):
    camera: str
    task: Task
    repetition: int
    first_frame: int
    frames: int
    start_s: float
    file: str
