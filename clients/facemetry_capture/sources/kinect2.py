"""Kinect v2, or Kinect Studio's playback, which the SDK presents in the same way."""

import ctypes as c
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress
from functools import partial

import av
import numpy as np

from facemetry.core.arrays import Floats
from facemetry.guidance.sounds import RATE_HZ
from facemetry_capture.faults import CaptureError
from facemetry_capture.sources.base import Colour, Depth, DeviceClock, Event, Sound, Source
from facemetry_capture.sources.kinect_calibration import COLOUR_SIZE, DEPTH_SIZE, fit_calibration
from facemetry_capture.sources.kinect_com import Interface, default_sensor

_BGRA = 3
_POLL_S = 0.002
_TRIES = 150
"""Depth frames, within which the mapper must have received the sensor's calibration."""


class Kinect2(Source):
    name, mirrored = "kinect2", True

    def events(self) -> Generator[Event | None, None, None]:
        pictures, sound, tries = DeviceClock(), DeviceClock(), 0
        with ExitStack() as opened:
            sensor = opened.enter_context(default_sensor())
            sensor.call("Open")
            opened.callback(sensor.call, "Close")

            def reader(source: str, kind: str) -> Interface:
                with sensor.get(source, f"I{source}") as own:
                    return opened.enter_context(own.get("OpenReader", kind))

            colours = reader("ColorFrameSource", "IColorFrameReader")
            depths = reader("DepthFrameSource", "IDepthFrameReader")
            beams = reader("AudioSource", "IAudioBeamFrameReader")
            mapper = opened.enter_context(sensor.get("CoordinateMapper", "ICoordinateMapper"))
            while True:
                if frame := depths.latest("AcquireLatestFrame", "IDepthFrame"):
                    with frame:
                        time_s, mm = pictures(_time_s(frame)), np.empty(DEPTH_SIZE[::-1], np.uint16)
                        frame.call("CopyFrameDataToArray", mm.size, _address(mm))
                    self.calibration = self.calibration or fit_calibration(
                        partial(_mapped, mapper, "Depth"), partial(_mapped, mapper, "Color")
                    )
                    if self.calibration:
                        yield Depth(time_s, mm)
                    elif (tries := tries + 1) > _TRIES:
                        raise CaptureError("no_calibration")
                if frame := colours.latest("AcquireLatestFrame", "IColorFrame"):
                    with frame:
                        time_s = pictures(_time_s(frame))
                        bgra = np.empty((*COLOUR_SIZE[::-1], 4), np.uint8)
                        frame.call(
                            "CopyConvertedFrameDataToArray", bgra.size, _address(bgra), _BGRA
                        )
                    yield Colour(time_s, av.VideoFrame.from_numpy_buffer(bgra, "bgra"))
                if heard := list(_sub_frames(beams)):
                    end_s = heard[-1][0] + len(heard[-1][1]) / RATE_HZ
                    offset_s = sound(end_s) - end_s
                    yield from (Sound(at_s + offset_s, samples) for at_s, samples in heard)
                yield None
                time.sleep(_POLL_S)


def _sub_frames(beams: Interface) -> Iterator[tuple[float, Floats]]:
    """The one beam is mono, at 16 kHz, in 32-bit floats."""
    if frames := beams.latest("AcquireLatestBeamFrames", "IAudioBeamFrameList"):
        with frames, frames.get("OpenAudioBeamFrame", "IAudioBeamFrame", 0) as frame:
            for number in range(frame.number("SubFrameCount", c.c_uint32)):
                with frame.get("GetSubFrame", "IAudioBeamSubFrame", number) as part:
                    samples = np.empty(
                        part.number("FrameLengthInBytes", c.c_uint32) // 4, np.float32
                    )
                    part.call("CopyFrameDataToArray", samples.nbytes, _address(samples))
                    yield _time_s(part), samples


def _mapped(mapper: Interface, space: str, points_m: Floats) -> Floats:
    count, pixels = len(points_m), np.full((len(points_m), 2), np.nan, np.float32)
    with suppress(CaptureError):
        mapper.call(
            f"MapCameraPointsTo{space}Space", count, _address(points_m), count, _address(pixels)
        )
    return pixels


def _time_s(frame: Interface) -> float:
    return frame.number("RelativeTime", c.c_int64) / 1e7


def _address(array: np.ndarray) -> c.c_void_p:
    return c.c_void_p(array.ctypes.data)
