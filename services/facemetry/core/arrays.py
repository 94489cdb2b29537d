"""Names for the array types that the stages pass around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Indices = NDArray[np.integer[Any]]
Pixels = NDArray[Any]
"""An image, rows first. Its type is loose because OpenCV's is."""
