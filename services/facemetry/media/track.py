"""One stream of frames in a video file."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from facemetry.core.arrays import Floats
from facemetry.core.errors import InputError
from facemetry.media import limits
from facemetry.media.container import open_container
from facemetry.media.decoder import Decoder
from facemetry.media.frame_index import FrameIndex
from facemetry.media.joins import STREAM_FORMATS

_CUT_OFF_TOLERANCE_S = 1.0


class Track:
    """Time 0 is the first frame. Threads may read at once; `close` frees their decoders."""

    def __init__(self, path: Path, title: str) -> None:
        """Of several streams, the one with this title is taken."""
        self.path = path
        with open_container(path) as container:
            stream = titled(container, title) or container.streams.best("video")
            if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
                raise InputError(f"{path.name} holds no video that can be decoded.")
            limits.check_size(path.name, stream.width, stream.height, limits.MAX_VIDEO_PIXELS)
            # A stream's length is guessed from its last timestamp, which a join makes meaningless.
            states_length = container.format.name not in STREAM_FORMATS
            if states_length:
                limits.check_duration(path.name, (container.duration or 0) / av.time_base)
            self.index = index = FrameIndex.read(path, container, stream)
            promised_s = _promised_duration_s(container, stream) if states_length else 0
            self.pixel_aspect = float(stream.sample_aspect_ratio or 1)
        with closing(Decoder(index)) as decoder:
            _, first = next(decoder.frames(index.key_frames[:10]), (0, None))
        if first is None:
            raise InputError(f"{path.name} is cut off or damaged: no picture can be decoded.")
        self.first_frame = first
        self.stored_size = (first.width, first.height)
        self.start_s = float(index.pts[0] * index.tick_s)
        """The first frame's time on the container's clock."""
        self.times_s: Floats = index.pts * index.tick_s - self.start_s
        last_gap_s = float(np.diff(self.times_s).max(initial=0))
        missing_s = promised_s - max(self.start_s, 0) - self.duration_s - last_gap_s
        self.missing_s = missing_s if missing_s > _CUT_OFF_TOLERANCE_S else 0.0
        """How much sooner the frames end than the file's header says."""
        self._decoders: dict[int, Decoder] = {}

    def close(self) -> None:
        while self._decoders:
            self._decoders.popitem()[1].close()

    @property
    def duration_s(self) -> float:
        return float(self.times_s[-1])

    @property
    def frame_rate_hz(self) -> float | None:
        return (len(self.times_s) - 1) / self.duration_s if self.duration_s else None

    def frames(self, numbers: Iterable[int]) -> Iterator[tuple[int, av.VideoFrame]]:
        """In ascending order. Those that cannot be decoded are left out."""
        thread = threading.get_ident()
        if thread not in self._decoders:
            self._decoders[thread] = Decoder(self.index)
        return self._decoders[thread].frames(numbers)


def titled(container: InputContainer, title: str) -> av.VideoStream | None:
    return next((s for s in container.streams.video if s.metadata.get("title") == title), None)


def _promised_duration_s(container: InputContainer, stream: av.VideoStream) -> float:
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (container.duration or 0) / av.time_base
