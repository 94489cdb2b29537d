"""Reading a video's pictures by the time at which they are presented."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import dropwhile
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.sidedata.sidedata import Type as SideData
from av.video.reformatter import ColorRange

from facemetry.core.arrays import Floats, Indices
from facemetry.core.errors import InputError
from facemetry.core.pictures import Picture
from facemetry.media import limits
from facemetry.media.colour import yuv_to_rgb
from facemetry.media.orientation import orient

# Camera containers only: playlists and the like would make FFmpeg open other files or hosts.
_OPEN_OPTIONS = {
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg,mxf,dv",
    "protocol_whitelist": "file",
}
_PLANAR_BITS = {
    f"{family}{layout}p{depth}": bits
    for layout in (420, 422, 444)
    for family, depth, bits in (("yuv", "", 8), ("yuvj", "", 8), ("yuv", "10le", 10))
}
_CUT_OFF_TOLERANCE_S = 1.0


@contextmanager
def open_container(path: Path) -> Iterator[InputContainer]:
    try:
        container = av.open(
            str(path.resolve()), container_options=_OPEN_OPTIONS, metadata_errors="replace"
        )
    except av.FFmpegError as error:
        raise InputError(_why_unreadable(path)) from error
    with container:
        yield container


def _why_unreadable(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(12)
    if not head:
        return f"{path.name} is empty."
    if head[4:8] == b"ftyp" or head[:4] == b"\x1a\x45\xdf\xa3":
        return f"{path.name} is cut off or damaged: its index is missing. Copy it again."
    return f"{path.name} is not a video in a known format, such as MP4, MOV, MKV, WebM or AVI."


class Video:
    """A video file. Time 0 is its first picture; frames are numbered in presentation order."""

    def __init__(self, path: Path, mirrored: bool | None = None) -> None:
        self.path = path
        with open_container(path) as container:
            stream = container.streams.best("video")
            if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
                raise InputError(f"{path.name} holds no video that can be decoded.")
            limits.check_size(path.name, stream.width, stream.height, limits.MAX_VIDEO_PIXELS)
            limits.check_duration(path.name, (container.duration or 0) / av.time_base)
            self._stream_index = stream.index
            self._tick_s = float(stream.time_base or 0)
            self._index_packets(container, stream)
            promised_s = _promised_duration_s(container, stream)
            aspect = float(stream.sample_aspect_ratio or 1)
        first = next((frame for _, frame in self._decode([0])), None)
        if first is None:
            raise InputError(f"{path.name} is cut off or damaged: no picture can be decoded.")
        self.start_s = float(self._pts[0] * self._tick_s)
        """The first picture's time on the container's clock."""
        self.times_s: Floats = self._pts * self._tick_s - self.start_s
        last_gap_s = float(np.diff(self.times_s).max(initial=0))
        missing_s = promised_s - max(self.start_s, 0) - self.duration_s - last_gap_s
        self.missing_s = missing_s if missing_s > _CUT_OFF_TOLERANCE_S else 0.0
        """How much sooner the pictures end than the file's header says."""
        self._stored_size = (first.width, first.height)
        display = _display_matrix(first) @ np.diag([aspect, 1.0])
        self._image_to_stored, self.size = orient(path.name, self._stored_size, display, mirrored)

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
        order = np.lexsort((-self._bytes[first:last], cells))
        return first + order[np.unique(cells[order], return_index=True)[1]]

    def quick_frames(self, near_s: Floats) -> Indices:
        """Frames near some times: key frames, which decode alone, where those are near enough."""
        wanted = np.searchsorted(self.times_s, near_s).clip(max=len(self.times_s) - 1)
        keys = np.searchsorted(self._pts, self._key_pts).clip(max=len(self.times_s) - 1)
        nearest = keys[np.abs(self.times_s[keys] - near_s[:, None]).argmin(1)]
        return np.unique(nearest if len(set(nearest)) > 0.7 * len(near_s) else wanted)

    def pictures(self, frames: Sequence[int] | Indices) -> Iterator[tuple[int, Picture]]:
        """The given frames, in ascending order. Those that cannot be decoded are left out."""
        for number, frame in self._decode(frames):
            if (frame.width, frame.height) != self._stored_size:
                frame = frame.reformat(*self._stored_size)
            yield number, self._picture(frame)

    def _index_packets(self, container: InputContainer, stream: av.VideoStream) -> None:
        shown: list[int] = []
        sizes: list[int] = []
        keys: list[tuple[int, int]] = []
        with suppress(av.FFmpegError):  # What was read before the damage is still usable.
            for packet in container.demux(stream):
                if packet.pts is None or not packet.size:
                    continue
                if packet.is_keyframe:
                    keys.append((packet.pts, packet.pts if packet.dts is None else packet.dts))
                if keys and not packet.is_discard and packet.pts >= keys[0][0]:
                    shown.append(packet.pts)
                    sizes.append(packet.size)
                    limits.check_duration(self.path.name, (packet.pts - shown[0]) * self._tick_s)
                if len(shown) > limits.MAX_FRAMES:
                    raise InputError(f"{self.path.name} has over {limits.MAX_FRAMES:,} frames.")
        if not shown:
            raise InputError(f"{self.path.name} is cut off or damaged: it holds no picture.")
        self._pts, order = np.unique(shown, return_index=True)
        self._bytes = np.array(sizes)[order]
        self._key_pts, self._key_dts = np.array(sorted(keys)).T

    def _decode(self, frames: Sequence[int] | Indices) -> Iterator[tuple[int, av.VideoFrame]]:
        pending = deque(np.unique(frames).astype(int).tolist())
        wanted_pts = set(self._pts[list(pending)].tolist())
        with open_container(self.path) as container:
            stream = next(s for s in container.streams.video if s.index == self._stream_index)
            stream.codec_context.thread_count = 1
            while pending:
                first = pending[0]
                for number, frame in self._decode_run(container, stream, pending, wanted_pts):
                    while pending and pending[0] <= number:
                        if pending.popleft() == number:
                            yield number, frame
                if pending and pending[0] == first:
                    pending.popleft()

    def _decode_run(
        self,
        container: InputContainer,
        stream: av.VideoStream,
        pending: deque[int],
        wanted_pts: set[int],
    ) -> Iterator[tuple[int, av.VideoFrame]]:
        """Decode from the key frame before the next pending frame, until seeking is quicker."""
        # AVI stores no presentation times: FFmpeg's are in decoding order, so frames are counted.
        counted = container.format.name == "avi"
        key = self._key_before(pending[0])
        count = int(np.searchsorted(self._pts, self._key_pts[key]))
        with suppress(av.FFmpegError):
            container.seek(int(self._key_dts[key]), stream=stream)
            packets = dropwhile(
                lambda p: p.size and (p.pts is None or p.pts < self._key_pts[key]),
                container.demux(stream),
            )
            for packet in packets:
                needed = counted or packet.pts in wanted_pts
                stream.codec_context.skip_frame = "DEFAULT" if needed else "NONREF"
                with suppress(av.InvalidDataError):  # One damaged frame need not end the run.
                    for frame in stream.decode(packet):
                        yield (
                            count if counted else int(np.searchsorted(self._pts, frame.pts or 0)),
                            frame,
                        )
                        count += 1
                if not pending:
                    return
                next_key = self._key_before(pending[0])
                if next_key > key and self._key_dts[next_key] > (packet.dts or 0) + 1:
                    return

    def _key_before(self, number: int) -> int:
        return int(np.searchsorted(self._key_pts, self._pts[number], "right")) - 1

    def _picture(self, frame: av.VideoFrame) -> Picture:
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
