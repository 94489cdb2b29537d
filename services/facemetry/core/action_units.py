"""The 15 action units of Hamm et al. 2011, and their course through a recording."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from facemetry.core.arrays import Flags, Floats
from facemetry.core.result import BundleUse
from facemetry.core.sides import Side
from facemetry.core.signals import runs

if TYPE_CHECKING:
    import pandas as pd

UNITS = {
    "AU1": "Inner brow raiser",
    "AU2": "Outer brow raiser",
    "AU4": "Brow lowerer",
    "AU5": "Upper lid raiser",
    "AU6": "Cheek raiser",
    "AU7": "Lid tightener",
    "AU9": "Nose wrinkler",
    "AU10": "Upper lip raiser",
    "AU12": "Lip corner puller",
    "AU15": "Lip corner depressor",
    "AU17": "Chin raiser",
    "AU18": "Lip puckerer",
    "AU20": "Lip stretcher",
    "AU23": "Lip tightener",
    "AU25": "Lips part",
}
COLLAPSED = {"AU24": "AU23", "AU26": "AU25"}
"""The paper counts each of these with its twin."""
PRESENT = 0.5
OF_THE_BROWS, OF_THE_EYES = ("AU1", "AU2", "AU4"), ("AU5", "AU6", "AU7")


@dataclass(frozen=True)
class Event:
    unit: str
    start_s: float
    end_s: float
    peak_s: float
    left: float
    right: float
    """Both at the peak."""

    @property
    def side(self) -> Side | None:
        """Only where the other side is clearly short of it."""
        if 4 * min(self.left, self.right) > max(self.left, self.right):
            return None
        return Side.LEFT if self.left > self.right else Side.RIGHT


@dataclass(frozen=True)
class Profiles:
    """NaN is a frame in which the face could not be read, or a unit that was covered in all."""

    time_s: Floats
    by_side: Floats
    """(frames, UNITS, Side), from 0 to 1."""
    eye_closure: Floats
    """(frames, Side), from 0 to 1. It is no unit of the paper, and blinks show in it."""
    faces: dict[float, bytes] = field(default_factory=dict, repr=False)
    """A few each second, as JPEG, by time."""

    @property
    def whole(self) -> Floats:
        """A unit on one side is present, as in FACS."""
        return self.by_side.max(-1)

    @property
    def seen(self) -> Flags:
        return np.isfinite(np.fmax.reduce(self.whole, 1))

    def events(self) -> list[Event]:
        """Each stretch in which a unit is present, in the order of their starts."""
        found, whole = [], self.whole
        for n, unit in enumerate(UNITS):
            for run in runs(whole[:, n] >= PRESENT):
                times_s, peak = self.time_s[run].round(3), self.by_side[run, n].sum(1).argmax()
                right, left = self.by_side[run, n][peak].astype(float).round(3).tolist()
                start_s, end_s, peak_s = times_s[[0, -1, peak]].tolist()
                found.append(Event(unit, start_s, end_s, peak_s, left, right))
        return sorted(found, key=lambda event: event.start_s)

    def columns(self) -> dict[str, Floats]:
        """Those of `aus.csv`."""
        columns = {"time_s": self.time_s, **dict(zip(UNITS, self.whole.T, strict=True))}
        sided = [*self.by_side.swapaxes(0, 1), self.eye_closure]
        for name, values in zip([*UNITS, "eye_closure"], sided, strict=True):
            for side in (Side.LEFT, Side.RIGHT):
                columns[f"{name}_{side}"] = values[:, list(Side).index(side)]
        return columns


@dataclass(frozen=True)
class Coding:
    """What `facemetry facs` finds in a recording."""

    input_name: str
    profiles: Profiles
    neutral: str
    """Where the neutral face came from."""
    neutral_face: bytes = field(repr=False)
    mirrored: bool | None
    bundle: BundleUse | None = None
    trained_units: tuple[str, ...] = ()
    """The others are by rule."""
    unused_bundles: tuple[str, ...] = ()
    """As in `Result`."""
    warnings: tuple[str, ...] = ()
    """What went wrong in the recording."""

    def to_frame(self) -> "pd.DataFrame":
        """As `aus.csv`."""
        import pandas as pd

        return pd.DataFrame(self.profiles.columns())
