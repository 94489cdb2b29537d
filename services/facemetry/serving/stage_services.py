"""The stages' servers. Each loads its records, calls its stage, and stores what comes out."""

import hmac
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor

from facemetry.core.action_units import Coding
from facemetry.core.errors import InputError
from facemetry.pipeline import direct, records
from facemetry.pipeline.coding import code_actions
from facemetry.pipeline.sources import colour_video_in
from facemetry.pipeline.workers import start_workers
from facemetry.serving.contract import STAGES
from facemetry.serving.given import grade_given
from facemetry.serving.handover import Handover
from facemetry.serving.identity import unauthenticated
from facemetry.serving.recordings import Copy, Recordings, options_of
from facemetry.serving.site import Site
from facemetry.serving.transport import Handler, Server, bearer_of, snake_case
from facemetry_client.v1.stages_pb2 import Job, Record

_WAITING_PER_THREAD = 8
_NEED_NO_RECORDING = {"refine": direct.refine, "measure": records.measure}


class StageHost(ExitStack):
    """Hosts some of the stages: one in a cluster, and all of them under `serve`."""

    def __init__(self, site: Site, names: list[str]) -> None:
        super().__init__()
        if not site.settings.service_token:
            raise InputError("Set FACEMETRY_SERVICE_TOKEN, to the same secret for all services.")
        self._site, self._token = site, site.settings.service_token.get_secret_value().encode()
        threads = site.settings.threads
        workers = self.enter_context(start_workers(None, threads))
        self.recordings = Recordings(site.artifacts, site.fresh_scratch(names[0]), workers)
        self.callback(self.recordings.tidy, 0)
        # The work has threads of its own, as each of those holds decoders and a tracker.
        self._pool = self.enter_context(ThreadPoolExecutor(threads))
        services = [STAGES[name] for name in names]
        self.server = Server(
            services, self._handler_for, self._admit, _WAITING_PER_THREAD * (threads + 4)
        )

    def _admit(self, bearer: str) -> None:
        if not hmac.compare_digest(bearer.encode(), self._token):
            raise unauthenticated("TOKEN_INVALID", "Only Facemetry's own services may call this.")

    def _handler_for(self, method: MethodDescriptor) -> Handler:
        def handle(request: Any, context: grpc.ServicerContext) -> object:  # noqa: ANN401
            self._admit(bearer_of(context))
            if method.name == "GradeGiven":
                return grade_given(request.request, request.models, self._site)
            return self._pool.submit(self._run, snake_case(method.name), request, context).result()

        return handle

    def _run(self, name: str, request: Any, context: grpc.ServicerContext) -> Record:  # noqa: ANN401
        if not context.is_active():  # It was cancelled, or ran out of time, while it waited.
            return Record()
        job: Job = request.job
        handover = Handover(self._site.artifacts, job)
        given = {own.name: getattr(request, own.name) for own in request.DESCRIPTOR.fields[1:]}
        if name in _NEED_NO_RECORDING:
            found = _NEED_NO_RECORDING[name](*map(handover.take, given.values()))  # type: ignore[operator]
        elif name == "grade_result":
            age, female = (
                getattr(job, n) if job.HasField(n) else None for n in ("age_years", "female")
            )
            grader = direct.Grader(list(map(self._site.bundle, job.models)), age, female)
            found = grader.grade(handover.take(given["ungraded"]))
        else:
            with self.recordings.fetched(job, opened=name != "code") as copy:
                found = (
                    self._code(job, copy)
                    if name == "code"
                    else _on_recording(name, copy, given, handover)
                )
        return handover.send(found)

    def _code(self, job: Job, copy: Copy) -> Coding:
        coding = code_actions(
            colour_video_in(copy.folder) or copy.folder,
            neutral=job.options.neutral_s if job.options.HasField("neutral_s") else None,
            mirrored=options_of(job, copy.folder).mirrored,
            model=next(map(self._site.bundle, job.models), None),
            synthetic=job.synthetic,
            threads=self._site.settings.threads,
        )
        return replace(coding, input_name=job.examination_id)


def _on_recording(name: str, copy: Copy, given: dict[str, Record], handover: Handover) -> object:
    arguments = {}
    if subject := given.pop("subject", None):
        with copy.lock:
            if subject.sha256 not in copy.subjects:
                copy.subjects[subject.sha256] = handover.take(subject)
        arguments["subject"] = copy.subjects[subject.sha256]
    return getattr(copy.stages, name)(
        **arguments, **{n: handover.take(own) for n, own in given.items()}
    )
