"""Writing how the cameras were aligned."""

from collections.abc import Iterable
from pathlib import Path

from facemetry.core.synchrony import Clip, Synchrony
from facemetry.core.tasks import Task
from facemetry.reporting.pages import render
from facemetry.reporting.replacing import Outputs
from facemetry.reporting.tables import csv_text

SYNC_FILES = Outputs(("synced_cues.csv", "cue_plot.html", "sync.json"))
CUT_FILES = Outputs(("clips", "clips.csv", *SYNC_FILES.names))


def write_synchrony(synchrony: Synchrony, folder: Path) -> None:
    rows = [
        (camera.name, cue.task, cue.repetition, time_s, cue.reference_s, heard, cue.relevant)
        for camera in synchrony.cameras
        if not camera.failure
        for cue, time_s, heard in zip(synchrony.cues, camera.cue_times_s, camera.heard, strict=True)
    ]
    header = ("camera", "task", "repetition", "time_s", "reference_s", "heard", "relevant")
    texts = {
        "synced_cues.csv": csv_text([header, *rows]),
        "cue_plot.html": render("cue_plot.html", synchrony=synchrony, tasks=list(Task)),
        "sync.json": synchrony.model_dump_json() + "\n",
    }
    for name, text in texts.items():
        (folder / name).write_bytes(text.encode())


def write_clips_table(clips: Iterable[Clip], folder: Path) -> None:
    (folder / "clips.csv").write_bytes(csv_text([Clip._fields, *clips]).encode())
