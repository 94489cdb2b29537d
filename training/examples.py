"""Labelled pictures to learn from: portraits, phantoms and the synthetic patient.

Each is cut out level, and scaled so that the middles of the eyes lie 63 units apart. Places are
in those units, which the code calls millimetres, from the middle of the eyes with y up.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from facemetry.core.arrays import Floats, Pixels
from facemetry.core.frontal import Grid
from facemetry.core.landmarks import HALF, THESIS_68, USUAL_PUPIL_DISTANCE_MM
from facemetry.core.pictures import Picture
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.synthetic.face import draw_face, drawn_outlines
from facemetry.synthetic.script import Palsy
from facemetry.synthetic.skin import CANVAS
from facemetry.tracking.tracker import Tracker

FACE = Grid.around(np.array([0.0, -40.0]), 150, 160, 1 / 3)

# In the London Set's templates. Lids run from the outer corner to the inner one.
_LIDS = [[[18, 19, 20, 21, 22], [18, 28, 29, 30, 22]], [[27, 26, 25, 24, 23], [27, 33, 32, 31, 23]]]
_LIPS = [87, 88, 89, 90, 91, 92, 93, 108, 107, 106, 105, 104, 95, 96, 97, 102, 101, 100]
_IBUG_LIDS = [[[36, 37, 38, 39], [36, 41, 40, 39]], [[45, 44, 43, 42], [45, 46, 47, 42]]]
_IBUG_LIPS = [*range(48, 60), 61, 62, 63, 65, 66, 67]
_PHANTOM_TASKS = [
    {},
    {"eyeBlink": 1.0},
    {"eyeBlink": 1.0, "eyeSquint": 0.3, "cheekRaiser": 0.7, "browDown": 0.6},
    {"browInnerUp": 0.9, "browOuterUp": 0.9, "eyeWide": 0.5},
]
_PHANTOM_MOUTHS = [
    {"mouthPucker": 1.2},
    {"mouthSmile": 0.9, "mouthUpperUp": 0.35, "mouthLowerDown": 0.35},
    {"mouthStretch": 0.9, "mouthLowerDown": 0.5},
    {"cheekPuff": 0.8},
    {"mouthFrown": 1.0, "mouthShrugLower": 0.6},
]


@dataclass(frozen=True)
class Example:
    rgb: Pixels
    """On FACE."""
    lids: Floats
    """(right and left, upper and lower, points, 2)"""
    lips: Floats
    """The thesis's landmarks 48 to 65."""
    pupils: Floats | None
    """None where the eyes have rolled up."""


def development_portraits(reference: Path) -> list[Path]:
    """Every other one. The benchmarks report on the rest."""
    folders = (reference / "data" / name for name in ("portraits", "more-portraits"))
    return [path for folder in folders for path in sorted(folder.glob("*.tem"))[::2]]


def portrait_pair(template_path: Path, tracker: Tracker) -> tuple[Example, Example]:
    """At rest and smiling. A smile has no template, so its lips are model-labelled by the mesh."""
    template = np.loadtxt(template_path, skiprows=1, max_rows=189)
    examples = []
    for suffix in ("", "-smile"):
        rgb = cv2.imread(str(template_path.with_name(f"{template_path.stem}{suffix}.jpg")))
        picture = Picture.from_rgb(rgb[..., ::-1].copy())
        mesh = tracker.closely(picture, tracker.faces(picture)[0].square).mesh_px[:, :2]
        lids = np.array([[mesh[h.upper_lid], mesh[h.lower_lid]] for h in HALF.values()])
        examples.append(_cut_out(picture, lids, mesh[THESIS_68[48:66]], mesh[[468, 473]]))
        if not suffix:
            rest = _cut_out(picture, template[_LIDS], template[_LIPS], template[:2], frame=lids)
    by_mesh, smile = examples
    # The mesh errs alike in both photos, though less at the corners of a broad smile.
    kept = np.ones((len(_LIPS), 2))
    widening_mm = np.ptp(smile.lips[:, 0]) - np.ptp(by_mesh.lips[:, 0])
    kept[[0, 6]], kept[12:] = 1 - np.interp(widening_mm, (3, 10), (0, 1)) * np.array([1, 0.4]), 0
    lips = smile.lips + kept * (rest.lips - by_mesh.lips)
    return rest, Example(smile.rgb, smile.lids, lips, smile.pupils)


