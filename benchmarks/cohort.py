"""The features' speed, the cameras' alignment, and how a study scales. Linux only."""

import shutil
import timeit
from pathlib import Path

import av
import numpy as np
from reference import Reference
from speed import FACEMETRY, timed

import facemetry
from facemetry import Task
from facemetry.pipeline.cameras import synchronise
from facemetry.synthetic.recording import soundtrack
from facemetry.synthetic.script import Act, Script

# Each camera: its offset in seconds, its clock's drift, and its rates of pictures and of sound.
CAMERAS = {
    "front": (0.0, 0.0, 30, 48_000),
    "left": (7.3137, 150e-6, 60, 44_100),
    "right": (-3.777, -400e-6, 25, 16_000),
}


def film(path: Path, cues: list[tuple[Task, float]], frame_rate: int, sound_rate: int) -> Path:
    script = Script([Act(task, 0, {}, cue_s=time_s) for task, time_s in cues], 190)
    dry = soundtrack(script, sound_rate)
    random = np.random.default_rng(sound_rate)
    heard = dry + 0.4 * np.roll(dry, sound_rate // 37) + random.normal(0, 0.02, len(dry))
    with av.open(path, "w") as movie:
        video, audio = (
            movie.add_stream("libx264", frame_rate),
            movie.add_stream("aac", sound_rate, layout="mono"),
        )
        video.width = video.height = 16
        sound = av.AudioFrame.from_ndarray(heard.astype(np.float32)[None], "fltp", "mono")
        sound.sample_rate, sound.pts = sound_rate, 0
        movie.mux(audio.encode(sound) + audio.encode())
        for _ in range(190 * frame_rate):
            movie.mux(video.encode(av.VideoFrame(16, 16, "yuv420p")))
        movie.mux(video.encode())
    return path


def report_alignment(cache: Path) -> None:
    times_s = 5 + np.random.default_rng(0).uniform(5, 10, 21).cumsum()
    cues = list(zip([task for task in Task for _ in range(3)], times_s, strict=True))
    log = cache / "log.csv"
    log.write_text("task,time_s\n" + "".join(f"{task},{time_s}\n" for task, time_s in cues))
    files = {}
    for turn, (name, (offset_s, drift, *rates)) in enumerate(CAMERAS.items()):
        played = [cue for n, cue in enumerate(cues) if n % 6 != turn]
        played += [(task, time_s + 2.5) for task, time_s in cues[turn::8]]
        on_its_clock = [(task, offset_s + (1 + drift) * time_s) for task, time_s in played]
        files[name] = film(cache / f"{name}.mp4", on_its_clock, *rates)
    for method in ("cues", "spectrum"):
        found = synchronise(files, log, method).cameras
        true_s = [offset_s + (1 + drift) * times_s for offset_s, drift, *_ in CAMERAS.values()]
        worst_s = np.abs(np.subtract([camera.cue_times_s for camera in found], true_s)).max()
        print(f"Three cameras aligned by the {method}: worst cue {1000 * worst_s:.1f} ms off")


def report_studies(reference: Reference) -> None:
    photo_sets = reference.photo_sets()
    for count in (10, 100):
        folder = reference.cache / "study"
        shutil.rmtree(folder, ignore_errors=True)
        for number in range(count):
            shutil.copytree(photo_sets[number % len(photo_sets)], folder / f"P{number}")
        (folder / "participants.csv").write_text(
            "participant\n" + "".join(f"P{n}\n" for n in range(count))
        )
        timed(f"study of {count} photo sets", FACEMETRY, "study", folder, "--out", folder / "out")
        timed(
            "  again, with nothing to analyse", FACEMETRY, "study", folder, "--out", folder / "out"
        )


def main() -> None:
    reference = Reference.from_command_line(__doc__)
    report_studies(reference)  # First, as a child process starts with its parent's peak memory.
    result = facemetry.analyze(reference.depth_photo_sets()[0])
    facemetry.feature_labels()
    each_s = timeit.repeat(lambda: facemetry.feature_vector(result), number=1, repeat=20)
    print(f"{len(facemetry.feature_vector(result)):,} features: {1000 * np.median(each_s):.1f} ms")
    report_alignment(reference.cache)


if __name__ == "__main__":
    main()
