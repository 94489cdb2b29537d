"""A synthetic cohort with a known truth, and three simulated raters who are often wrong."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from facemetry.core.people import SYNTHETIC_PREFIX
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.media.provenance import SYNTHETIC_COMMENT
from facemetry.synthetic.face import draw_face
from facemetry.synthetic.recording import swayed
from facemetry.synthetic.script import Efforts
from facemetry.synthetic.skin import CANVAS

RATERS = {"simulated-1": (0.0, 0.09), "simulated-2": (-0.06, 0.11), "simulated-3": (0.04, 0.14)}
"""Each one's bias and noise, in shares of full strength."""
_STRENGTH_FOR_GRADE = (0.15, 0.5, 0.8)
_EYE_CLOSES_AT = 0.4
_EYE_LIMITS = {
    Task.CLOSE_EYES_GENTLY: (_EYE_CLOSES_AT,) * 3,
    Task.CLOSE_EYES_FIRMLY: (_EYE_CLOSES_AT, 0.6, 0.8),
}
_SHARE_WITH_FSHD = 0.6


@dataclass(frozen=True)
class Person:
    code: str
    fshd: bool
    age: int
    female: bool
    strength: Efforts
    seed: tuple[int, int]

    @classmethod
    def draw(cls, seed: int, number: int) -> "Person":
        random = np.random.default_rng([seed, number])
        # In turn, so that a small cohort has both groups too.
        fshd = number * _SHARE_WITH_FSHD % 1 < _SHARE_WITH_FSHD - 0.01
        severity = random.uniform(0.05, 0.75) * fshd
        by_side = dict(zip(Side, random.normal(0, 0.12 * fshd, 2), strict=True))
        strength = {}
        for task in Task:
            by_task = random.normal(0, 0.2 * fshd)
            for side in Side:
                weakness = severity + by_task + by_side[side] + abs(random.normal(0, 0.06))
                strength[task, side] = float(np.clip(1 - weakness, 0, 1))
        age, female = int(random.integers(18, 75)), bool(random.integers(2))
        return cls(f"{SYNTHETIC_PREFIX}{number:03}", fshd, age, female, strength, (seed, number))

    def photograph(self, folder: Path, visit: int) -> None:
        """The person's face and reach stay from visit to visit. Effort and pose do not."""
        own, today = (np.random.default_rng([*self.seed, 1, n]) for n in (0, visit))
        stretch, tone = own.normal(1, 0.03, 2), own.uniform(0.6, 1.1) * own.normal(1, 0.03, 3)
        shape = np.c_[np.diag(stretch), (1 - stretch) * (CANVAS.width, CANVAS.height) / 2]
        poses: dict[str, Efforts] = {"rest": {}}
        for task in Task:
            reach = own.normal(1, 0.08) * today.normal(1, 0.04)
            poses[task] = self._efforts(task, reach)
        folder.mkdir(parents=True)
        for name, efforts in poses.items():
            face = swayed(draw_face(efforts), today.uniform(0, 20), shape)
            picture = Image.fromarray(cv2.multiply(face, (*tone, 0)))
            picture.save(folder / f"{name}.jpg", quality=92, comment=SYNTHETIC_COMMENT)

    def ratings(self, visit: int) -> list[tuple[str, Task, Side, int, bool]]:
        """Rater, task, side, grade, and whether the rater thought that it was FSHD."""
        random, rows = np.random.default_rng([*self.seed, 2, visit]), []
        for rater, (bias, noise) in RATERS.items():
            seen = {at: own + random.normal(bias, noise) for at, own in self.strength.items()}
            call = bool(np.mean(list(seen.values())) + random.normal(0, noise) < 0.78)
            for (task, side), strength in seen.items():
                limits = _EYE_LIMITS.get(task, _STRENGTH_FOR_GRADE)
                grade = 1 + sum(strength >= limit for limit in limits)
                rows.append((rater, task, side, int(grade), call))
        return rows

    def _efforts(self, task: Task, reach: float) -> Efforts:
        efforts = {}
        for side in Side:
            strength = self.strength[task, side]
            efforts[task, side] = strength * (1 if task.closes_eyes else reach)
            if task.closes_eyes:  # An eye closes with little strength; the rest buries its lashes.
                efforts[Task.CLOSE_EYES_GENTLY, side] = min(0.85 * strength / _EYE_CLOSES_AT, 1)
        return efforts
