"""A face as seen from straight ahead, with head movement removed."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from facemetry.core.arrays import Floats, Pixels
from facemetry.core.geometry import smooth_field
from facemetry.core.head import HeadPose
from facemetry.core.landmarks import SKIN_POINTS
from facemetry.core.pictures import Picture, log_light

_MATCH_WINDOW_MM = 8.5


@dataclass(frozen=True)
class Grid:
    """A raster on the frontal plane. Columns run along +x and rows along -y, as in a photo."""

    left_mm: float
    top_mm: float
    step_mm: float
    width: int
    height: int

    @classmethod
    def around(cls, centre_mm: Floats, width_mm: float, height_mm: float, step_mm: float) -> "Grid":
        width, height = round(width_mm / step_mm), round(height_mm / step_mm)
        left, top = (
            centre_mm[0] - step_mm * (width - 1) / 2,
            centre_mm[1] + step_mm * (height - 1) / 2,
        )
        return cls(float(left), float(top), step_mm, width, height)

    def to_pixels(self, points_mm: Floats) -> Floats:
        x, y = points_mm[..., 0].astype(float), points_mm[..., 1].astype(float)
        return np.stack([x - self.left_mm, self.top_mm - y], -1) / self.step_mm

    def to_mm(self, pixels: Floats) -> Floats:
        return pixels * (self.step_mm, -self.step_mm) + (self.left_mm, self.top_mm)

    def nodes_mm(self, stride: int) -> Floats:
        """The centres of blocks of about `stride` pixels: `fill` spreads their values back."""
        columns, rows = (
            (np.arange(size // stride) + 0.5) * size / (size // stride) - 0.5
            for size in (self.width, self.height)
        )
        x, y = self.left_mm + columns * self.step_mm, self.top_mm - rows * self.step_mm
        return np.stack(np.meshgrid(x, y, copy=False), -1)

    def fill(self, at_nodes: Floats) -> Floats:
        """Smooth values at all pixels. Within half a block of the edge they are not exact."""
        return cv2.resize(at_nodes.astype(np.float32), (self.width, self.height))

    def mask(self, outline_mm: Floats) -> Pixels:
        """1 inside a polygon, 0 outside."""
        inside = np.zeros((self.height, self.width), np.uint8)
        corners = np.rint(self.to_pixels(outline_mm) * 16).astype(np.int32)
        return cv2.fillPoly(inside, [corners], (1,), shift=4)


FACE_GRID = Grid.around(np.array([0.0, -28.0]), 176, 192, 0.5)
"""For rest and peak."""
COARSE_GRID = Grid.around(np.array([0.0, -30.0]), 160, 171, 4 / 3)
"""For every frame: about the resolution of the network's own view."""


@dataclass(frozen=True)
class Relief:
    """The height of the resting face above the frontal plane."""

    points_mm: Floats

    def height_mm(self, at_mm: Floats) -> Floats:
        return read_field(self._heights, FACE_GRID.to_pixels(at_mm))

    def lift(self, at_mm: Floats) -> Floats:
        return np.concatenate([at_mm[..., :2], self.height_mm(at_mm)[..., None]], -1)

    @cached_property
    def _heights(self) -> Floats:
        skin = self.points_mm[:SKIN_POINTS]
        nodes = FACE_GRID.nodes_mm(8)
        return FACE_GRID.fill(smooth_field(skin[:, :2], skin[:, 2:], nodes, reach=6))


@dataclass(frozen=True)
class FrontalFace:
    picture: Picture
    """In RGB."""
    pose: HeadPose
    points_mm: Floats
    """The (478, 3) mesh in the head frame."""
    relief: Relief
    """Rest and peak share one, so that still skin lies at the same place in both views."""
    grid: Grid = FACE_GRID

    def view(self, grid: Grid) -> Pixels:
        """The picture in RGB, laid on the relief and seen from the front."""
        nodes = self.relief.lift(grid.nodes_mm(4 if grid.height >= 100 else 1))
        return self.picture.at(grid.fill(self.pose.to_image(nodes)))

    @cached_property
    def texture(self) -> Pixels:
        """Local contrast as 8-bit grey, which changes little with the light."""
        light = log_light(self.view(self.grid))
        box = (round(3.5 / self.grid.step_mm) * 2 + 1,) * 2
        detail = cv2.GaussianBlur(light, (3, 3), 0.8) - cv2.blur(cv2.blur(light, box), box)
        return cv2.convertScaleAbs(detail / np.sqrt(detail**2 + 0.1**2), alpha=127, beta=128)

    @cached_property
    def places_mm(self) -> Floats:
        """Where the mesh's points show in a view."""
        return self.in_view(self.points_mm)

    def to_image(self, view_mm: Floats) -> Floats:
        return self.pose.to_image(self.relief.lift(view_mm))

    def in_view(self, points_mm: Floats) -> Floats:
        """Where head points show in a view: off the relief, an oblique camera shifts them."""
        image_xy, place = self.pose.to_image(points_mm), points_mm
        for _ in range(2):
            place = self.pose.at_height(image_xy, self.relief.height_mm(place))
        return place[..., :2]


def local_correlation(first: Pixels, second: Pixels, grid: Grid) -> Floats:
    """Of two textures, around each pixel."""
    window = (round(_MATCH_WINDOW_MM / 2 / grid.step_mm) * 2 + 1,) * 2
    a, b = (t.astype(np.float32) - cv2.boxFilter(t, cv2.CV_32F, window) for t in (first, second))
    ab, aa, bb = (cv2.blur(product, window) for product in (a * b, a * a, b * b))
    return ab / np.sqrt(np.abs(aa * bb) + 1)


def read_field(field: Floats, pixels: Floats) -> Floats:
    """A float32 image's values at (..., 2) pixel positions."""
    grid = pixels.astype(np.float32).reshape(-1 if pixels.ndim > 2 else 1, pixels.shape[-2], 2)
    values = cv2.remap(
        field, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
    )
    return values.reshape(*pixels.shape[:-1], *field.shape[2:])
