"""The largest input that is accepted."""

from facemetry.core.errors import InputError

MAX_DURATION_S = 60 * 60
MAX_FRAMES = 1_000_000
MAX_VIDEO_PIXELS = 8192 * 4320
MAX_PHOTO_PIXELS = 80_000_000
MAX_PHOTOS = 200


def check_duration(name: str, duration_s: float) -> None:
    if duration_s > MAX_DURATION_S:
        raise InputError(
            f"{name} lasts over the limit of {MAX_DURATION_S // 60} minutes. "
            "Cut it to the examination."
        )


def check_size(name: str, width: int, height: int, max_pixels: int) -> None:
    if width * height > max_pixels:
        raise InputError(
            f"{name} is {width} x {height}, over the limit of {max_pixels / 1e6:.0f} megapixels. "
            "Save it at a lower resolution."
        )
