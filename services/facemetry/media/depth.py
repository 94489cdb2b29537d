"""Reading depth that goes with a video or a photo."""

from pathlib import Path

import numpy as np
from PIL import Image

from facemetry.core.calibration import Calibration, Camera
from facemetry.core.depth import DepthFrames
from facemetry.core.errors import InputError
from facemetry.core.pictures import Picture
from facemetry.media.track import Track
from facemetry.media.video import Video

_PAIRED_S = 0.05
_MAX_FRAMES = 15


class DepthVideo(Track):
    def __init__(self, path: Path, calibration: Calibration, colour: Video) -> None:
        super().__init__(path, "DEPTH")
        if path.samefile(colour.path) and self.index.stream == colour.index.stream:
            raise InputError(f"{path.name} has no depth track. Give the depth video with --depth.")
        if not self.first_frame.format.name.startswith("gray16"):
            raise InputError(f"{path.name} is not a depth video: its frames are not 16-bit grey.")
        _check_size(colour.path.name, colour.stored_size, "color", calibration.color)
        _check_size(path.name, self.stored_size, "depth", calibration.depth)
        self._calibration, self._image_to_stored = calibration, colour.image_to_stored
        # Tracks of one file share its clock; two files are taken to start together.
        times_s = self.times_s + (
            self.start_s - colour.start_s if path.samefile(colour.path) else 0
        )
        if calibration.depth_times_s is not None:
            if len(calibration.depth_times_s) < len(times_s):
                raise InputError(
                    f"The calibration has {len(calibration.depth_times_s)} depth times, but "
                    f"{path.name} has {len(times_s)} frames."
                )
            times_s = np.array(calibration.depth_times_s[: len(times_s)])
        self.colour_times_s = times_s + calibration.depth_offset_s

    def around(self, time_s: float, reach_s: float) -> DepthFrames | None:
        """The frames within reach of a time on the colour video's clock, if there are any."""
        apart_s = np.abs(self.colour_times_s - time_s)
        near = np.flatnonzero(apart_s <= max(reach_s, apart_s.min()) + 1e-3)
        if apart_s.min() > _PAIRED_S:
            return None
        nearest = near[np.argsort(apart_s[near])[:_MAX_FRAMES]]
        unit = np.float32(self._calibration.depth_unit_mm)
        depths = [frame.to_ndarray() * unit for _, frame in self.frames(nearest)]
        return DepthFrames(depths, self._calibration, self._image_to_stored) if depths else None


def depth_photo_path(photo: Path) -> Path:
    return photo.with_name(f"{photo.stem}.depth.png")


def read_depth_photo(
    photo: Path, picture: Picture, calibration: Calibration | None
) -> DepthFrames | None:
    path = depth_photo_path(photo)
    if calibration is None or not path.is_file():
        return None
    _check_size(photo.name, picture.planes[0].shape[1::-1], "color", calibration.color)
    try:
        with Image.open(path, formats=("PNG",)) as image:
            _check_size(path.name, image.size, "depth", calibration.depth)
            if image.mode != "I;16":
                raise InputError(f"{path.name} is not a depth picture: it is not 16-bit grey.")
            depth_mm = np.asarray(image) * np.float32(calibration.depth_unit_mm)
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{path.name} is damaged, or not a PNG picture.") from error
    return DepthFrames([depth_mm], calibration, picture.image_to_stored)


def _check_size(name: str, size: tuple[int, ...], role: str, camera: Camera) -> None:
    if size != (camera.width, camera.height):
        raise InputError(
            f"The calibration does not fit {name}: its {role} camera is {camera.width} x "
            f"{camera.height}, but the picture is {size[0]} x {size[1]}."
        )
