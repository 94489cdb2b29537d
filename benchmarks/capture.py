"""Three minutes of 1080p30 with depth, replayed through the capture node into its spool."""

import secrets
import shutil
import time
from contextlib import closing

import numpy as np
from reference import Reference
from speed import repeated

import facemetry
from facemetry.media.sound import read_sound
from facemetry.media.video import Video
from facemetry.sync.cue_log import read_cue_log
from facemetry.sync.tones import find_tones
from facemetry_capture.converting import convert
from facemetry_capture.folders import Folder
from facemetry_capture.sources.replay import Replay


def main() -> None:
    reference = Reference.from_command_line(__doc__)
    short, work = reference.depth_videos()[0], reference.cache / "capture"
    shutil.rmtree(work, ignore_errors=True)
    for folder in (source := work / "source", spool := work / "spool", copy := work / "copy"):
        folder.mkdir(parents=True)
    with closing(Video(short / "color.mp4")) as video:
        length_s = len(video.times_s) / 30
    times = int(np.ceil(180 / length_s))
    for name in ("color.mp4", "depth.mkv"):
        repeated(short / name, source / name, times, name == "color.mp4", length_s + 0.1)
    shutil.copy(short / "calibration.json", source)

    replay, encrypted = Replay(source), Folder(spool, secrets.token_bytes(32))
    started_s, busy_s = time.perf_counter(), time.process_time()
    recorder = convert(replay, encrypted)
    cores = (time.process_time() - busy_s) / (time.perf_counter() - started_s)
    for path in spool.iterdir():
        (copy / path.name).write_bytes((encrypted / path.name).read())
        print(f"{path.name}: {path.stat().st_size / 1e6:.0f} MB")
    given, kept = Video(source / "color.mp4"), Video(copy / "color.mkv")
    print(
        f"{kept.duration_s:.0f} s of {kept.size}: {len(kept.times_s)} of {len(given.times_s)} "
        f"frames, {recorder.dropped} dropped, at most {replay.late_s:.2f} s late, {cores:.2f} cores"
    )
    heard, logged = find_tones(read_sound(kept)).cues, read_cue_log(copy / "cues.csv")
    apart_s = max(abs(a.time_s - b.cue.time_s) for a, b in zip(heard, logged, strict=True))
    print(f"{len(heard)} cues, at most {1000 * apart_s:.1f} ms from the recorded sound")
    grades = zip(*(facemetry.analyze(own).grades for own in (source, copy)), strict=True)
    print(
        "Values apart, mm:",
        {f"{a.task} {a.side}": round(abs(a.value_mm - b.value_mm), 2) for a, b in grades},
    )


if __name__ == "__main__":
    main()
