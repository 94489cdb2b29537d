"""The COM interfaces of Kinect20.dll. A method is called by its place in the interface's table."""

import ctypes as c
from typing import Any, Self

from facemetry_capture.faults import CaptureError

# IUnknown has the first three places. The others are those of the SDK's type library.
_RELEASE = 2
_PLACES = {
    "IKinectSensor": {
        "Open": 6, "Close": 7, "ColorFrameSource": 10, "DepthFrameSource": 11, "AudioSource": 16,
        "CoordinateMapper": 18,
    },
    "IColorFrameSource": {"OpenReader": 7},
    "IColorFrameReader": {"AcquireLatestFrame": 6},
    "IColorFrame": {"CopyConvertedFrameDataToArray": 7, "RelativeTime": 10},
    "IDepthFrameSource": {"OpenReader": 7},
    "IDepthFrameReader": {"AcquireLatestFrame": 6},
    "IDepthFrame": {"CopyFrameDataToArray": 3, "RelativeTime": 6},
    "IAudioSource": {"OpenReader": 11},
    "IAudioBeamFrameReader": {"AcquireLatestBeamFrames": 6},
    "IAudioBeamFrameList": {"OpenAudioBeamFrame": 4},
    "IAudioBeamFrame": {"SubFrameCount": 6, "GetSubFrame": 7},
    "IAudioBeamSubFrame": {"FrameLengthInBytes": 3, "CopyFrameDataToArray": 10, "RelativeTime": 12},
    "ICoordinateMapper": {"MapCameraPointsToDepthSpace": 10, "MapCameraPointsToColorSpace": 11},
}  # fmt: skip


class Interface:
    """Released at the end of its `with`. A reader gives no new frame until the last one is."""

    def __init__(self, kind: str, pointer: c.c_void_p) -> None:
        self._kind, self._pointer = kind, pointer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._call(_RELEASE)

    def call(self, method: str, *arguments: object) -> None:
        """Each argument is an int, for a UINT or an enum, or a `c_void_p`."""
        if (outcome := self._call(_PLACES[self._kind][method], *arguments)) < 0:
            raise CaptureError("no_camera", f"{method}: {outcome & 0xFFFFFFFF:#x}")

    def number(self, method: str, kind: Any) -> int:  # noqa: ANN401
        self.call(method, c.c_void_p(c.addressof(value := kind())))
        return value.value

    def get(self, method: str, kind: str, *arguments: int) -> "Interface":
        self.call(method, *arguments, c.c_void_p(c.addressof(pointer := c.c_void_p())))
        return Interface(kind, pointer)

    def latest(self, method: str, kind: str) -> "Interface | None":
        """None while there is nothing new, which the SDK reports as a failure."""
        try:
            return self.get(method, kind)
        except CaptureError:
            return None

    def _call(self, place: int, *arguments: object) -> int:
        table = c.cast(self._pointer, c.POINTER(c.POINTER(c.c_void_p)))[0]
        kinds = (c.c_uint32 if isinstance(own, int) else c.c_void_p for own in arguments)
        # 64-bit Windows has one calling convention.
        return c.CFUNCTYPE(c.c_int32, c.c_void_p, *kinds)(table[place])(self._pointer, *arguments)


def default_sensor() -> Interface:
    try:
        library = c.CDLL("Kinect20.dll")
    except OSError as error:
        raise CaptureError("no_driver", "Kinect for Windows SDK 2.0") from error
    pointer = c.c_void_p()
    if library.GetDefaultKinectSensor(c.byref(pointer)) < 0:
        raise CaptureError("no_camera")
    return Interface("IKinectSensor", pointer)
