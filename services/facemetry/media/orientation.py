"""From pixels as stored to an upright, unmirrored image with square pixels."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.errors import MirrorUnknownError


def orient(
    name: str, stored_size: tuple[int, int], display: Floats, mirrored: bool | None
) -> tuple[Floats, tuple[int, int]]:
    """The affine map from the image to the stored pixels, and the image's size.

    `display` is the 2 x 2 map from stored to shown directions that the metadata asks for.
    `mirrored` says whether the picture, shown that way, is a mirror image; None is unknown.
    """
    if mirrored is None and np.linalg.det(display) < 0:
        raise MirrorUnknownError(
            f"The metadata of {name} reflects the picture, so left and right are uncertain. "
            "Open it in a viewer that obeys the metadata, then pass --mirrored if it shows the "
            "patient as in a mirror (writing reads backwards), or --not-mirrored if it does not."
        )
    linear = np.diag([-1.0, 1.0]) @ display if mirrored else display
    size = np.abs(linear) @ stored_size
    to_image = np.eye(3)
    to_image[:2, :2] = linear
    to_image[:2, 2] = (size - 1) / 2 - linear @ (np.array(stored_size) - 1) / 2
    return np.linalg.inv(to_image), (round(size[0]), round(size[1]))
