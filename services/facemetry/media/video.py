"""A video's pictures, by the time at which they are presented."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.sidedata.sidedata import Type as SideData
from av.video.reformatter import ColorRange

from facemetry.core.arrays import Floats, Indices
from facemetry.core.errors import InputError
from facemetry.core.movement import Span
from facemetry.core.pictures import Picture
from facemetry.media import limits
from facemetry.media.colour import yuv_to_rgb
from facemetry.media.container import open_container
from facemetry.media.decoder import Decoder
from facemetry.media.frame_index import FrameIndex
from facemetry.media.orientation import orient

_PLANAR_BITS = {
    f"{family}{layout}p{depth}": bits
    for layout in (420, 422, 444)
    for family, depth, bits in (("yuv", "", 8), ("yuvj", "", 8), ("yuv", "10le", 10))
}
_CUT_OFF_TOLERANCE_S = 1.0


class Video:
    """Time 0 is the first picture. Threads may read at once; `close` frees their decoders."""

    def __init__(self, path: Path, mirrored: bool | None = None) -> None:
        self.path = path
        with open_container(path) as container:
            stream = container.streams.best("video")
            if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
                raise InputError(f"{path.name} holds no video that can be decoded.")
            limits.check_size(path.name, stream.width, stream.height, limits.MAX_VIDEO_PIXELS)
            limits.check_duration(path.name, (container.duration or 0) / av.time_base)
            self._index = index = FrameIndex.read(path, container, stream)
            promised_s = _promised_duration_s(container, stream)
            aspect = float(stream.sample_aspect_ratio or 1)
        with closing(Decoder(index)) as decoder:
            _, first = next(decoder.frames(index.key_frames[:10]), (0, None))
        if first is None:
            raise InputError(f"{path.name} is cut off or damaged: no picture can be decoded.")
        self.start_s = float(index.pts[0] * index.tick_s)
        """The first picture's time on the container's clock."""
        self.times_s: Floats = index.pts * index.tick_s - self.start_s
        last_gap_s = float(np.diff(self.times_s).max(initial=0))
        missing_s = promised_s - max(self.start_s, 0) - self.duration_s - last_gap_s
        self.missing_s = missing_s if missing_s > _CUT_OFF_TOLERANCE_S else 0.0
        """How much sooner the pictures end than the file's header says."""
        self._stored_size = (first.width, first.height)
        display = _display_matrix(first) @ np.diag([aspect, 1.0])
        self._image_to_stored, self.size = orient(path.name, self._stored_size, display, mirrored)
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

    def frames_between(self, start_s: float, end_s: float, max_rate_hz: float) -> Indices:
        """The frames in a span, thinned on a fixed grid to about `max_rate_hz`."""
        first, last = np.searchsorted(self.times_s, [start_s, end_s])
        # The offset keeps frames at exactly this rate away from the edges of the grid's cells.
        cells = np.floor(self.times_s[first:last] * max_rate_hz + 0.25)
        # A cell's largest frame is its sharpest, and most often one that must be decoded anyway.
        order = np.lexsort((-self._index.size_bytes[first:last], cells))
        return first + order[np.unique(cells[order], return_index=True)[1]]

    def quick_frames(self, near_s: Floats) -> Indices:
        """Frames near some times: key frames, which decode alone, where there are enough."""
        wanted = np.searchsorted(self.times_s, near_s).clip(max=len(self.times_s) - 1)
        keys = self._index.key_frames
        midpoints_s = (self.times_s[keys[1:]] + self.times_s[keys[:-1]]) / 2
        nearest = keys[np.searchsorted(midpoints_s, near_s)]
        return np.unique(nearest if len(set(nearest)) > 0.7 * len(near_s) else wanted)

    def key_frame_before(self, time_s: float) -> float:
        keys_s = self.times_s[self._index.key_frames]
        return float(keys_s[keys_s <= time_s].max(initial=-np.inf))

    def parts(self, about_s: float) -> list[Span]:
        """The whole video in spans that begin at key frames, so that each decodes alone."""
        keys_s = self.times_s[self._index.key_frames]
        starts_s = keys_s[np.unique(keys_s // about_s, return_index=True)[1]].tolist()
        return list(zip(starts_s, [*starts_s[1:], np.inf], strict=True))

    def pictures(self, frames: Iterable[int]) -> Iterator[tuple[int, Picture]]:
        """The given frames, in ascending order. Those that cannot be decoded are left out."""
        thread = threading.get_ident()
        if thread not in self._decoders:
            self._decoders[thread] = Decoder(self._index)
        for number, frame in self._decoders[thread].frames(frames):
            yield number, self._picture(frame)

    def _picture(self, frame: av.VideoFrame) -> Picture:
        if (frame.width, frame.height) != self._stored_size:
            frame = frame.reformat(*self._stored_size)
        bits = _PLANAR_BITS.get(frame.format.name)
        if bits is None:
            return Picture((frame.to_ndarray(format="rgb24"),), self._image_to_stored, self.size)
        sample = np.dtype(np.uint8 if bits == 8 else np.uint16)
        planes = tuple(
            np.ndarray(
                (p.height, p.width), sample, memoryview(p), strides=(p.line_size, sample.itemsize)
            )
            for p in frame.planes
        )
        full_range = frame.color_range == ColorRange.JPEG
        to_rgb = yuv_to_rgb(bits, frame.colorspace, full_range, frame.color_trc)
        return Picture(planes, self._image_to_stored, self.size, to_rgb)


def _promised_duration_s(container: InputContainer, stream: av.VideoStream) -> float:
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (container.duration or 0) / av.time_base


def _display_matrix(frame: av.VideoFrame) -> Floats:
    """Read whole, because `frame.rotation` hides a reflection."""
    data = frame.side_data.get(SideData.DISPLAYMATRIX)
    if data is None:
        return np.eye(2)
    linear = np.frombuffer(bytes(data), np.int32).reshape(3, 3)[:2, :2].T.astype(float)
    lengths = np.linalg.norm(linear, axis=0)
    return linear / lengths if lengths.all() else np.eye(2)
