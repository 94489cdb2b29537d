"""Writing clips: some of a video's frames, or pictures."""

import io
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer

from facemetry.core.arrays import Indices, Pixels
from facemetry.media.track import Track
from facemetry.media.video import display_matrix

_TICK = Fraction(1, 90_000)


def write_clip(video: Track, frames: Indices, path: Path, flip: bool = False) -> int:
    """Encoded anew, as a copy could begin only at a key frame. Returns the frames written.

    `flip` swaps left and right as shown. That and any reflection in the metadata go into the
    pixels, as only some players obey the latter.
    """
    first, written = video.first_frame, 0
    with av.open(path.resolve(), "w", format="mp4") as clip:
        stream = _add_stream(clip, video.stored_size, video.frame_rate_hz)
        deep = first.format.components[0].bits > 8
        stream.pix_fmt = "yuv420p10le" if deep else "yuv420p"
        context = stream.codec_context
        context.sample_aspect_ratio = Fraction(video.pixel_aspect).limit_denominator(1000)
        if not first.format.is_rgb:
            for colour in ("colorspace", "color_range", "color_trc", "color_primaries"):
                setattr(context, colour, getattr(first, colour))
        shown = display_matrix(first)
        if np.linalg.det(shown) < 0:
            shown, flip = np.diag([-1, 1]) @ shown, not flip
        if turn_deg := round(np.degrees(np.arctan2(shown[0, 1], shown[0, 0]))):
            stream.set_display_rotation(turn_deg)
        flipping = _flipping(first) if flip else None
        for number, frame in video.frames(frames):
            frame = _fitted(frame, video.stored_size)
            if flipping:
                flipping.vpush(frame)
                frame = flipping.vpull()
            frame.pts = round((video.times_s[number] - video.times_s[frames[0]]) / _TICK)
            frame.time_base, frame.pict_type = _TICK, av.video.frame.PictureType.NONE
            clip.mux(stream.encode(frame))
            written += 1
        clip.mux(stream.encode())
    return written


def _fitted(frame: av.VideoFrame, size: tuple[int, int]) -> av.VideoFrame:
    """A frame of another shape gets black bars, as stretching it would distort the face."""
    if (frame.width, frame.height) == size:
        return frame
    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add_buffer(None, frame.width, frame.height, format=frame.format, time_base=_TICK),
        graph.add("scale", "{}:{}:force_original_aspect_ratio=decrease".format(*size)),
        graph.add("pad", "{}:{}:-1:-1".format(*size)),
        graph.add("buffersink"),
    ).configure()
    graph.vpush(frame)
    return graph.vpull()


def _flipping(like: av.VideoFrame) -> av.filter.Graph:
    graph, on_its_side = av.filter.Graph(), abs(display_matrix(like)[0, 0]) < 0.5
    source = graph.add_buffer(None, like.width, like.height, format=like.format, time_base=_TICK)
    flip = graph.add("vflip" if on_its_side else "hflip")
    graph.link_nodes(source, flip, graph.add("buffersink")).configure()
    return graph


def write_pictures(
    pictures: Iterable[tuple[float, Pixels]],
    size: tuple[int, int],
    rate_hz: float | None,
    target: Path | io.BytesIO,
) -> None:
    """RGB, each with its time in seconds."""
    # FFmpeg would take the start of a relative path, up to a colon, for a protocol.
    with av.open(
        target.resolve() if isinstance(target, Path) else target, "w", format="mp4"
    ) as clip:
        stream = _add_stream(clip, size, rate_hz)
        for time_s, rgb in pictures:
            frame = av.VideoFrame.from_ndarray(rgb, "rgb24")
            frame.pts, frame.time_base = round(time_s / _TICK), _TICK
            clip.mux(stream.encode(frame))
        clip.mux(stream.encode())


def _add_stream(
    clip: OutputContainer, size: tuple[int, int], rate_hz: float | None
) -> av.VideoStream:
    rate = Fraction(rate_hz or 30).limit_denominator(1001)
    stream = clip.add_stream("libx264", rate, {"crf": "18", "preset": "ultrafast"})
    stream.width, stream.height = (side - side % 2 for side in size)
    stream.codec_context.time_base = _TICK
    return stream
