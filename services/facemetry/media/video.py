"""A colour video's pictures, by the time at which they are presented."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

import av
import numpy as np
from av.sidedata.sidedata import Type as SideData
from av.video.reformatter import ColorRange

from facemetry.core.arrays import Floats, Indices
from facemetry.core.geometry import pixel_scaling
from facemetry.core.movement import Span
from facemetry.core.pictures import Picture
from facemetry.media.colour import yuv_to_rgb
from facemetry.media.orientation import orient
from facemetry.media.track import Track

VIDEO_SUFFIXES = (
    ".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".ts", ".mpg", ".wmv", ".mxf",
    ".mpeg", ".asf", ".flv", ".ogv", ".dv",
)  # fmt: skip
_LONGEST_STEP_S = 0.4
_PLANAR_BITS = {
    f"{family}{layout}p{depth}": bits
    for layout in (420, 422, 444)
    for family, depth, bits in (("yuv", "", 8), ("yuvj", "", 8), ("yuv", "10le", 10))
}


class Video(Track):
    def __init__(self, path: Path, mirrored: bool | None = None) -> None:
        super().__init__(path, "COLOR")
        self._mirrored = mirrored
        self._display = display_matrix(self.first_frame) @ np.diag([self.pixel_aspect, 1.0])
        self.image_to_stored, self.size = self._orient(self.stored_size)
        """Of the first frame. A phone that is turned gives later ones another shape."""

    @cached_property
    def longest_step_s(self) -> float:
        """Between two frames. In a longer step than this, frames are missing."""
        usual_s = np.median(np.diff(self.times_s)) if self.duration_s else 0
        return max(_LONGEST_STEP_S, 2.5 * float(usual_s))

    def frames_between(self, start_s: float, end_s: float, max_rate_hz: float) -> Indices:
        """The frames in a span, thinned on a fixed grid to about `max_rate_hz`."""
        first, last = np.searchsorted(self.times_s, [start_s, end_s])
        # The offset keeps frames at exactly this rate away from the edges of the grid's cells.
        cells = np.floor(self.times_s[first:last] * max_rate_hz + 0.25)
        # A cell's largest frame is its sharpest, and most often one that must be decoded anyway.
        order = np.lexsort((-self.index.size_bytes[first:last], cells))
        return first + order[np.unique(cells[order], return_index=True)[1]]

    def all_frames(self, span_s: Span) -> Indices:
        """Both ends included."""
        return np.flatnonzero((self.times_s > span_s[0] - 1e-6) & (self.times_s < span_s[1] + 1e-6))

    def quick_frames(self, near_s: Floats) -> Indices:
        """Frames near some times: key frames, which decode alone, where there are enough."""
        wanted = np.searchsorted(self.times_s, near_s).clip(max=len(self.times_s) - 1)
        keys = self.index.key_frames
        midpoints_s = (self.times_s[keys[1:]] + self.times_s[keys[:-1]]) / 2
        nearest = keys[np.searchsorted(midpoints_s, near_s)]
        return np.unique(nearest if len(set(nearest)) > 0.7 * len(near_s) else wanted)

    def key_frame_before(self, time_s: float) -> float:
        keys_s = self.times_s[self.index.key_frames]
        return float(keys_s[keys_s <= time_s].max(initial=-np.inf))

    def parts(self, about_s: float) -> list[Span]:
        """The whole video in spans that begin at key frames, so that each decodes alone."""
        keys_s = self.times_s[self.index.key_frames]
        starts_s = keys_s[np.unique(keys_s // about_s, return_index=True)[1]].tolist()
        return list(zip(starts_s, [*starts_s[1:], np.inf], strict=True))

    def clip_around(self, time_s: float) -> Span:
        """Of the clips that were joined into this video, the one that holds a time."""
        edges_s = [-np.inf, *self.times_s[self.index.clip_starts].tolist(), np.inf]
        after = int(np.searchsorted(edges_s, time_s, "right"))
        return edges_s[after - 1], edges_s[after]

    def pictures(self, frames: Iterable[int]) -> Iterator[tuple[int, Picture]]:
        """The given frames, in ascending order. Those that cannot be decoded are left out."""
        for number, frame in self.frames(frames):
            yield number, self._picture(frame)

    def _picture(self, frame: av.VideoFrame) -> Picture:
        size = (frame.width, frame.height)
        if size == self.stored_size:
            return as_picture(frame, self.image_to_stored, self.size)
        # Calls lower the resolution as they go. The longer side keeps its length in the image.
        step = max(size) / max(self.stored_size)
        to_full, image_size = self._orient((round(size[0] / step), round(size[1] / step)))
        return as_picture(frame, pixel_scaling(step, step) @ to_full, image_size)

    def _orient(self, stored_size: tuple[int, int]) -> tuple[Floats, tuple[int, int]]:
        return orient(self.path.name, stored_size, self._display, self._mirrored)


def as_picture(frame: av.VideoFrame, image_to_stored: Floats, size: tuple[int, int]) -> Picture:
    bits = _PLANAR_BITS.get(frame.format.name)
    if bits is None:
        return Picture((frame.to_ndarray(format="rgb24"),), image_to_stored, size)
    sample = np.dtype(np.uint8 if bits == 8 else np.uint16)
    planes = tuple(
        np.ndarray(
            (p.height, p.width), sample, memoryview(p), strides=(p.line_size, sample.itemsize)
        )
        for p in frame.planes
    )
    full_range = frame.color_range == ColorRange.JPEG
    to_rgb = yuv_to_rgb(bits, frame.colorspace, full_range, frame.color_trc)
    return Picture(planes, image_to_stored, size, to_rgb)


def display_matrix(frame: av.VideoFrame) -> Floats:
    """Read whole, because `frame.rotation` hides a reflection."""
    data = frame.side_data.get(SideData.DISPLAYMATRIX)
    if data is None:
        return np.eye(2)
    linear = np.frombuffer(bytes(data), np.int32).reshape(3, 3)[:2, :2].T.astype(float)
    lengths = np.linalg.norm(linear, axis=0)
    return linear / lengths if lengths.all() else np.eye(2)
