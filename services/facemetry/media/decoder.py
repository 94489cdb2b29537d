"""Decoding chosen frames of a video, and as few others as possible."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import dropwhile
from typing import Any

import av
import numpy as np

from facemetry.media.container import open_container
from facemetry.media.frame_index import FrameIndex
from facemetry.media.joins import STREAM_FORMATS, pictures_on_one_clock

_MOST_RUN_UP = 3


class Decoder:
    """It keeps its place between calls, as some files have one key frame only. Not thread-safe."""

    def __init__(self, index: FrameIndex) -> None:
        self._index = index
        self._open()
        # These store no presentation times: FFmpeg's are in decoding order, so frames are counted.
        self._counted = self._container.format.name in ("avi", "asf")
        self._run_up = 0
        """Key frames to start early by: with intra refresh, one takes a while to become whole."""
        self._run_up_that_helped = 0
        self._damaged_keys: set[int] = set()
        self._wanted_pts: set[int] = set()
        self._run: Iterator[tuple[int, av.VideoFrame]] = iter(())
        self._fed_pts = np.inf

    def _open(self) -> None:
        self._container = open_container(self._index.path)
        streams = self._container.streams.video
        self._stream = next(stream for stream in streams if stream.index == self._index.stream)
        self._stream.codec_context.thread_count = 1

    def close(self) -> None:
        self._run = iter(())
        self._container.close()

    def frames(self, numbers: Iterable[int]) -> Iterator[tuple[int, av.VideoFrame]]:
        """In ascending order. Those that cannot be decoded are left out."""
        index, pending = self._index, deque(sorted(set(map(int, numbers))))
        self._wanted_pts = set(index.pts[list(pending)].tolist())
        if pending and index.pts[pending[0]] <= self._fed_pts:
            self._seek(max(index.key_before(pending[0]) - self._run_up, 0))
        while pending:
            key = index.key_before(pending[0])
            if index.key_dts[start := max(key - self._run_up, 0)] > self._fed_pts:
                self._seek(start)
            number, frame = next(self._run, (None, None))
            if number == pending[0]:
                self._run_up_that_helped = self._run_up
            elif (number is None or number > pending[0]) and key not in self._damaged_keys:
                if self._run_up < min(key, _MOST_RUN_UP):
                    self._run_up += 1
                    self._seek(key - self._run_up)
                    continue
                self._run_up = self._run_up_that_helped
                self._damaged_keys.add(key)
            if number is None or frame is None:
                # The file ends or breaks here, but a later key frame may still be whole.
                pending = deque(n for n in pending if index.key_before(n) > key)
                self._fed_pts = -np.inf if pending else np.inf
                continue
            while pending and pending[0] <= number:
                if pending.popleft() == number:
                    yield number, frame

    def _seek(self, key: int) -> None:
        self._fed_pts = int(self._index.key_pts[key])
        self._run = self._decode_from(key)

    def _packets_from(self, key: int) -> Iterator["av.Packet[Any]"]:
        """From a key frame, or from before it."""
        index = self._index
        if not index.joins:
            self._container.seek(int(index.key_dts[key]), stream=self._stream)
        elif self._container.format.name in STREAM_FORMATS:
            # A time may occur in each of the joined clips, so only a byte says where to go.
            position = int(index.key_positions[: key + 1].max(initial=0))
            self._container.seek(position, unsupported_byte_offset=True)
        else:
            self._container.close()
            self._open()
        return pictures_on_one_clock(self._container.demux(self._stream), index.joins)

    def _decode_from(self, key: int) -> Iterator[tuple[int, av.VideoFrame]]:
        index = self._index
        count = int(np.searchsorted(index.pts, index.key_pts[key]))
        with suppress(av.FFmpegError):
            packets, stream = self._packets_from(key), self._stream
            for packet in dropwhile(
                lambda p: p.size and (p.pts is None or p.pts < index.key_pts[key]), packets
            ):
                self._fed_pts = max(self._fed_pts, packet.pts or 0)
                needed = self._counted or self._run_up or packet.pts in self._wanted_pts
                stream.codec_context.skip_frame = "DEFAULT" if needed else "NONREF"
                with suppress(av.InvalidDataError):  # One damaged frame need not end the run.
                    for frame in stream.decode(packet):
                        if not self._counted:
                            count = int(np.searchsorted(index.pts, frame.pts or 0))
                        yield count, frame
                        count += 1
