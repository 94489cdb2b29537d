"""Reading a video's sound on the clock of its pictures."""

from contextlib import suppress

import av
import numpy as np

from facemetry.core.cues import SOUND_RATE_HZ, Sound
from facemetry.media.container import open_container
from facemetry.media.track import Track

# Containers round timestamps; only a larger jump is a real gap in the sound.
_MAX_JITTER_S = 0.01
_TAIL_S = 1.0


def read_sound(video: Track, rate_hz: int = SOUND_RATE_HZ) -> Sound | None:
    """None where the video has no sound that can be decoded."""
    samples = np.zeros(round((video.duration_s + _TAIL_S) * rate_hz), np.float32)
    end = None
    # Sound that is damaged part-way is used up to the damage.
    with open_container(video.path) as container, suppress(av.FFmpegError, ValueError):
        streams = [stream for stream in container.streams.audio if stream.codec_context]
        resampler = av.AudioResampler("flt", "mono", rate_hz)
        for packet in container.demux(streams[0]) if streams else ():
            with suppress(av.InvalidDataError):
                for frame in packet.decode():
                    assert isinstance(frame, av.AudioFrame)
                    start = round(((frame.time or 0) - video.start_s) * rate_hz)
                    if end is None or (
                        frame.pts is not None and abs(start - end) > _MAX_JITTER_S * rate_hz
                    ):
                        end = start
                    for part in resampler.resample(frame):
                        values = part.to_ndarray()[0]
                        first, last = max(end, 0), min(end + len(values), len(samples))
                        if first < last:
                            samples[first:last] = values[first - end : last - end]
                        end += len(values)
            if end is not None and end > len(samples):
                break
    return Sound(np.nan_to_num(samples, copy=False)) if samples.any() else None
