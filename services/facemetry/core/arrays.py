"""Names for the array types that the stages pass around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# Loose, because OpenCV's own annotations do not keep an array's type.
Floats = NDArray[Any]
Pixels = NDArray[Any]
"""An image, rows first."""
Flags = NDArray[np.bool_]
Indices = NDArray[np.integer[Any]]
