"""Rest and peak as two pictures that coincide where the face did not move."""

import cv2
import numpy as np

from facemetry.core.faces import Expression, StabilisedPair
from facemetry.core.frontal import FACE_GRID, read_field
from facemetry.core.tasks import Task
from facemetry.stabilization.skin_pose import still_points

_MAX_TURN_DEG = 15
_LEAST_MATCH = 0.6
_MAX_SLIP_MM = 1.5
_MAX_LIGHT_ERROR = 0.25
_PATCH_PX = (13, 13)


def stabilise(expression: Expression, task: Task) -> StabilisedPair:
    """Both are seen from the front by their 3D poses, and the peak is lit as the rest is."""
    rest, peak = expression.rest.view(FACE_GRID), expression.peak.view(FACE_GRID)
    still = still_points(task)
    at = FACE_GRID.to_pixels(expression.rest.places_mm[still])
    before, after = (
        read_field(cv2.blur(v, _PATCH_PX).astype(np.float32), at) + 1 for v in (rest, peak)
    )
    change = np.log(before / after)
    # One gain for each colour, and a slope across the face for light that has come round.
    gain = np.median(change, 0)
    across = expression.rest.places_mm[still, 0]
    slope = float(across @ (change - gain).mean(1) / (across @ across))
    columns_mm = FACE_GRID.nodes_mm(1)[:1, :, :1]
    relit = np.clip(peak * np.exp(gain + slope * columns_mm), 0, 255).round().astype(np.uint8)
    light_error = np.quantile(np.abs((change - gain).mean(1) - slope * across), 0.8)
    failures = {
        "the head turned too far": expression.head_turn_deg > _MAX_TURN_DEG,
        "the still skin could not be matched": np.median(expression.skin.match[still])
        < _LEAST_MATCH,
        "too little of the face stayed still": _slip_mm(expression, task) > _MAX_SLIP_MM,
        "the light changed unevenly": light_error > _MAX_LIGHT_ERROR,
    }
    return StabilisedPair(
        rest, relit, next((why for why, failed in failures.items() if failed), None)
    )


def _slip_mm(expression: Expression, task: Task) -> float:
    moved = (expression.peak.points_mm - expression.rest.points_mm)[still_points(task), :2]
    return float(np.median(np.linalg.norm(moved, axis=1)))
