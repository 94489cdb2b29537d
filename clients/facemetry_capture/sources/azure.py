"""Azure Kinect and Orbbec Femto, through the k4a library. The layouts are those of k4atypes.h."""

import ctypes as c
import os
import sys
from collections.abc import Generator
from contextlib import ExitStack
from typing import Any

import av
import numpy as np

from facemetry.core.calibration import Calibration, Camera
from facemetry_capture.faults import CaptureError
from facemetry_capture.sources.base import Colour, Depth, DeviceClock, Event, Source
from facemetry_capture.sources.microphone import with_microphone

_BGRA32, _RESOLUTION_1080P, _NFOV_UNBINNED, _FPS_30 = 3, 2, 2, 2
_DEPTH, _COLOUR = 0, 1
_TIMEOUT, _WAIT_MS = 2, 100
_WINDOWS_LIBRARY = r"Azure Kinect SDK v1.4.1\sdk\windows-desktop\amd64\release\bin\k4a.dll"


class _Configuration(c.Structure):
    _fields_ = (
        ("color_format", c.c_int),
        ("color_resolution", c.c_int),
        ("depth_mode", c.c_int),
        ("camera_fps", c.c_int),
        ("synchronized_images_only", c.c_bool),
        ("depth_delay_off_color_usec", c.c_int32),
        ("wired_sync_mode", c.c_int),
        ("subordinate_delay_off_master_usec", c.c_uint32),
        ("disable_streaming_indicator", c.c_bool),
    )


class _Extrinsics(c.Structure):
    _fields_ = (("rotation", c.c_float * 9), ("translation_mm", c.c_float * 3))


class _Camera(c.Structure):
    _fields_ = (
        ("extrinsics", _Extrinsics),
        ("model", c.c_int),
        ("parameter_count", c.c_uint),
        ("parameters", c.c_float * 15),
        ("width", c.c_int),
        ("height", c.c_int),
        ("metric_radius", c.c_float),
    )


class _Calibration(c.Structure):
    _fields_ = (
        ("depth", _Camera),
        ("color", _Camera),
        ("extrinsics", _Extrinsics * 4 * 4),
        ("depth_mode", c.c_int),
        ("color_resolution", c.c_int),
    )


_HANDLE = c.c_void_p
# What each returns, and takes.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "device_open": (c.c_int, c.c_uint32, c.POINTER(_HANDLE)),
    "device_close": (None, _HANDLE),
    "device_get_calibration": (c.c_int, _HANDLE, c.c_int, c.c_int, c.POINTER(_Calibration)),
    "device_start_cameras": (c.c_int, _HANDLE, c.POINTER(_Configuration)),
    "device_stop_cameras": (None, _HANDLE),
    "device_get_capture": (c.c_int, _HANDLE, c.POINTER(_HANDLE), c.c_int32),
    "capture_get_color_image": (_HANDLE, _HANDLE),
    "capture_get_depth_image": (_HANDLE, _HANDLE),
    "capture_release": (None, _HANDLE),
    "image_get_buffer": (c.POINTER(c.c_uint8), _HANDLE),
    "image_get_width_pixels": (c.c_int, _HANDLE),
    "image_get_height_pixels": (c.c_int, _HANDLE),
    "image_get_stride_bytes": (c.c_int, _HANDLE),
    "image_get_device_timestamp_usec": (c.c_uint64, _HANDLE),
    "image_release": (None, _HANDLE),
}


class AzureKinect(Source):
    name, mirrored = "k4a", False

    def __init__(self, library: str = "") -> None:
        """Orbbec's wrapper is a k4a library of its own, so give its path."""
        usual = "libk4a.so.1.4"
        if sys.platform == "win32":
            usual = f"{os.environ['PROGRAMFILES']}\\{_WINDOWS_LIBRARY}"
        try:
            self._k4a: Any = c.CDLL(library or usual)
        except OSError as error:
            raise CaptureError("no_driver", library or usual) from error
        for name, (returned, *taken) in _FUNCTIONS.items():
            function = getattr(self._k4a, f"k4a_{name}")
            function.restype, function.argtypes = returned, taken

    def events(self) -> Generator[Event | None, None, None]:
        return with_microphone(self._pictures())

    def _pictures(self) -> Generator[Event | None, None, None]:
        k4a, device, capture, clock = self._k4a, _HANDLE(), _HANDLE(), DeviceClock()
        with ExitStack() as opened:
            if k4a.k4a_device_open(0, device):
                raise CaptureError("no_camera")
            opened.callback(k4a.k4a_device_close, device)
            self.calibration = self._calibration(device)
            wanted = _Configuration(_BGRA32, _RESOLUTION_1080P, _NFOV_UNBINNED, _FPS_30)
            if k4a.k4a_device_start_cameras(device, wanted):
                raise CaptureError("no_camera", "it would not start")
            opened.callback(k4a.k4a_device_stop_cameras, device)
            while (outcome := k4a.k4a_device_get_capture(device, capture, _WAIT_MS)) in (
                0,
                _TIMEOUT,
            ):
                if outcome == _TIMEOUT:
                    yield None
                    continue
                colour = self._copied(k4a.k4a_capture_get_color_image(capture), 4)
                depth = self._copied(k4a.k4a_capture_get_depth_image(capture), 2)
                k4a.k4a_capture_release(capture)
                if colour:
                    yield Colour(clock(colour[0]), av.VideoFrame.from_ndarray(colour[1], "bgra"))
                if depth:
                    yield Depth(clock(depth[0]), depth[1].view(np.uint16)[..., 0])
            raise CaptureError("no_camera")

    def _copied(self, image: int | None, pixel_bytes: int) -> tuple[float, np.ndarray] | None:
        """Its time on the device's clock, and its bytes by row and column. It is released."""
        if not image:
            return None
        buffer, width, height, stride, time_us = (
            getattr(self._k4a, f"k4a_image_get_{name}")(image)
            for name in (
                "buffer",
                "width_pixels",
                "height_pixels",
                "stride_bytes",
                "device_timestamp_usec",
            )
        )
        rows = np.ctypeslib.as_array(buffer, (height, stride))[:, : width * pixel_bytes].copy()
        self._k4a.k4a_image_release(image)
        return time_us / 1e6, rows.reshape(height, width, pixel_bytes)

    def _calibration(self, device: c.c_void_p) -> Calibration:
        found = _Calibration()
        if self._k4a.k4a_device_get_calibration(device, _NFOV_UNBINNED, _RESOLUTION_1080P, found):
            raise CaptureError("no_calibration")
        mounting = found.extrinsics[_DEPTH][_COLOUR]
        return Calibration.model_validate(
            {
                "color": _camera(found.color),
                "depth": _camera(found.depth),
                "depth_to_color": {
                    "rotation": np.reshape(mounting.rotation[:], (3, 3)).tolist(),
                    "translation_mm": mounting.translation_mm[:],
                },
            }
        )


def _camera(own: _Camera) -> Camera:
    cx, cy, fx, fy, k1, k2, k3, k4, k5, k6, _, _, p2, p1, _ = own.parameters
    lens = (k1, k2, p1, p2, k3, k4, k5, k6)
    return Camera(width=own.width, height=own.height, fx=fx, fy=fy, cx=cx, cy=cy, distortion=lens)
