"""Checking the equipment on site."""

import secrets
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from facemetry.core.cues import TURN
from facemetry.core.sides import Side
from facemetry.guidance.sounds import sound_of
from facemetry_capture.faults import CaptureError
from facemetry_capture.feed import Feed
from facemetry_capture.folders import Folder
from facemetry_capture.recorder import Recorder
from facemetry_capture.session import ROOM_BYTES, sound_fault
from facemetry_capture.sources.base import Colour, Depth, Source
from facemetry_capture.texts import say
from facemetry_capture.watcher import Watcher

_TRIAL_S, _LEAST_RATE_HZ = 4.0, 27
Finding = tuple[bool, str]


def examine(source: Source, home: Path, tell: Callable[[str], None]) -> Iterator[Finding]:
    free = shutil.disk_usage(home).free
    yield free >= ROOM_BYTES, f"Disk: {free / 1e9:.0f} GB free; {ROOM_BYTES / 1e9:.0f} are needed."
    with (
        Feed(source) as feed,
        Watcher(feed) as watcher,
        tempfile.TemporaryDirectory(dir=home) as scratch,
    ):
        feed.wait_for_picture()
        fault = sound_fault(feed)
        yield not fault, f"Sound: {fault or 'the tone was heard.'}"
        advice = " ".join(say(name, "en") for name in watcher.advice or ["good"])
        yield not watcher.advice, f"Picture: {advice}"
        tell("Turn your head to your own left now, and back.")
        with suppress(CaptureError):
            source.play(sound_of(TURN))
        # With a key that nobody keeps, the trial leaves no face on the disk.
        feed.recorder = recorder = Recorder(
            Folder(Path(scratch), secrets.token_bytes(32)), source.name, feed.calibration
        )
        start_s, before = time.perf_counter(), feed.counts.copy()
        try:
            feed.wait_until(start_s + _TRIAL_S)
        finally:
            feed.recorder, counts = None, feed.counts - before
            recorder.close(finished=True)
        for kind in (Colour, Depth) if source.calibration else (Colour,):
            rate_hz = counts[kind] / _TRIAL_S
            more = (
                "" if rate_hz >= _LEAST_RATE_HZ else " Add light, and use a USB 3 port of its own."
            )
            yield not more, f"{kind.__name__}: {rate_hz:.0f} frames a second.{more}"
        yield not recorder.dropped, f"Recording: {recorder.dropped} frames lost."
        seen = watcher.turn(start_s)
        said = {
            Side.LEFT: "the turn was seen to the left.",
            Side.RIGHT: "the turn was seen to the right. Is the picture mirrored?",
            None: "no turn was seen.",
        }
        yield seen is Side.LEFT, f"Sides: {said[seen]}"
