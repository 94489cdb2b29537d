"""Stand-ins for the vendors' libraries, with real function pointers and their own memory layout."""

import ctypes as c
import struct
import time
from types import SimpleNamespace

import numpy as np

E_PENDING = 0x8000000A - 2**32
POINTER, UINT = c.c_void_p, c.c_uint32


def put(address, content):
    c.memmove(address, content, len(content))
    return 0


def array_at(address, kind, *shape):
    return np.ctypeslib.as_array(c.cast(address, c.POINTER(kind)), shape)


def marked(height, width, *more, dtype):
    """Brighter in its first columns."""
    picture = np.full((height, width, *more), 50, dtype)
    picture[:, :16] = 200
    return picture


class Kinect20:
    """Each interface lists its methods in the order of the SDK's type library."""

    SUBSCRIPTION = (None,) * 3
    BASELINE_M = 0.052

    def __init__(self):
        self.kept, self.held, self.closed, self.start_s = [], 0, False, time.perf_counter()
        self.mapped = 0

    def com(self, *methods):
        def release(_):
            self.held -= 1
            return 0

        table = (POINTER * (3 + len(methods)))()
        for place, method in enumerate([None, None, (release,), *methods]):
            if method:
                self.kept.append(c.CFUNCTYPE(c.c_int32, POINTER, *method[1:])(method[0]))
                table[place] = c.cast(self.kept[-1], POINTER)
        self.kept += [table, this := POINTER(c.addressof(table))]
        self.held += 1
        return struct.pack("P", c.addressof(this))

    @staticmethod
    def gives(make):
        return lambda _, out: put(out, make()), POINTER

    def source(self, before, period_s, frame):
        last = [0]

        def acquire(_, out):
            number = int((time.perf_counter() - self.start_s) / period_s)
            if number == last[0]:
                return E_PENDING
            first, last[0] = last[0], number
            return put(out, frame(first, number))

        reader = self.gives(lambda: self.com(*self.SUBSCRIPTION, (acquire, POINTER)))
        return self.gives(lambda: self.com(*self.SUBSCRIPTION, *[None] * before, reader))

    def stamp(self, time_s):
        return self.gives(lambda: struct.pack("q", round((5000 + time_s) * 1e7)))

    def colour(self, _, number):
        def copy(_, capacity, out, layout):
            content = marked(1080, 1920, 4, dtype=np.uint8).tobytes()
            return put(out, content) if (capacity, layout) == (len(content), 3) else -1

        return self.com(
            *[None] * 4, (copy, UINT, POINTER, UINT), None, None, self.stamp(number / 30)
        )

    def depth(self, _, number):
        def copy(_, capacity, out):
            return (
                put(out, marked(424, 512, dtype=np.uint16).tobytes())
                if capacity == 512 * 424
                else -1
            )

        return self.com((copy, UINT, POINTER), None, None, self.stamp(number / 30))

    def beams(self, first, last):
        def part(_, index, out):
            copy = (
                lambda _, size, to: put(to, np.full(size // 4, 0.25, "f4").tobytes()),
                UINT,
                POINTER,
            )
            length = self.gives(lambda: struct.pack("I", 1024))
            return put(
                out, self.com(length, *[None] * 6, copy, None, self.stamp(0.016 * (first + index)))
            )

        def frame(_, index, out):
            count = self.gives(lambda: struct.pack("I", last - first))
            return put(out, self.com(None, None, None, count, (part, UINT, POINTER)))

        return self.com(None, (frame, UINT, POINTER))

    @classmethod
    def pixels(cls, points_m, colour):
        x, y, z = np.transpose(points_m)
        if colour:
            return np.c_[962 + 1062 * (x + cls.BASELINE_M) / z, 531 - 1062 * y / z]
        bend = 1 + 0.09 * (x**2 + y**2) / z**2
        return np.c_[259 + 366 * bend * x / z, 204 - 366 * bend * y / z]

    def mapping(self, colour):
        def project(_, count, points, room, out):
            self.mapped += 1  # The real one has no calibration at first.
            pixels = self.pixels(array_at(points, c.c_float, count, 3), colour)
            array_at(out, c.c_float, room, 2)[:] = pixels if self.mapped > 2 else -np.inf
            return 0

        return project, UINT, POINTER, UINT, POINTER

    def GetDefaultKinectSensor(self, reference):
        mapper = self.gives(lambda: self.com(*[None] * 7, self.mapping(False), self.mapping(True)))
        sensor = self.com(
            *self.SUBSCRIPTION, (lambda _: 0,), (lambda _: setattr(self, "closed", True) or 0,),
            None, None, self.source(1, 1 / 30, self.colour), self.source(1, 1 / 30, self.depth),
            *[None] * 4, self.source(5, 0.016, self.beams), None, mapper,
        )  # fmt: skip
        return put(reference, sensor)


def k4a(captures):
    """It is unplugged after some captures."""
    state = SimpleNamespace(held=0, count=0, configuration=None, images={})
    pictures = {1: marked(1080, 1924, 4, dtype=np.uint8), 2: marked(576, 640, dtype=np.uint16)}

    def hold(change, outcome=0):
        def call(*_):
            state.held += change
            return outcome

        return call

    def camera(cx, width, height):
        values = (cx, 300, 500, 501, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0, 0, 0.002, 0.001, 0)
        return struct.pack("12f iI 15f iif", *[0] * 12, 4, 14, *values, width, height, 1.7)

    def calibration(_, depth_mode, resolution, out):
        moves = [struct.pack("12f", *np.eye(3).ravel(), -32 * (n == 1), n, 0) for n in range(16)]
        content = camera(320, 640, 576) + camera(960, 1920, 1080) + b"".join(moves) + bytes(8)
        assert (c.sizeof(out), depth_mode, resolution) == (len(content), 2, 2)
        return put(c.addressof(out), content)

    def start(_, wanted):
        state.configuration = struct.unpack("4i ? i i I ? 0i", bytes(wanted))
        return hold(1)()

    def capture(*_):
        time.sleep(1 / 30)
        state.count += 1
        return 2 if state.count == 1 else hold(1)() if state.count <= captures else 1

    functions = {
        "device_open": hold(1), "device_close": hold(-1), "device_get_calibration": calibration,
        "device_start_cameras": start, "device_stop_cameras": hold(-1),
        "device_get_capture": capture, "capture_release": hold(-1), "image_release": hold(-1),
        "capture_get_color_image": hold(1, 1), "capture_get_depth_image": hold(1, 2),
        "image_get_buffer": lambda n: c.cast(pictures[n].ctypes.data, c.POINTER(c.c_uint8)),
        "image_get_width_pixels": lambda n: {1: 1920, 2: 640}[n],
        "image_get_height_pixels": lambda n: len(pictures[n]),
        "image_get_stride_bytes": lambda n: pictures[n].strides[0],
        "image_get_device_timestamp_usec": lambda _: 200_000 + state.count * 33_333,
    }  # fmt: skip
    return SimpleNamespace(state=state, **{f"k4a_{name}": own for name, own in functions.items()})


class InputStream:
    """Of sounddevice: it delivers one block as it starts."""

    def __init__(self, *, samplerate, channels, dtype, callback):
        self.start = lambda: callback(
            np.full((samplerate // 10, channels), 0.5, dtype), 0, None, None
        )

    def __enter__(self):
        self.start()

    def __exit__(self, *_):
        pass
