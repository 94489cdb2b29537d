"""A clip of a video with its action units drawn beside it."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np

from facemetry.core.action_units import PRESENT, UNITS, Coding
from facemetry.core.arrays import Floats, Pixels
from facemetry.core.geometry import pixel_scaling
from facemetry.core.progress import Progress
from facemetry.media.clips import write_pictures
from facemetry.media.video import Video

_HEIGHT, _MAX_WIDTH, _PANEL, _BAR, _ROW = 540, 960, 420, 100, 31
_RIGHT, _LEFT, _FAINT, _INK = (10, 95, 180), (184, 72, 10), (200, 206, 214), (27, 36, 48)


def write_annotated(coding: Coding, source: Path, out: Path, progress: Progress | None) -> None:
    """Upright and unmirrored, so that the patient's right is on the viewer's left throughout."""
    with closing(Video(source, coding.mirrored)) as video:
        shrink = max(video.size[1] / _HEIGHT, video.size[0] / _MAX_WIDTH)
        width, height = (max(2, int(side / shrink) // 2 * 2) for side in video.size)

        def frames() -> Iterator[tuple[float, Pixels]]:
            for number, picture in video.pictures(range(len(video.times_s))):
                canvas = np.full((_HEIGHT, width + _PANEL, 3), 255, np.uint8)
                step = max(shrink, *(np.divide(picture.size, video.size) * shrink))
                columns, rows = (
                    np.ceil(np.divide(picture.size, step)).clip(max=(width, height)).astype(int)
                )
                canvas[:rows, :columns] = picture.view(pixel_scaling(step, step), columns, rows)
                canvas[:, width:] = _panel(coding.profiles.by_side[number])
                yield video.times_s[number], canvas
                if progress:
                    progress("Drawing the clip", number + 1, len(video.times_s))

        write_pictures(frames(), (width + _PANEL, _HEIGHT), video.frame_rate_hz, out)


def _panel(values: Floats) -> Pixels:
    panel = np.full((_HEIGHT, _PANEL, 3), 255, np.uint8)

    def write(text: str, x: int, y: int, colour: tuple[int, int, int]) -> None:
        cv2.putText(panel, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.45, colour, 1, cv2.LINE_AA)

    write("Patient's right", 10, 26, _RIGHT)
    write("Patient's left", _PANEL - _BAR - 10, 26, _LEFT)
    if np.isnan(values).all():
        write("Face not readable", _BAR + 24, 26, _INK)
    for row, ((unit, name), pair) in enumerate(zip(UNITS.items(), values, strict=True)):
        if np.isnan(pair).any():
            continue
        y = 66 + row * _ROW
        write(f"{unit} {name}", _BAR + 18, y, _INK if pair.max() >= PRESENT else (140, 148, 160))
        for value, x, way, colour in zip(
            pair, (_BAR + 10, _PANEL - _BAR - 10), (-1, 1), (_RIGHT, _LEFT), strict=True
        ):
            end, half = (x + way * round(share * _BAR) for share in (value, PRESENT))
            cv2.rectangle(
                panel, (x, y - 13), (end, y + 3), colour if value >= PRESENT else _FAINT, -1
            )
            cv2.line(panel, (half, y - 15), (half, y + 5), _FAINT)
    return panel
