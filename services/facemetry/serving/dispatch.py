"""The public API's server. Each call is admitted, checked, made once, and audited as it commits."""

import hashlib
import math
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

import grpc
import sqlalchemy as sa
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from facemetry.serving.calls import Call, denied
from facemetry.serving.contract import PUBLIC, rule_of
from facemetry.serving.identity import Gate
from facemetry.serving.refusals import Code, as_refusal, invalid
from facemetry.serving.site import Site
from facemetry.serving.transport import Handler, Server, bearer_of, snake_case
from facemetry.storage import tables as t
from facemetry.storage.database import UNREACHABLE
from facemetry_client import Refusal, api

_MOST_CALLS, _MOST_SLOW_CALLS = 128, 80
"""Streams and waits may not take all the threads."""
_LONGEST_TEXT, _LONGEST_LIST = 500, 500
_CHUNK_BYTES = 2**20


def api_server(site: Site) -> Server:
    gate, slow_calls = Gate(site), threading.Semaphore(_MOST_SLOW_CALLS)

    @contextmanager
    def room_for(slow: bool) -> Iterator[None]:
        if slow and not slow_calls.acquire(blocking=False):
            raise Refusal(Code.RESOURCE_EXHAUSTED, "BUSY", "The server is busy. Try again shortly.")
        try:
            yield
        finally:
            if slow:
                slow_calls.release()

    def handler_for(method: MethodDescriptor) -> Handler:
        module = method.containing_service.file.name.rpartition("/")[2].removesuffix(".proto")
        work = getattr(import_module(f"facemetry.serving.api.{module}"), snake_case(method.name))
        rule = rule_of(method)
        sessions = site.database.reading if rule.unaudited else site.database.writing

        def answer(request: Any, context: grpc.ServicerContext) -> Any:  # noqa: ANN401
            caller = gate.admit(bearer_of(context))
            waits = method.client_streaming or bool(getattr(request, "wait_s", 0))
            with room_for(waits), sessions() as session:
                return _carry_out(
                    Call(site, caller, method.name, rule.roles, session, context),
                    method,
                    work,
                    request,
                )

        def stream(request: Message, context: grpc.ServicerContext) -> Iterator[api.Chunk]:
            # The call is in the audit log before its first byte leaves.
            pieces: Iterable[bytes] = answer(request, context)
            with room_for(True):
                for piece in pieces:
                    for start in range(0, len(piece), _CHUNK_BYTES):
                        yield api.Chunk(data=piece[start : start + _CHUNK_BYTES])

        return stream if method.server_streaming else answer

    return Server(PUBLIC, handler_for, gate.admit, _MOST_CALLS)


def _carry_out(call: Call, method: MethodDescriptor, work: Callable[..., Any], request: Any) -> Any:  # noqa: ANN401
    audited = not rule_of(method).unaudited
    try:
        if not call.caller.studies(*call.roles):
            raise denied()
        if not method.client_streaming:
            check_fields(request)
        try:
            response = _once(call, method, work, request)
        except sa.exc.IntegrityError:
            if method.client_streaming:
                raise
            call.session.rollback()  # Its twin may just have committed, with the answer.
            response = _once(call, method, work, request)
        if audited:
            call.audit("OK")
            call.session.commit()
    except Exception as error:
        refusal = as_refusal(error)
        if (audited or refusal.code is Code.PERMISSION_DENIED) and not isinstance(
            error, UNREACHABLE
        ):
            with suppress(*UNREACHABLE):
                call.session.rollback()
                call.audit(refusal.reason)
                call.session.commit()
        raise refusal from None
    if method.name == "EraseParticipant":
        call.site.database.forget()
    return response


def _once(call: Call, method: MethodDescriptor, work: Callable[..., Any], request: Any) -> Any:  # noqa: ANN401
    if not getattr(request, "request_id", ""):
        response = work(call, request)
        call.session.flush()
        return response
    key = hashlib.sha256(f"{call.caller.id} {request.request_id}".encode()).hexdigest()
    digest = hashlib.sha256(
        method.name.encode() + request.SerializeToString(deterministic=True)
    ).hexdigest()
    if earlier := call.session.get(t.Answer, key):
        if earlier.request_sha256 != digest:
            raise invalid("This request_id was used for another request.", "REQUEST_ID_REUSED")
        call.touch([earlier])
        return GetMessageClass(method.output_type).FromString(earlier.response)
    response = work(call, request)
    kept = type(response).FromString(response.SerializeToString())
    if isinstance(kept, api.Token):
        kept.secret = ""
    # Tied to its participant, an answer is erased with them.
    owner = (
        None if method.name == "EraseParticipant" else next(reversed(call.participant_ids), None)
    )
    call.session.add(
        t.Answer(
            id=key, request_sha256=digest, response=kept.SerializeToString(), participant_id=owner
        )
    )
    call.session.flush()
    return response


def check_fields(message: Message) -> None:
    for field, value in message.ListFields():
        if field.containing_type in (api.LandmarkPair.DESCRIPTOR, api.Features.DESCRIPTOR):
            continue  # Long lists of numbers, which are checked as arrays.
        values = value if field.is_repeated else [value]
        if field.message_type and field.message_type.GetOptions().map_entry:
            values = list(value)  # Its keys.
        if len(values) > _LONGEST_LIST:
            raise invalid(f"{field.name} has over {_LONGEST_LIST} entries.")
        for own in values:
            if isinstance(own, Message):
                check_fields(own)
            elif isinstance(own, str) and (len(own) > _LONGEST_TEXT or "\0" in own):
                raise invalid(f"{field.name} is over {_LONGEST_TEXT} characters, or is not text.")
            elif isinstance(own, float) and not math.isfinite(own):
                raise invalid(f"{field.name} is not a finite number.")
            elif field.enum_type and own not in field.enum_type.values_by_number:
                raise invalid(f"{field.name} has a value that this server does not know.")
