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
from facemetry.media.joins import Join, JoinFinder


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
    key_positions: Indices
    """In bytes from the start of the file, or -1 where that is not known."""
    joins: tuple[Join, ...]

    @classmethod
    def read(cls, path: Path, container: InputContainer, stream: av.VideoStream) -> "FrameIndex":
        tick_s = float(stream.time_base or 0)
        shown: list[int] = []
        sizes: list[int] = []
        keys: list[tuple[int, int, int]] = []
        packets = JoinFinder(container, stream)
        with suppress(av.FFmpegError):  # What was read before the damage is still usable.
            for packet in packets:
                assert packet.pts is not None
                if packet.is_keyframe:
                    dts = packet.pts if packet.dts is None else packet.dts
                    keys.append((packet.pts, dts, -1 if packet.pos is None else packet.pos))
                if keys and not packet.is_discard and packet.pts >= keys[0][0]:
                    shown.append(packet.pts)
                    sizes.append(packet.size)
                    limits.check_duration(path.name, (packet.pts - shown[0]) * tick_s)
                if len(shown) > limits.MAX_FRAMES:
                    raise InputError(f"{path.name} has over {limits.MAX_FRAMES:,} frames.")
        if not shown:
            raise InputError(f"{path.name} is cut off or damaged: it holds no picture.")
        pts, order = np.unique(shown, return_index=True)
        key_pts, key_dts, positions = np.array(sorted(keys)).T
        size_bytes, joins = np.array(sizes)[order], tuple(packets.joins)
        return cls(path, stream.index, tick_s, pts, size_bytes, key_pts, key_dts, positions, joins)

    @property
    def key_frames(self) -> Indices:
        return np.unique(np.searchsorted(self.pts, self.key_pts).clip(max=len(self.pts) - 1))

    @property
    def clip_starts(self) -> Indices:
        """The first frame after each join."""
        first_keys = np.isin(self.key_positions, [join.position for join in self.joins])
        return np.searchsorted(self.pts, self.key_pts[first_keys]).clip(max=len(self.pts) - 1)

    def key_before(self, frame: int) -> int:
        """A position in `key_pts`."""
        return int(np.searchsorted(self.key_pts, self.pts[frame], "right")) - 1
