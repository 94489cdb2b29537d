"""Undoing the mesh's pull toward symmetry.

The network has learnt that faces are symmetric, and sees only about three quarters of a droop. So
the picture is warped until the known part of the droop is gone, and the network finds the rest.
"""

import threading
from dataclasses import replace

import cv2
import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.faces import TrackedFace
from facemetry.core.geometry import Square, apply_affine, smooth_field
from facemetry.core.landmarks import (
    EYE_CORNERS,
    MIRROR,
    NASION,
    SKIN_POINTS,
    USUAL_PUPIL_DISTANCE_MM,
    eye_middles,
)
from facemetry.core.pictures import Picture
from facemetry.tracking.mesh_network import VIEW_PX, MeshNetwork

_MARGIN, _STRIDE_PX, _REACH_MM = 1.5, 8, 8
_thread = threading.local()


def eye_step(mesh_px: Floats) -> Floats:
    """About a millimetre in the image, from the right eye toward the left."""
    right, left = eye_middles(mesh_px[:, :2])
    return (left - right) / USUAL_PUPIL_DISTANCE_MM


def with_full_asymmetry(face: TrackedFace) -> TrackedFace:
    points, step = face.mesh_px[:, :2], eye_step(face.mesh_px)
    midline = points[[NASION, *EYE_CORNERS[1::2]]].mean(0)

    def evened(places: Floats) -> Floats:
        twins = places[MIRROR]
        return (places + twins) / 2 - np.outer((twins - midline) @ step, step) / (step @ step)

    even = evened(points)

    def to_picture(places: Floats) -> Floats:
        skin, reach = slice(SKIN_POINTS), _REACH_MM * float(np.linalg.norm(step))
        # About the midline, as the field is computed in single precision.
        return smooth_field(even[skin] - midline, (points - even)[skin], places - midline, reach)

    to_image = Square.around(even[:SKIN_POINTS], step, _MARGIN).view_to_image(VIEW_PX)
    pixels = apply_affine(to_image, np.dstack(np.meshgrid(*[np.arange(VIEW_PX, dtype=float)] * 2)))
    nodes = cv2.resize(pixels, (VIEW_PX // _STRIDE_PX,) * 2)
    smooth = replace(face.picture, planes=(cv2.GaussianBlur(face.picture.planes[0], (0, 0), 1.2),))
    warped = smooth.at(pixels + cv2.resize(to_picture(nodes), (VIEW_PX, VIEW_PX)))
    found = apply_affine(to_image, _mesh_of(Picture.from_rgb(warped)))
    # The symmetric part stays, as it is the mean of more views.
    found = even + found - evened(found)
    return replace(face, mesh_px=np.c_[found + to_picture(found), face.mesh_px[:, 2]])


def _mesh_of(view: Picture) -> Floats:
    if not hasattr(_thread, "network"):
        _thread.network = MeshNetwork()
    whole = Square((VIEW_PX - 1) / 2, (VIEW_PX - 1) / 2, VIEW_PX)
    straight, flipped = (_thread.network(view, whole, flip).points for flip in (False, True))
    return (straight + flipped[MIRROR])[:, :2] / 2
