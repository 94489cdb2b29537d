"""Geometry by the edges of a triangulated template (Hamm et al. 2011, 3.1.2)."""

import numpy as np

from facemetry.core.arrays import Floats, Indices
from facemetry.facs.drag import without_drag
from facemetry.facs.points import halves, mirrored

_ROUNDS = 5


def procrustes_template(faces_mm: Floats) -> Floats:
    """The mean of (faces, 159, 2) and their mirror images, each turned and scaled onto it."""
    shapes = _centred(np.concatenate([faces_mm, mirrored(faces_mm)]))
    template, size = shapes.mean(0), np.linalg.norm(shapes, axis=1).mean()
    for _ in range(_ROUNDS):
        template = (shapes * _similarity(shapes, template)[:, None]).mean(0)
        template *= size / np.linalg.norm(template)
    return np.c_[template.real, template.imag]


def delaunay_edges(template_mm: Floats) -> Indices:
    """Of half the face, which the other half mirrors. So an edge means the same on each side."""
    from scipy.spatial import Delaunay

    triangles = Delaunay(halves(template_mm)[0]).simplices
    return np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)


def edge_changes(
    points_mm: Floats, neutral_mm: Floats, template_mm: Floats, edges: Indices
) -> Floats:
    """(frames, Side, edges): each one's stretch from the neutral face, at the template's size.

    Head movement is gone already, so the neutral face's alignment holds for all frames.
    """
    scale = np.abs(_similarity(_centred(neutral_mm), _centred(template_mm)))

    def lengths(half: Floats) -> Floats:
        return np.linalg.norm(half[..., edges[:, 0], :] - half[..., edges[:, 1], :], axis=-1)

    rest = halves(neutral_mm)
    return (lengths(without_drag(halves(points_mm), rest)) - lengths(rest)) * np.float32(scale)


def _centred(points: Floats) -> Floats:
    """As complex numbers, for which a turn and a scale are one factor."""
    shapes = points[..., 0] + 1j * points[..., 1]
    return shapes - shapes.mean(-1, keepdims=True)


def _similarity(shapes: Floats, template: Floats) -> Floats:
    return (shapes.conj() * template).sum(-1) / (np.abs(shapes) ** 2).sum(-1)
