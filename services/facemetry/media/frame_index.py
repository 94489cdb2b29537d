"""A video's frames, listed from its packets without decoding any."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from facemetry.core.arrays import Indices
from facemetry.core.errors import InputError
from facemetry.media import limits


@dataclass(frozen=True)
class FrameIndex:
    """Frames are numbered in presentation order. Timestamps count ticks."""

    path: Path
    stream: int
    tick_s: float
    pts: Indices
    size_bytes: Indices
    key_pts: Indices
    key_dts: Indices

    @classmethod
    def read(cls, path: Path, container: InputContainer, stream: av.VideoStream) -> "FrameIndex":
        tick_s = float(stream.time_base or 0)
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
                    limits.check_duration(path.name, (packet.pts - shown[0]) * tick_s)
                if len(shown) > limits.MAX_FRAMES:
                    raise InputError(f"{path.name} has over {limits.MAX_FRAMES:,} frames.")
        if not shown:
            raise InputError(f"{path.name} is cut off or damaged: it holds no picture.")
        pts, order = np.unique(shown, return_index=True)
        key_pts, key_dts = np.array(sorted(keys)).T
        return cls(path, stream.index, tick_s, pts, np.array(sizes)[order], key_pts, key_dts)

    @property
    def key_frames(self) -> Indices:
        return np.unique(np.searchsorted(self.pts, self.key_pts).clip(max=len(self.pts) - 1))

    def key_before(self, frame: int) -> int:
        """A position in `key_pts`."""
        return int(np.searchsorted(self.key_pts, self.pts[frame], "right")) - 1
