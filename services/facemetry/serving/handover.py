"""Passing records between services: small ones in the message, and the others as artifacts."""

import hashlib
import re
from typing import Any

from facemetry.serving import codec
from facemetry.serving.refusals import invalid
from facemetry.serving.uploads import FILE_NAME, SHA256
from facemetry.storage import layout
from facemetry.storage.artifacts import Artifacts
from facemetry_client.v1.stages_pb2 import Job, Record

_LARGEST_INLINE = 2**16
_ID = re.compile(r"[0-9a-f]{32}")


class Handover:
    def __init__(self, artifacts: Artifacts, job: Job) -> None:
        hashes = [sha256 for file in job.files for sha256 in file.part_sha256]
        if not (
            all(map(_ID.fullmatch, (job.examination_id, job.attempt_id)))
            and all(FILE_NAME.fullmatch(file.name) for file in job.files)
            and all(map(SHA256.fullmatch, [*hashes, *(model.sha256 for model in job.models)]))
        ):
            raise invalid("A job is named by ids, hashes and the fixed names of files.")
        self._artifacts, self._folder = artifacts, layout.work(job.examination_id, job.attempt_id)

    def send(self, value: object) -> Record:
        if len(content := codec.encode(value)) <= _LARGEST_INLINE:
            return Record(inline=content)
        sha256 = hashlib.sha256(content).hexdigest()
        self._artifacts.put(f"{self._folder}/{sha256}", content)
        return Record(sha256=sha256)

    def take(self, record: Record) -> Any:  # noqa: ANN401
        if record.inline:
            return codec.decode(record.inline)
        if not SHA256.fullmatch(record.sha256):
            raise invalid("A record is inline, or named by its hash.")
        return codec.decode(self._artifacts.get(f"{self._folder}/{record.sha256}"))
