"""One clock for clips that were joined end to end, each with a clock of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import av
from av.container import InputContainer

STREAM_FORMATS = ("mpegts", "mpeg")
"""These have no index, and may be read from any byte on."""
_LONGEST_GAP_S = 10.0
_REORDERED_S = 0.5
"""Frames are stored out of the order in which they are shown, by up to this much."""


@dataclass(frozen=True)
class Join:
    position: int
    """The byte at which the next clip's pictures begin."""
    shift_s: float
    """From that clip's clock to the first clip's."""


class JoinFinder:
    """Notes the joins while it passes on a video stream's packets, on the first clip's clock."""

    def __init__(self, container: InputContainer, stream: av.VideoStream) -> None:
        self._container, self._stream = container, stream
        self.joins: list[Join] = []

    def __iter__(self) -> Iterator["av.Packet[Any]"]:
        container, stream = self._container, self._stream
        may_leap = container.format.name in STREAM_FORMATS
        tick_s, frame_s = float(stream.time_base or 0), 1 / float(stream.guessed_rate or 30)
        shown_s = decoded_s = None
        heard_s = -float("inf")
        for packet in container.demux(stream, *container.streams.audio[: int(may_leap)]):
            if packet.pts is None or not packet.size:
                continue
            time_s = float(packet.pts * packet.time_base)
            if packet.stream is not stream:
                # Where the sound goes on through a gap, the clock is right.
                if shown_s is not None and 0 < time_s - max(heard_s, shown_s) < _LONGEST_GAP_S:
                    heard_s = time_s
                continue
            if shown_s is not None and decoded_s is not None and packet.pos is not None:
                restarts = time_s < decoded_s or time_s < shown_s - _REORDERED_S
                leaps = may_leap and time_s > max(shown_s, heard_s) + _LONGEST_GAP_S
                if leaps or (restarts and packet.is_keyframe):
                    shift_s = shown_s + frame_s - time_s
                    shift_s += self.joins[-1].shift_s if self.joins else 0
                    self.joins.append(Join(packet.pos, round(shift_s / tick_s) * tick_s))
                    shown_s, heard_s = None, -float("inf")
            shown_s = time_s if shown_s is None else max(shown_s, time_s)
            decoded_s = time_s if packet.dts is None else packet.dts * tick_s
            yield _shifted(packet, self.joins[-1].shift_s if self.joins else 0)


def pictures_on_one_clock(
    packets: Iterator["av.Packet[Any]"], joins: tuple[Join, ...]
) -> Iterator["av.Packet[Any]"]:
    shift_s = 0.0
    for packet in packets:
        if packet.pos is not None:
            shift_s = next((j.shift_s for j in reversed(joins) if j.position <= packet.pos), 0)
        yield _shifted(packet, shift_s)


def sound_on_one_clock(
    packets: Iterator["av.Packet[Any]"], joins: tuple[Join, ...]
) -> Iterator["av.Packet[Any]"]:
    """Sound is stored a little before or after its pictures, so its own clock shows the join."""
    shift_s, last_s, position = 0.0, None, 0
    clips = (Join(0, 0), *joins)
    for packet in packets:
        position = packet.pos or position
        if joins and packet.pts is not None:
            time_s = float(packet.pts * packet.time_base)
            if last_s is None or not 0 <= time_s - last_s < _LONGEST_GAP_S:
                shift_s = min(clips, key=lambda clip: abs(clip.position - position)).shift_s
            last_s = time_s
        yield _shifted(packet, shift_s)


def _shifted(packet: "av.Packet[Any]", shift_s: float) -> "av.Packet[Any]":
    if shift_s and packet.pts is not None:
        ticks = round(shift_s / packet.time_base)
        packet.pts += ticks
        if packet.dts is not None:
            packet.dts += ticks
    return packet
