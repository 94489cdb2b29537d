from dataclasses import replace

import cv2
import numpy as np
import pytest

from facemetry.core.pictures import Picture
from facemetry.facs.gabor import FREQUENCIES, GaborBank
from facemetry.facs.points import POINTS, mirrored
from facemetry.facs.shape import delaunay_edges, edge_changes, procrustes_template
from facemetry.facs.smoothing import kalman_smooth


def test_the_template_ignores_place_size_and_tilt(face):
    points = face.points_mm[POINTS, :2]
    moved = [
        points @ cv2.getRotationMatrix2D((0, 0), a, s)[:, :2] + a for a, s in ((9, 2), (-9, 0.5))
    ]
    one, other = procrustes_template(points[None]), procrustes_template(np.array(moved))
    np.testing.assert_allclose(other / other.std(), one / one.std(), atol=2e-3)
    np.testing.assert_allclose(mirrored(one), one, atol=1e-6)


def test_edges_stretch_on_the_side_that_moved(face):
    rest = face.points_mm[POINTS, :2]
    template = procrustes_template(rest[None])
    edges, smile = delaunay_edges(template), rest.copy()
    smile[POINTS == 291] += 5
    assert (len(set(POINTS)), 430 < 2 * len(edges) < 500) == (159, True)
    changes = edge_changes(smile[None], rest, template, edges)[0]
    assert (changes[0].any(), np.abs(changes[1]).max() > 4) == (False, True)
    np.testing.assert_allclose(
        edge_changes(3 * smile[None], 3 * rest, template, edges)[0], changes, atol=1e-4
    )


@pytest.mark.parametrize(("band", "turn"), [(2, 0), (3, 1), (5, 3)])
def test_each_gabor_filter_answers_to_its_own_stripes(face, band, turn):
    y, x = np.mgrid[:720, :600] / face.pose.px_per_mm / (171 / 128)
    angle = turn * np.pi / 8
    wave = np.cos(2 * np.pi * FREQUENCIES[band] * (x * np.cos(angle) + y * np.sin(angle)))
    striped = Picture.from_rgb(np.dstack([128 + 50 * wave] * 3).astype(np.uint8))
    right, left = GaborBank(face).pooled(replace(face, picture=striped))[:, 2]
    assert np.unravel_index(right.argmax(), right.shape) == (band, turn)
    assert np.unravel_index(left.argmax(), left.shape) == (band, -turn % 8)


def test_kalman_smoothing_removes_noise_without_lag_or_bridging():
    time_s = np.cumsum(np.random.default_rng(0).uniform(0.005, 0.02, 400))
    true = np.tile(4 * np.sin(4 * time_s)[:, None, None], (1, 50, 2))
    readable = (np.arange(400) < 200) | (np.arange(400) > 220)
    frames = np.flatnonzero(readable & (np.arange(400) % 7 != 3))
    noisy = true[frames] + np.random.default_rng(1).normal(0, 0.25, true[frames].shape)
    smooth = kalman_smooth(time_s, frames, noisy, readable)
    assert np.isnan(smooth[~readable]).all()
    assert (smooth - true)[readable].std() < 0.15
