"""A recording's sound, and the cues that ask for tasks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facemetry.core.tasks import Task

SOUND_RATE_HZ = 8000
TURN = "turn_left"
"""In a cue log, the request to turn the head, which shows which side is which."""


@dataclass(frozen=True)
class Sound:
    """Mono samples, as a rule at SOUND_RATE_HZ. Sample 0 is at the first picture of the video."""

    samples: NDArray[np.float32]


@dataclass(frozen=True)
class Cue:
    """The request for one repetition of a task, in seconds from the first picture."""

    task: Task
    time_s: float
    relevant: bool = True
    """False where the cue log says to leave this repetition out."""


@dataclass(frozen=True)
class LoggedCue:
    cue: Cue
    """On the log's own clock."""
    offset_s: float = 0.0
    """A correction of this cue alone, which applies after the alignment."""
