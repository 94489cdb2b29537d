"""A stage's own copies of the recordings that it is working on."""

import hashlib
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from facemetry.pipeline.direct import DirectStages
from facemetry.pipeline.options import Options
from facemetry.pipeline.subject import Subject
from facemetry.pipeline.workers import Workers
from facemetry.serving.messages import side_of, task_of
from facemetry.serving.uploads import read_parts
from facemetry.storage.artifacts import Artifacts, os_errors
from facemetry_client.v1.stages_pb2 import Job

_IDLE_S = 10
_MOST_IDLE = 3


@dataclass
class Copy:
    folder: Path
    lock: threading.Lock = field(default_factory=threading.Lock)
    fetched: bool = False
    stages: DirectStages | None = None
    subjects: dict[str, Subject] = field(default_factory=dict)
    users: int = 0
    used_s: float = 0


def options_of(job: Job, folder: Path) -> Options:
    given, log = job.options, next(folder.glob("cues.*"), None)
    mirrored = given.mirrored if given.HasField("mirrored") else None
    pupils_mm = given.pupil_distance_mm if given.HasField("pupil_distance_mm") else None
    tasks, turned = (
        tuple(map(task_of, given.tasks)),
        side_of(given.turned) if given.turned else None,
    )
    return Options(log, mirrored, tasks, pupils_mm, None, None, None, turned)


class Recordings:
    """A copy is deleted seconds after its last use, so an erasure need not reach it."""

    def __init__(self, artifacts: Artifacts, scratch: Path, workers: Workers) -> None:
        self._artifacts, self._scratch, self._workers = artifacts, scratch, workers
        self._copies: dict[str, Copy] = {}
        self._lock = threading.Lock()

    @contextmanager
    def fetched(self, job: Job, opened: bool) -> Iterator[Copy]:
        options = hashlib.sha256(job.options.SerializeToString(deterministic=True)).hexdigest()
        name = f"{job.examination_id}-{options[:16]}"
        with self._lock:
            copy = self._copies.setdefault(name, Copy(self._scratch / name))
            copy.users += 1
        try:
            with copy.lock:
                if not copy.fetched:
                    self._download(job, copy.folder)
                    copy.fetched = True
                if opened and copy.stages is None:
                    copy.stages = DirectStages(
                        copy.folder, options_of(job, copy.folder), self._workers
                    )
            yield copy
        finally:
            with self._lock:
                copy.users, copy.used_s = copy.users - 1, time.monotonic()
            self.tidy()

    def tidy(self, idle_s: float = _IDLE_S) -> None:
        with self._lock:
            idle = sorted(
                (c for c in self._copies.values() if not c.users), key=lambda c: -c.used_s
            )
            for rank, copy in enumerate(idle):
                if rank >= _MOST_IDLE or time.monotonic() - copy.used_s >= idle_s:
                    del self._copies[copy.folder.name]
                    if copy.stages:
                        copy.stages.close()
                    shutil.rmtree(copy.folder, ignore_errors=True)

    def _download(self, job: Job, folder: Path) -> None:
        with os_errors():
            folder.mkdir(exist_ok=True)
            for file in job.files:
                with (folder / file.name).open("wb") as target:
                    target.writelines(
                        read_parts(self._artifacts, job.examination_id, file.part_sha256)
                    )
