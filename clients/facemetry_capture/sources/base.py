"""The one interface of a camera."""

import time
from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass

import av
import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.calibration import Calibration
from facemetry_capture import audio

_JUMP_S = 1.0


@dataclass(frozen=True)
class Colour:
    time_s: float
    frame: av.VideoFrame


@dataclass(frozen=True)
class Depth:
    time_s: float
    pixels: np.ndarray
    """16-bit."""


@dataclass(frozen=True)
class Sound:
    time_s: float
    """Of its first sample."""
    samples: Floats
    """Mono, at the rate of `guidance.sounds`."""


Event = Colour | Depth | Sound


class Source(ABC):
    name: str
    mirrored: bool | None = None
    """Whether its pictures are mirror images. None where only a turn of the head can tell."""
    calibration: Calibration | None = None
    """Of the pictures as it gives them. It is there before the first `Depth`."""

    @abstractmethod
    def events(self) -> Generator[Event | None, None, None]:
        """Opens the device, until it is closed. It yields None while it waits."""

    def play(self, samples: Floats) -> None:
        """Returns at once."""
        audio.play(samples)


class DeviceClock:
    """Sets a device's timestamps on our clock, by the quickest delivery so far."""

    def __init__(self) -> None:
        self._offset_s = np.inf

    def __call__(self, device_s: float, arrived_s: float | None = None) -> float:
        offset_s = (arrived_s or time.perf_counter()) - device_s
        # Kinect Studio's clock jumps back when a playback begins anew.
        if not 0 <= offset_s - self._offset_s < _JUMP_S:
            self._offset_s = offset_s
        return device_s + self._offset_s


def pace(due_s: float) -> float:
    time.sleep(max(0, due_s - time.perf_counter()))
    return due_s
