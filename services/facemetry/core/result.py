"""The result of one examination: what `analyze` returns, and `result.json` holds."""

from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, ConfigDict, Field, computed_field

from facemetry.core.sides import Side
from facemetry.core.tasks import Task

if TYPE_CHECKING:
    import pandas as pd

DISCLAIMER = "Facemetry is not clinically validated and is not a medical device."
MEASURING_VERSION = 2
"""Raised whenever the same recording gives other values. Values compare only within one."""
FIRST_MEASURING_VERSION = 1
"""That of whatever was stored without one."""
MEASURE_COLUMNS = (
    "task",
    "repetition",
    "side",
    "measure",
    "value",
    "unit",
    "uncertainty",
    "reason",
    "source",
)
Unit = Literal["mm", "mm2", "ml", "deg", "s", "mm/s", "%"]
Source = Literal["colour", "depth"]
ScaleSource = Literal["iris", "pupil_distance", "depth"]
Sides = Literal["assumed", "declared", "verified", "withheld"]
Level = Literal[1, 2, 3, 4]
Finding = Literal["transverse_smile", "rolled_up_eye"]
TaskSource = Literal["tones", "log", "log_and_tones", "movement", "photos"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Measure(Record):
    side: Side
    name: str
    unit: Unit
    value: float | None = None
    uncertainty: float | None = None
    """Half the width of a 95% interval."""
    reason: str | None = None
    """Why there is no value."""

    source: Source = "colour"

    @classmethod
    def of(
        cls,
        side: Side,
        name: str,
        unit: Unit,
        value: float,
        standard_error: float,
        source: Source = "colour",
    ) -> "Measure":
        rounded, half_width = round(float(value), 3) + 0.0, round(1.96 * float(standard_error), 3)
        return cls(
            side=side, name=name, unit=unit, value=rounded, uncertainty=half_width, source=source
        )


class Landmarks(Record):
    """The thesis's 68 landmarks. A point that is not known is None."""

    head_mm: list[tuple[float, float, float] | None]
    image_px: list[tuple[float, float] | None]
    sensor_mm: list[tuple[float, float, float] | None] | None = None
    """In the head frame, as the depth camera saw them."""
    tracker_error_mm: list[float | None] | None = None
    """Where the points were placed by hand: how far the tracker's are from them."""


class Subtraction(Record):
    """The change in grey over the brow, eye, nose, mouth and chin of the stabilised pictures."""

    sums: dict[Side, list[float]]
    shares: dict[Side, list[float]]
    """Of the largest possible sum."""


class Curves(Record):
    """The main measure over time, in mm."""

    time_s: list[float]
    values_mm: dict[Side, list[float | None]]


class Pictures(Record):
    """Rest and peak as JPEG, upright and unmirrored, with arrows as x, y, x, y from 0 to 1."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    rest: bytes
    peak: bytes
    arrows: dict[Side, list[tuple[float, float, float, float]]]
    landmarks: dict[str, list[tuple[float, float]]] = {}
    """The 68 in `rest` and `peak`, from 0 to 1."""
    stabilised: dict[str, bytes] = {}
    """`rest`, `peak` and their `difference`, as JPEG."""
    meshes: dict[str, bytes] = {}
    """`rest` and `peak`, as PLY."""
    surface_map: bytes | None = None
    """The surface's movement in colour, as JPEG."""


class Repetition(Record):
    task: Task
    repetition: int
    """From 1, within the task. Rejected repetitions keep their numbers."""
    status: Literal["ok", "no_movement", "rejected"]
    reason: str | None = None
    cue_s: float | None = None
    rest_s: float | None = None
    peak_s: float | None = None
    deliberate: bool = True
    """False for an uncued movement in passing, which can show strength but not weakness."""
    head_turn_deg: float | None = None
    """Between rest and peak."""
    measures: list[Measure] = []
    findings: dict[Side, list[Finding]] = {}
    rest_landmarks: Landmarks | None = None
    peak_landmarks: Landmarks | None = None
    subtraction: Subtraction | None = None
    stabilization_failure: str | None = None
    """Why there is no `subtraction`."""
    depth_failure: str | None = None
    """Why this repetition has colour-only values, in a recording with depth."""
    curves: Curves | None = None
    pictures: Pictures | None = Field(default=None, exclude=True, repr=False)
    """For the report only: `result.json` holds no picture of the face."""

    def measure(self, name: str, side: Side) -> Measure | None:
        """None where it has no value."""
        found = (m for m in self.measures if (m.name, m.side) == (name, side))
        return next((measure for measure in found if measure.value is not None), None)


class Grade(Record):
    task: Task
    side: Side
    grade: Level | None = None
    grade_low: Level | None = None
    grade_high: Level | None = None
    """The grades that the 95% interval of the best repetition reaches."""
    at_least: bool = False
    """True where the patient may be able to do more than the recording shows."""
    source: Literal["rule", "clinician"] = "rule"
    provisional: bool = False
    """True where the limits rest on no published healthy values."""
    value_mm: float | None = None
    """The median of the main measure over the usable repetitions."""
    uncertainty_mm: float | None = None
    value_source: Source = "colour"
    repetitions: int = 0
    best_mm: float | None = None
    best_repetition: int | None = None
    """The grade follows this one."""
    findings: list[Finding] = []
    """Those of the best repetition."""
    note: str | None = None


class BundleUse(Record):
    name: str
    sha256: str
    synthetic: bool


class Prediction(Record):
    """By a trained model: a grade if it has a task, and otherwise a target such as `fshd`."""

    bundle: str
    target: str
    task: Task | None = None
    side: Side | None = None
    value: int | None = None
    """The median of `probabilities`; 1 or 0 for yes or no. None where the model declined."""
    probabilities: dict[int, float] = {}
    note: str | None = None


class Scale(Record):
    source: ScaleSource
    relative_error: float
    """One standard error."""
    pupil_distance_mm: float


class QualityCheck(Record):
    name: str
    finding: str
    advice: str | None = None
    """What to change in a retake; None where the check passed."""


class Result(Record):
    format_version: Literal[1] = 1
    software_version: str
    measuring_version: int = FIRST_MEASURING_VERSION
    disclaimer: str = DISCLAIMER
    input_name: str
    task_source: TaskSource
    sides: Sides
    """Assumed to be unmirrored, declared to be mirrored or not, verified by a turn of the head, or
    withheld because that turn went the other way."""
    mirrored: bool
    scale: Scale
    grades: list[Grade]
    repetitions: list[Repetition]
    quality: list[QualityCheck]
    synthetic: bool = False
    bundles: list[BundleUse] = []
    predictions: list[Prediction] = []
    unused_bundles: list[str] = []
    """For each of a server's active bundles that was left out, why."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def fshd_probability(self) -> float | None:
        """Among people like those that the model was trained on."""
        found = self.prediction("fshd")
        return found.probabilities.get(1) if found else None

    def prediction(self, target: str) -> Prediction | None:
        """A grader's target is its task and side, as in `show_teeth_left`."""
        return next((own for own in self.predictions if own.target == target), None)

    def grade(self, task: Task | str, side: Side | str) -> Grade:
        return next(g for g in self.grades if (g.task, g.side) == (Task(task), Side(side)))

    def measure_rows(self) -> list[tuple[str | float | None, ...]]:
        return [
            (
                r.task.value,
                r.repetition,
                m.side.value,
                m.name,
                m.value,
                m.unit,
                m.uncertainty,
                m.reason,
                m.source,
            )
            for r in self.repetitions
            for m in r.measures
        ]

    def to_frame(self) -> "pd.DataFrame":
        """One row for each measure, as in `measures.csv`."""
        import pandas as pd

        frame = pd.DataFrame(self.measure_rows(), columns=list(MEASURE_COLUMNS))
        return frame.astype(
            {"repetition": int, "value": float, "uncertainty": float, "reason": "str"}
        )
