"""The range at any place in the image, between the sensor's points and across small holes."""

import numpy as np
from scipy.spatial import KDTree

from facemetry.core.arrays import Floats
from facemetry.core.depth import Cloud

_NEIGHBOURS = 20
_REACH, _WIDTH = 1.8, 1.3
"""In spacings of the points: to the nearest one, and of the weights."""
_OTHER_SURFACE = 0.025


class RangeLookup:
    def __init__(self, cloud: Cloud) -> None:
        self.cloud = cloud
        self._tree = KDTree(cloud.image_xy)

    def __call__(self, image_xy: Floats) -> Floats:
        """A local plane through the nearest point's own surface; NaN where no point is near."""
        cloud = self.cloud
        if len(cloud.range_mm) < _NEIGHBOURS:
            return np.full(len(image_xy), np.nan)
        distances, near = self._tree.query(image_xy, _NEIGHBOURS)
        ranges, apart = cloud.range_mm[near], distances / cloud.spacing_px
        rises = ranges - ranges[:, :1]
        weights = np.exp(-((np.minimum(apart, 8) / _WIDTH) ** 2) / 2)
        weights *= np.abs(rises) < _OTHER_SURFACE * ranges
        offsets = (cloud.image_xy[near] - image_xy[:, None]) / cloud.spacing_px
        terms = np.concatenate([np.ones_like(offsets[..., :1]), offsets], -1)
        weighted = (terms * weights[..., None] / weights.sum(1)[:, None, None]).transpose(0, 2, 1)
        # The slopes are damped, as points on one side only would let the plane tip.
        plane = np.linalg.solve(
            weighted @ terms + np.diag([0, 0.03, 0.03]), weighted @ rises[..., None]
        )
        return np.where(apart[:, 0] < _REACH, ranges[:, 0] + plane[:, 0, 0], np.nan)
