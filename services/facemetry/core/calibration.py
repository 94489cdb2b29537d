"""A colour camera and a depth camera, and how they are mounted. docs/depth.md has the format.

A camera's frame is in mm: +x to the right of its stored picture, +y down and +z ahead.
"""

from functools import lru_cache
from typing import Annotated, Literal

import cv2
import numpy as np
from pydantic import Field, PositiveFloat, field_validator

from facemetry.core.arrays import Floats
from facemetry.core.result import Record

Triple = tuple[float, float, float]


class Camera(Record):
    width: Annotated[int, Field(gt=0)]
    height: Annotated[int, Field(gt=0)]
    fx: PositiveFloat
    fy: PositiveFloat
    cx: float
    cy: float
    distortion: Annotated[tuple[float, ...], Field(max_length=8)] = ()
    """In OpenCV's order: k1, k2, p1, p2, k3, k4, k5, k6."""

    def project(self, points_mm: Floats) -> Floats:
        """(n, 3) points as pixels."""
        flat = points_mm[:, :2] / points_mm[:, 2:]
        if not any(self.distortion) or not len(flat):
            return flat * (self.fx, self.fy) + (self.cx, self.cy)
        still = np.zeros(3)
        return cv2.projectPoints(points_mm, still, still, *self._lens)[0][:, 0]

    def rays(self, pixels: Floats) -> Floats:
        """The (n, 3) points at z = 1 that show at some pixels."""
        flat = cv2.undistortPoints(pixels.astype(float)[:, None], *self._lens)[:, 0]
        return np.c_[flat, np.ones(len(flat))]

    @property
    def _lens(self) -> tuple[Floats, Floats]:
        matrix = np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]])
        return matrix, np.pad(np.array(self.distortion, float), (0, 8 - len(self.distortion)))


@lru_cache(maxsize=2)
def all_rays(camera: Camera) -> Floats:
    pixels = np.dstack(np.meshgrid(np.arange(camera.width), np.arange(camera.height)))
    return camera.rays(pixels.reshape(-1, 2)).reshape(camera.height, camera.width, 3)


class Mounting(Record):
    rotation: tuple[Triple, Triple, Triple]
    translation_mm: Triple

    @field_validator("rotation")
    @classmethod
    def _is_a_rotation(cls, rows: tuple[Triple, Triple, Triple]) -> tuple[Triple, Triple, Triple]:
        matrix = np.array(rows)
        if not np.allclose(matrix @ matrix.T, np.eye(3), atol=0.01) or np.linalg.det(matrix) < 0:
            raise ValueError("it is not a rotation matrix")
        return rows


class Calibration(Record):
    format_version: Literal[1] = 1
    color: Camera
    depth: Camera
    depth_to_color: Mounting
    depth_unit_mm: PositiveFloat = 1
    mirrored: bool | None = None
    """Whether both pictures are stored as mirror images. The cameras describe them as stored."""
    depth_offset_s: float = 0
    """Added to the depth frames' times, to put them on the colour video's clock."""
    depth_times_s: tuple[float, ...] | None = None
    """Each depth frame's time after the first colour frame, in place of the file's own."""
