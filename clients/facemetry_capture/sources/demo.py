"""The synthetic patient, who hears the tones and does the tasks: for trying the node out."""

import time
from collections.abc import Generator
from functools import cache
from itertools import count

import av
import numpy as np

from facemetry.core.arrays import Floats, Pixels
from facemetry.core.cues import TURN
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.guidance import sounds
from facemetry.synthetic.face import draw_face, turned
from facemetry.synthetic.recording import FRAME_RATE, swayed
from facemetry_capture.sources.base import Colour, Event, Sound, Source, pace

_SPEAKER_LAG_S, _REACTION_S, _LEVELS = 0.12, 0.5, 4
_STRENGTH = {Side.RIGHT: 1.0, Side.LEFT: 0.3}


class Demo(Source):
    name = "demo"
    turn_deg = 30.0

    def __init__(self) -> None:
        self._played: tuple[float, str, Floats] = (0, sounds.RELAX, np.zeros(0))

    def play(self, samples: Floats) -> None:
        name = next(n for n in sounds.NAMES if np.array_equal(sounds.sound_of(n), samples))
        for level in range(_LEVELS + 1) if name in (*Task, TURN) else ():
            _face(name, level, self.turn_deg)
        self._played = (time.perf_counter() + _SPEAKER_LAG_S, name, samples)

    def events(self) -> Generator[Event | None, None, None]:
        step, level, noise = str(TURN), 0, np.random.default_rng(0)
        draw_face({})
        start_s = time.perf_counter()
        for number in count():
            time_s, (played_s, name, samples) = pace(start_s + number / FRAME_RATE), self._played
            if time_s > played_s + _REACTION_S and number % 2:
                asked = name in (*Task, TURN)
                step, level = (
                    name if asked else step,
                    int(np.clip(level + (1 if asked else -1), 0, _LEVELS)),
                )
            face = swayed(_face(step, level, self.turn_deg), time_s)
            yield Colour(time_s, av.VideoFrame.from_ndarray(face, "rgb24"))
            at = np.arange(*(n * sounds.RATE_HZ // FRAME_RATE for n in (number, number + 1)))
            within = at - round((played_s - start_s) * sounds.RATE_HZ)
            heard = np.r_[0, samples, 0][(within + 1).clip(0, len(samples) + 1)]
            hiss = noise.normal(0, 0.002, len(at))
            yield Sound(start_s + at[0] / sounds.RATE_HZ, (0.5 * heard + hiss).astype(np.float32))


@cache
def _face(step: str, level: int, turn_deg: float) -> Pixels:
    share = level / _LEVELS
    if step == TURN:
        return turned(draw_face({}), share * turn_deg) if level else draw_face({})
    return draw_face({(Task(step), side): share * _STRENGTH[side] for side in Side if level})
