"""Reading a video's sound on the clock of its pictures."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import av
import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.cues import SOUND_RATE_HZ, Sound
from facemetry.media.container import open_container
from facemetry.media.joins import sound_on_one_clock
from facemetry.media.track import Track

# Containers round timestamps; only a larger jump is a real gap in the sound.
_MAX_JITTER_S = 0.01
_TAIL_S = 1.0
_MAX_TRACKS = 8
_AUDIBLE = 0.1
"""Of the power in the other mix of the two channels."""


def read_sound(video: Track, rate_hz: int = SOUND_RATE_HZ) -> Sound | None:
    """The first track that is not silent. None where no sound can be decoded."""
    return next(read_sounds(video, rate_hz), None)


def read_sounds(video: Track, rate_hz: int = SOUND_RATE_HZ) -> Iterator[Sound]:
    """Each track. Stereo also gives its difference, as opposite phases cancel in the sum."""
    with open_container(video.path) as container:
        tracks = [stream.index for stream in container.streams.audio if stream.codec_context]
    for track in tracks[:_MAX_TRACKS]:
        mixes = _read_channels(video, track, rate_hz)
        if len(mixes) == 2:
            mixes[1] = (mixes[0] - mixes[1]) / 2
            mixes[0] -= mixes[1]
        powers = np.einsum("ij,ij->i", mixes, mixes)
        yield from (
            Sound(mixes[n]) for n in np.argsort(-powers) if powers[n] > _AUDIBLE * max(powers)
        )


def _read_channels(video: Track, track: int, rate_hz: int) -> Floats:
    """(1 or 2, samples). Sound that is damaged part-way is used up to the damage."""
    length, end = round((video.duration_s + _TAIL_S) * rate_hz), None
    with open_container(video.path) as container:
        stream = next(stream for stream in container.streams.audio if stream.index == track)
        layout = av.AudioLayout("stereo" if stream.channels > 1 else "mono")
        samples = np.zeros((layout.nb_channels, length), np.float32)
        for frame, parts in _decode(
            sound_on_one_clock(container.demux(stream), video.index.joins), layout, rate_hz
        ):
            start = round(((frame.time or 0) - video.start_s) * rate_hz)
            if end is None or (
                frame.pts is not None and abs(start - end) > _MAX_JITTER_S * rate_hz
            ):
                end = start
            for values in parts:
                first, last = max(end, 0), min(end + values.shape[1], length)
                if first < last:
                    samples[:, first:last] = values[:, first - end : last - end]
                end += values.shape[1]
            if end > length:
                break
    return np.nan_to_num(samples, copy=False)


def _decode(
    packets: Iterator["av.Packet[Any]"], layout: av.AudioLayout, rate_hz: int
) -> Iterator[tuple[av.AudioFrame, list[Floats]]]:
    """Each frame, with its samples at `rate_hz`. Joined clips may differ in rate and channels."""
    resamplers: dict[tuple[int, str, str], av.AudioResampler] = {}
    with suppress(av.FFmpegError, ValueError):
        for packet in packets:
            with suppress(av.InvalidDataError):
                for frame in packet.decode():
                    assert isinstance(frame, av.AudioFrame)
                    form = (frame.sample_rate, frame.layout.name, frame.format.name)
                    if form not in resamplers:
                        resamplers[form] = av.AudioResampler("fltp", layout, rate_hz)
                    yield frame, [part.to_ndarray() for part in resamplers[form].resample(frame)]
