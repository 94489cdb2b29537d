"""Sound for a camera that has none of its own."""

from collections.abc import Generator
from contextlib import closing

from facemetry.guidance.sounds import RATE_HZ
from facemetry_capture import audio
from facemetry_capture.sources.base import DeviceClock, Event, Sound


def with_microphone(
    pictures: Generator[Event | None, None, None],
) -> Generator[Event | None, None, None]:
    clock, count = DeviceClock(), 0
    with closing(pictures):
        first = next(pictures)  # An absent camera is the fault to name first.
        with audio.microphone() as blocks:
            yield first
            for event in pictures:
                yield event
                while not blocks.empty():
                    arrived_s, samples = blocks.get()
                    count += len(samples)
                    yield Sound(clock(count / RATE_HZ, arrived_s) - len(samples) / RATE_HZ, samples)
