"""Whether two photos show one person."""

import numpy as np

from facemetry.core.faces import Expression
from facemetry.core.frontal import FACE_GRID, local_correlation, read_field
from facemetry.core.tasks import Task
from facemetry.stabilization.skin_pose import NOSE, still_points

# For each part: the likeness that hardly any stranger reaches, as it lies and after flow.
_PARTS = (
    (still_points(Task.SHOW_TEETH), 0.37, 0.77),
    (still_points(Task.FROWN), 0.29, 0.66),
    (NOSE, 0.6, 0.84),
)


def is_same_face(expression: Expression) -> bool:
    """A stranger differs everywhere, while an effort leaves the upper face, the lower or the nose.

    So one like part is enough, and the task is not asked which: weak faces recruit other muscles.
    """
    rest, peak = expression.rest, expression.peak
    alike = local_correlation(rest.texture, peak.texture, FACE_GRID)
    in_place = read_field(alike, FACE_GRID.to_pixels(rest.places_mm))
    return any(
        np.mean(in_place[part]) > least or np.mean(expression.skin.match[part]) > least_after_flow
        for part, least, least_after_flow in _PARTS
    )
