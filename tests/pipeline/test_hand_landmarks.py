import numpy as np
import pandas as pd
import pytest
from support import WEAK_LEFT, encode, smile_photos, write_photos

import facemetry
from facemetry import InputError, Task
from facemetry.core.landmarks import THESIS_MIRROR
from facemetry.synthetic.recording import frames
from facemetry.synthetic.script import Script

IBUG_FROM_THESIS = [*range(60), 48, 60, 61, 62, 54, 63, 64, 65]


def write_marks(path, repetition, change=lambda points: points, scheme="thesis68"):
    lines = ["Scheme;Task;State;Time (s);Point;X;Y"]
    for state in ("rest", "peak"):
        points = change(np.array(getattr(repetition, f"{state}_landmarks").image_px))
        time_s = getattr(repetition, f"{state}_s") or ""
        lines += [
            f"{scheme};show teeth;{state};{time_s};{n};{x};{y}" for n, (x, y) in enumerate(points)
        ]
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = write_photos(tmp_path_factory.mktemp("photos"), smile_photos())
    return folder, facemetry.analyze(folder, pupil_distance_mm=63).repetitions[0]


@pytest.mark.parametrize(
    ("scheme", "order"), [("thesis68", range(68)), ("iBUG-68", IBUG_FROM_THESIS)]
)
def test_the_trackers_distance_from_the_points_is_reported(photos, tmp_path, scheme, order):
    folder, found = photos
    table = write_marks(
        tmp_path / "marks.csv", found, lambda points: points[order] + (3, 4), scheme
    )
    result = facemetry.analyze(folder, landmarks=table, pupil_distance_mm=63)
    facemetry.save(result, tmp_path)
    assert pd.read_csv(
        tmp_path / "tracked_landmarks.csv"
    ).tracker_error_mm.tolist() == pytest.approx([2] * 136, abs=0.1)
    shift = np.subtract(result.repetitions[0].rest_landmarks.head_mm, found.rest_landmarks.head_mm)
    assert shift.mean(0) == pytest.approx([1.2, -1.6, 0], abs=0.15)
    assert result.repetitions[0].measures == found.measures
    assert any("on average 2.0 mm from 136 points" in check.finding for check in result.quality)


def test_points_on_a_mirrored_video_land_on_the_patients_own_sides(tmp_path):
    script = Script.examination([Task.SHOW_TEETH], WEAK_LEFT)
    video = encode(tmp_path / "a.mp4", [frame[:, ::-1] for frame in frames(script)], script=script)
    (found,) = facemetry.analyze(video, mirrored=True).repetitions
    table = write_marks(
        tmp_path / "marks.csv", found, lambda points: points[THESIS_MIRROR] * (-1, 1) + (599, 0)
    )
    (marked,) = facemetry.analyze(video, mirrored=True, landmarks=table).repetitions
    assert np.mean(marked.peak_landmarks.tracker_error_mm) < 0.3
    assert marked.curves == found.curves


@pytest.mark.parametrize(
    ("change", "scheme", "cause"),
    [
        (lambda points: points[THESIS_MIRROR], "thesis68", "sides swapped"),
        (lambda points: points / 600, "thesis68", "do not lie on the face"),
        (lambda points: points, "", "use one of: thesis68, ibug68"),
        (lambda points: np.r_[points, points], "ibug68", "whole number from 0 to 67"),
    ],
)
def test_points_that_cannot_be_right_are_refused(photos, tmp_path, change, scheme, cause):
    folder, found = photos
    with pytest.raises(InputError, match=cause):
        facemetry.analyze(
            folder, landmarks=write_marks(tmp_path / "marks.csv", found, change, scheme)
        )
