"""The tracker's 478-point mesh (MediaPipe's numbering), and the thesis's 68 landmarks on it."""

from dataclasses import dataclass, fields

import numpy as np

from facemetry.core.arrays import Floats, Indices
from facemetry.core.sides import Side

IRIS_MM = 11.7
"""The mean width of the cornea, which varies by 3.6% between people."""
USUAL_PUPIL_DISTANCE_MM = 63.0
MESH_POINTS = 478
SKIN_POINTS = 468
"""The points after these outline the irises."""

# fmt: off
_MIDLINE = [
    0, 1, 2, 4, 5, 6, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 94, 151, 152, 164, 168, 175,
    195, 197, 199, 200,
]
# fmt: on
RIGHT_HALF = np.r_[np.setdiff1d(np.arange(248), _MIDLINE), 468:473]
LEFT_HALF = np.r_[248:468, 473, 476, 475, 474, 477]
MIRROR = np.arange(MESH_POINTS)
"""For each point, its twin on the other side."""
MIRROR[RIGHT_HALF], MIRROR[LEFT_HALF] = LEFT_HALF, RIGHT_HALF

FOREHEAD, NASION, CHIN = 151, 168, 199
UPPER_LIP_EDGE, LOWER_LIP_EDGE, LOWER_LIP_BOTTOM = 13, 14, 17
GLABELLA, PHILTRUM = [8, 9], [0]
"""Between the brows, and where the philtrum meets the upper lip."""


@dataclass(frozen=True)
class HalfFace:
    """Mesh indices on one side. Lines run from the outer end to the inner one."""

    brow: list[int]
    mid_brow: list[int]
    """The upper and lower edge of the hair."""
    inner_brow: list[int]
    """The upper and lower edge of the brow's head."""
    upper_lid: list[int]
    lower_lid: list[int]
    lid_skin: list[int]
    pupil: list[int]
    iris_across: list[int]
    corner: list[int]
    upper_lip: list[int]
    """The border with the skin, from the corner to the midline."""
    lower_lip: list[int]
    upper_lip_edge: list[int]
    """The border with the mouth's opening."""
    lower_lip_edge: list[int]
    upper_cheek: list[int]
    cheek: list[int]
    cheek_front: list[int]
    """Without the points near the face's outline, which a turn of the head shifts."""

    @property
    def upper_lid_middle(self) -> list[int]:
        return self.upper_lid[3:6:2]

    @property
    def lower_lid_middle(self) -> list[int]:
        return self.lower_lid[3:6:2]

    @property
    def eye_corners(self) -> list[int]:
        return self.upper_lid[::8]

    @property
    def eye(self) -> list[int]:
        return self.upper_lid + self.lower_lid[-2:0:-1]


_RIGHT = HalfFace(
    brow=[70, 63, 105, 66, 107],
    mid_brow=[105, 66, 52, 65],
    inner_brow=[107, 55],
    upper_lid=[33, 246, 161, 160, 159, 158, 157, 173, 133],
    lower_lid=[33, 7, 163, 144, 145, 153, 154, 155, 133],
    lid_skin=[29, 27, 28],
    pupil=[468],
    iris_across=[471, 469],
    corner=[61],
    upper_lip=[61, 185, 40, 39, 37, 0],
    lower_lip=[61, 146, 91, 181, 84, 17],
    upper_lip_edge=[78, 191, 80, 81, 82, 13],
    lower_lip_edge=[78, 95, 88, 178, 87, 14],
    upper_cheek=[117, 118, 119, 101],
    cheek=[187, 207, 213, 192, 214, 138, 135],
    cheek_front=[187, 207, 192, 214],
)
HALF = {
    Side.RIGHT: _RIGHT,
    Side.LEFT: HalfFace(*(MIRROR[getattr(_RIGHT, f.name)].tolist() for f in fields(HalfFace))),
}
EYE_CORNERS = [index for half in HALF.values() for index in half.eye_corners]
MOUTH_OPENING = (
    _RIGHT.upper_lip_edge
    + HALF[Side.LEFT].upper_lip_edge[-2::-1]
    + HALF[Side.LEFT].lower_lip_edge[1:]
    + _RIGHT.lower_lip_edge[-2:0:-1]
)

# Not iBUG-68 inside the mouth: 60 to 62 are the upper inner lip, 63 to 65 the lower, and 66 and
# 67 the folds beside the corners, which the thesis puts on 48 and 54 when it sees no fold.
# fmt: off
THESIS_68 = np.array([
    127, 234, 93, 132, 172, 136, 150, 176, 152, 400, 379, 365, 397, 361, 323, 454, 356,
    70, 63, 105, 66, 107, 336, 296, 334, 293, 300,
    168, 197, 5, 4, 98, 97, 2, 326, 327,
    33, 160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380,
    61, 40, 37, 0, 267, 270, 291, 321, 314, 17, 84, 91,
    81, 13, 311, 402, 14, 178, 61, 291,
])
THESIS_MIRROR = np.array([
    16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0,
    26, 25, 24, 23, 22, 21, 20, 19, 18, 17,
    27, 28, 29, 30, 35, 34, 33, 32, 31,
    45, 44, 43, 42, 47, 46, 39, 38, 37, 36, 41, 40,
    54, 53, 52, 51, 50, 49, 48, 59, 58, 57, 56, 55,
    62, 61, 60, 65, 64, 63, 67, 66,
])
# fmt: on
THESIS_FROM_IBUG = np.r_[0:60, 61:64, 65:68, 48, 54]


def both_sides(indices: list[int]) -> Indices:
    """Some points of the mesh together with their twins."""
    return np.union1d(indices, MIRROR[indices])


def middle(points: Floats, indices: list[int]) -> Floats:
    """The mean of some points of (..., 478, axes) meshes."""
    return points[..., indices, :].mean(-2)


def eye_middles(points: Floats) -> tuple[Floats, Floats]:
    """Halfway between the corners of the right eye, and of the left."""
    right, left = (middle(points, HALF[side].eye_corners) for side in Side)
    return right, left


def eye_gap(points_mm: Floats, side: Side) -> Floats:
    """The opening between the lids, at the thesis's 37 and 38 over 41 and 40."""
    half = HALF[side]
    apart = middle(points_mm, half.upper_lid_middle) - middle(points_mm, half.lower_lid_middle)
    return np.maximum(apart[..., 1], 0)


def lip_gap(points_mm: Floats) -> Floats:
    return np.maximum(points_mm[..., UPPER_LIP_EDGE, 1] - points_mm[..., LOWER_LIP_EDGE, 1], 0)


def lip_thickness(points_mm: Floats, side: Side) -> float:
    """The height of both lips together, a little to one side of the middle."""
    half = HALF[side]
    lines = (half.upper_lip, half.upper_lip_edge, half.lower_lip_edge, half.lower_lip)
    return float(np.array([points_mm[line[3:5], 1].mean() for line in lines]) @ (1, -1, 1, -1))


def pupil_distance(points_mm: Floats) -> float:
    right, left = (middle(points_mm, HALF[side].pupil) for side in Side)
    return float(np.linalg.norm(left - right))
