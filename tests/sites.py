"""A running `facemetry serve`, and what tests ask of any site."""

import hashlib
import os
import re
import signal
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import httpx
import pytest

from facemetry import Side, Task
from facemetry.synthetic.cohort import Person
from facemetry_client import Client, Refusal, api, recording_files

FACEMETRY = str(Path(sys.executable).with_name("facemetry"))


class Served:
    def __init__(self, data, token=None, **settings):
        self.data, self.token, self.log = data, token, data.with_suffix(".log")
        self._settings = {f"FACEMETRY_{name.upper()}": str(own) for name, own in settings.items()}
        self.ports = (0, 0)

    def __enter__(self):
        ports = [
            f"--{kind}-port={port}" for kind, port in zip(("grpc", "http"), self.ports, strict=True)
        ]
        with self.log.open("ab") as log:
            command = [FACEMETRY, "serve", "--data", self.data, *ports]
            self.process = subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=os.environ | self._settings,
            )
        self.said = self.process.stdout.readline()
        if "token" in self.said:
            self.token = self.said.split()[-1]
            self.said += self.process.stdout.readline()
        self.ports = tuple(map(int, re.findall(r":(\d+)", self.said)))
        assert self.ports, self.log.read_text()
        self.url = f"http://127.0.0.1:{self.ports[1]}"
        return self

    def __exit__(self, *_):
        self.stop(signal.SIGKILL)

    def stop(self, how):
        self.process.send_signal(how)
        self.process.stdout.close()
        return self.process.wait(60)

    def client(self, token=None, patience_s=5):
        return Client(f"127.0.0.1:{self.ports[0]}", token or self.token, patience_s=patience_s)

    def http(self, verb, path, token=None, **options):
        headers = {"authorization": f"Bearer {token or self.token}"} if token != "" else {}
        return httpx.request(
            verb, self.url + path, headers=headers, trust_env=False, timeout=60, **options
        )


def new_study(client, **fields):
    return client.studies.CreateStudy(api.CreateStudyRequest(name=uuid.uuid4().hex, **fields))


def place(study, code="P1", visit="1"):
    return api.Placement(
        study_id=study.id, participant_code=code, visit_name=visit, create_participant=True
    )


def submitted(client, study, recording, code="P1", visit="1", **options):
    return client.submit(
        recording_files(recording), place(study, code, visit), api.AnalysisOptions(**options)
    )


def announced(client, study, content, code="P1", name="color.mp4"):
    file = api.File(name=name, size_bytes=len(content), sha256=hashlib.sha256(content).hexdigest())
    return client.examinations.CreateExamination(
        api.CreateExaminationRequest(placement=place(study, code), files=[file])
    )


def upload(client, examination, content, offset=0):
    first = api.UploadFileRequest(
        examination_id=examination.id, name="color.mp4", offset_bytes=offset
    )
    pieces = (
        api.UploadFileRequest(data=content[n : n + 2**20]) for n in range(0, len(content), 2**20)
    )
    return client.examinations.UploadFile(iter([first, *pieces]))


def token_for(client, role, study, **fields):
    grant = api.Grant(role=role, study_id=getattr(study, "id", study))
    return client.access.CreateToken(
        api.CreateTokenRequest(name="Somebody", grants=[grant], **fields)
    )


def consent(client, participant_id, purpose, granted=True):
    request = api.RecordConsentRequest(
        participant_id=participant_id, purpose=purpose, granted=granted
    )
    return client.studies.RecordConsent(request)


def consenting_cohort(client, study, folder):
    """Nine analysed smiles, every other one weak. The last does not consent to training."""
    examinations = []
    for n in range(9):
        strength = {(task, side): 1 - 0.6 * (n % 2) for task in Task for side in Side}
        replace(Person.draw(0, n), strength=strength).photograph(folder / str(n), 1)
        for unused in set(Task) - {Task.SHOW_TEETH}:
            (folder / f"{n}/{unused}.jpg").unlink()
        diagnosis = api.DIAGNOSIS_FSHD if n % 2 else api.DIAGNOSIS_CONTROL
        participant = client.studies.CreateParticipant(
            api.CreateParticipantRequest(study_id=study.id, code=f"P{n}", diagnosis=diagnosis)
        )
        consent(client, participant.id, api.PURPOSE_TRAINING, granted=n < 8)
        examinations.append(submitted(client, study, folder / str(n), f"P{n}"))
    list(map(client.result, examinations))
    return examinations


def fresh(client, examination):
    return client.examinations.GetExamination(
        api.GetExaminationRequest(examination_id=examination.id)
    )


def feed(client, study, cursor=""):
    page = client.results.ListChanges(api.ListChangesRequest(cursor=cursor, page_size=500))
    return [change for change in page.changes if change.study_id == study.id]


def until(condition, patience_s=60):
    until_s = time.monotonic() + patience_s
    while not condition():
        assert time.monotonic() < until_s
        time.sleep(0.05)


def under_way(client, examination):
    until(lambda: fresh(client, examination).operation.step)


def same_as(client, found, result):
    theirs = type(result).model_validate_json(client.result_file(found, "result.json"))
    return theirs.model_dump(exclude={"input_name"}) == result.model_dump(exclude={"input_name"})


@contextmanager
def refused(code, reason):
    with pytest.raises(Refusal) as caught:
        yield
    assert (caught.value.code.name, caught.value.reason) == (code, reason)
