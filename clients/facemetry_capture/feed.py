"""Reading a source in a thread of its own, so that nothing else can cost a frame."""

import threading
import time
from collections import Counter, deque
from contextlib import closing
from typing import Self

import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from scipy.signal import resample_poly

from facemetry.core import cues
from facemetry.core.calibration import Calibration
from facemetry.core.tasks import Task
from facemetry.guidance.sounds import RATE_HZ
from facemetry.sync.tones import find_tones
from facemetry_capture.faults import CaptureError
from facemetry_capture.recorder import Recorder
from facemetry_capture.sources.base import Colour, Depth, Event, Sound, Source
from facemetry_capture.unmirroring import flipped_calibration, flipped_frame

_GONE_S = 3.0
_BEFORE_S, _AFTER_S = 0.6, 2.4
_LATEST_BLOCKS = 4000


class Feed:
    def __init__(self, source: Source) -> None:
        self.source, self.flip = source, bool(source.mirrored)
        self.recorder: Recorder | None = None
        self.colour: Colour | None = None
        self.counts = Counter[type]()
        self.ended = threading.Event()
        self._sounds: deque[Sound] = deque(maxlen=_LATEST_BLOCKS)
        self._seen_s: dict[type, float] = {}
        self.fault: Exception | None = None
        self._thread = threading.Thread(target=self._read, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.ended.set()
        self._thread.join(_GONE_S)

    def calibration(self) -> Calibration | None:
        own = self.source.calibration
        return flipped_calibration(own) if own and self.flip else own

    def wait_for_picture(self, patience_s: float = 20) -> None:
        until_s = time.perf_counter() + patience_s
        while self.colour is None:
            if self.ended.wait(0.02) or time.perf_counter() > until_s:
                raise self.fault or CaptureError("no_camera")

    def check(self) -> None:
        """Raises what has gone wrong with the camera or the disk."""
        if fault := self.fault or (self.recorder and self.recorder.fault):
            raise fault
        if self.is_quiet(Colour):
            raise CaptureError("no_camera")

    def is_quiet(self, kind: type) -> bool:
        return time.perf_counter() - self._seen_s.get(kind, -np.inf) > _GONE_S

    def wait_until(self, due_s: float) -> None:
        while (left_s := due_s - time.perf_counter()) > 0:
            self.check()
            time.sleep(min(left_s, 0.05))

    def heard_s(self, task: Task, played_s: float) -> float:
        """When a tone began in the recorded sound. Raises `CaptureError` where it did not."""
        start_s, samples = played_s - _BEFORE_S, np.zeros(round((_BEFORE_S + _AFTER_S) * RATE_HZ))
        for block in self._sounds.copy():
            if (
                0
                <= (at := round((block.time_s - start_s) * RATE_HZ))
                <= len(samples) - len(block.samples)
            ):
                samples[at : at + len(block.samples)] = block.samples
        if np.abs(samples).max() < 1e-4:
            raise CaptureError("no_microphone")
        heard = resample_poly(samples, cues.SOUND_RATE_HZ, RATE_HZ).astype(np.float32)
        for cue in find_tones(cues.Sound(heard)).cues:
            if cue.task is task:
                return start_s + cue.time_s
        raise CaptureError("no_speaker")

    def _read(self) -> None:
        converter = VideoReformatter()
        try:
            with closing(self.source.events()) as events:
                for event in events:
                    if self.ended.is_set():
                        break
                    if event:
                        self._take(self._as_stored(event, converter))
        except Exception as error:
            self.fault = error
        self.ended.set()

    def _as_stored(self, event: Event, converter: VideoReformatter) -> Event:
        if isinstance(event, Depth):
            return Depth(event.time_s, event.pixels[:, ::-1].copy()) if self.flip else event
        if isinstance(event, Sound):
            # Blocks follow each other without a seam, unless their clock says that some were lost.
            last = self._sounds[-1] if self._sounds else event
            due_s = last.time_s + len(last.samples) / RATE_HZ
            return Sound(due_s, event.samples) if abs(due_s - event.time_s) < 0.008 else event
        frame = flipped_frame(event.frame) if self.flip else event.frame
        if frame.format.name != "yuv420p":
            frame = converter.reformat(
                frame,
                format="yuv420p",
                dst_colorspace=Colorspace.ITU601,
                dst_color_range=ColorRange.MPEG,
            )
        return Colour(event.time_s, frame)

    def _take(self, event: Event) -> None:
        self._seen_s[type(event)] = time.perf_counter()
        self.counts[type(event)] += 1
        if isinstance(event, Colour):
            self.colour = event
        elif isinstance(event, Sound):
            self._sounds.append(event)
        if recorder := self.recorder:
            recorder.add(event)