def phantoms(
    reference: Path, template_path: Path, count: int, random: np.random.Generator
) -> Iterator[Example]:
    sys.dont_write_bytecode = True
    sys.path.append(str(reference / "phantom"))
    from camera import Camera
    from head import Head

    head, camera = Head(template_path.with_suffix(".jpg")), Camera(560, 640, 1500)
    for _ in range(count):
        shapes = {}
        for choices in (_PHANTOM_TASKS, _PHANTOM_MOUTHS):
            chosen = choices[random.integers(len(choices))]
            for side in "RL":
                strength = min(1, random.uniform(0, 1.5))
                shapes |= {f"{name}_{side}": strength * size for name, size in chosen.items()}
        for side, other in ("RL", "LR"):
            lead = shapes.get(f"mouthSmile_{side}", 0) - shapes.get(f"mouthSmile_{other}", 0)
            shapes[f"mouthDrag_{side}"] = max(lead, 0)
        shapes["eyeRoll_L"] = rolled = "eyeBlink_L" in shapes and random.random() < 0.5
        weights = np.array([shapes.get(name, 0) for name in head.shape_names], float)
        turn = Rotation.from_euler("xy", random.normal(0, 6, 2), degrees=True)
        posed, still = (
            turn.apply(vertices) * (1, -1, -1) + (0, -30, 550)
            for vertices in (head.pose(weights), head.neutral)
        )
        bgr = camera.colour(posed, head.triangles, head.paint(weights), head.texture)
        marks, at_rest = (camera.project(v[head.landmarks])[:, :2] for v in (posed, still))
        pupils = None if rolled else at_rest[[[37, 38, 40, 41], [43, 44, 46, 47]]].mean(1)
        picture = Picture.from_rgb(bgr[..., ::-1].copy())
        yield _cut_out(picture, marks[_IBUG_LIDS], marks[_IBUG_LIPS], pupils)


def synthetic_patients(count: int, random: np.random.Generator) -> Iterator[Example]:
    eye_tasks = [task for task in Task if not task.moves_mouth]
    mouth_tasks = [task for task in Task if task.moves_mouth]
    for _ in range(count):
        chosen = [tasks[random.integers(len(tasks))] for tasks in (eye_tasks, mouth_tasks)]
        efforts = {
            (task, side): float(np.clip(random.uniform(-0.3, 1.4), 0, 1))
            for task in chosen
            for side in Side
        }
        palsy = Palsy(list(Side)[random.integers(2)]) if random.random() < 0.5 else None
        lids, lips, pupils = map(CANVAS.to_pixels, drawn_outlines(efforts, palsy))
        rolled = palsy and chosen[0].closes_eyes
        picture = Picture.from_rgb(draw_face(efforts, palsy))
        yield _cut_out(picture, lids, lips, None if rolled else pupils)


def _cut_out(
    picture: Picture, lids: Floats, lips: Floats, pupils: Floats | None, frame: Floats | None = None
) -> Example:
    """From image coordinates. The corners of the lids, or those of `frame`, set the frame."""
    right, left = (lids if frame is None else frame)[:, 0, [0, -1]].mean(1)
    x, y = (left - right) / USUAL_PUPIL_DISTANCE_MM
    from_mm, origin = np.array([[x, y], [y, -x]]), (left + right) / 2
    view_to_image = np.eye(3)
    view_to_image[:2, :2] = from_mm * (FACE.step_mm, -FACE.step_mm)
    view_to_image[:2, 2] = origin + from_mm @ FACE.to_mm(np.zeros(2))

    def in_mm(points: Floats) -> Floats:
        return (points - origin) @ np.linalg.inv(from_mm).T

    rgb = picture.view(view_to_image, FACE.width, FACE.height)
    return Example(rgb, in_mm(lids), in_mm(lips), None if pupils is None else in_mm(pupils))
