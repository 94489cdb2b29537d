"""The system's default speaker and microphone."""

import queue
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from facemetry.core.arrays import Floats
from facemetry.guidance.sounds import RATE_HZ
from facemetry_capture.faults import CaptureError


@contextmanager
def _port_audio(fault: str) -> Iterator[Any]:
    try:
        import sounddevice
    except OSError as error:
        raise CaptureError(fault, error) from error
    try:
        yield sounddevice
    except sounddevice.PortAudioError as error:
        raise CaptureError(fault, error) from error


def play(samples: Floats) -> None:
    with _port_audio("no_speaker") as library:
        library.play(samples, RATE_HZ)


@contextmanager
def microphone() -> Iterator["queue.SimpleQueue[tuple[float, Floats]]"]:
    """Its blocks of samples, each with the time at which it arrived."""
    blocks: queue.SimpleQueue[tuple[float, Floats]] = queue.SimpleQueue()

    def take(block: Floats, *_: object) -> None:
        blocks.put((time.perf_counter(), block[:, 0].copy()))

    with (
        _port_audio("no_microphone") as library,
        library.InputStream(samplerate=RATE_HZ, channels=1, dtype="float32", callback=take),
    ):
        yield blocks
