import datetime

from facemetry_client.v1 import common_pb2 as _common_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ReportNodeRequest(_message.Message):
    __slots__ = ("backlog", "backlog_bytes", "free_bytes", "problem", "software_version")
    BACKLOG_FIELD_NUMBER: _ClassVar[int]
    BACKLOG_BYTES_FIELD_NUMBER: _ClassVar[int]
    FREE_BYTES_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    SOFTWARE_VERSION_FIELD_NUMBER: _ClassVar[int]
    backlog: int
    backlog_bytes: int
    free_bytes: int
    problem: str
    software_version: str
    def __init__(self, backlog: _Optional[int] = ..., backlog_bytes: _Optional[int] = ..., free_bytes: _Optional[int] = ..., problem: _Optional[str] = ..., software_version: _Optional[str] = ...) -> None: ...

class Node(_message.Message):
    __slots__ = ("id", "name", "contact_time", "report")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    CONTACT_TIME_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    contact_time: _timestamp_pb2.Timestamp
    report: ReportNodeRequest
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., contact_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., report: _Optional[_Union[ReportNodeRequest, _Mapping]] = ...) -> None: ...

class ListNodesRequest(_message.Message):
    __slots__ = ("page_size", "page_token")
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListNodesResponse(_message.Message):
    __slots__ = ("nodes", "next_page_token")
    NODES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    nodes: _containers.RepeatedCompositeFieldContainer[Node]
    next_page_token: str
    def __init__(self, nodes: _Optional[_Iterable[_Union[Node, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class CheckVisitRequest(_message.Message):
    __slots__ = ("study_id", "participant_code", "visit_name")
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    PARTICIPANT_CODE_FIELD_NUMBER: _ClassVar[int]
    VISIT_NAME_FIELD_NUMBER: _ClassVar[int]
    study_id: str
    participant_code: str
    visit_name: str
    def __init__(self, study_id: _Optional[str] = ..., participant_code: _Optional[str] = ..., visit_name: _Optional[str] = ...) -> None: ...

class CheckVisitResponse(_message.Message):
    __slots__ = ("participant_known", "recorded")
    PARTICIPANT_KNOWN_FIELD_NUMBER: _ClassVar[int]
    RECORDED_FIELD_NUMBER: _ClassVar[int]
    participant_known: bool
    recorded: bool
    def __init__(self, participant_known: _Optional[bool] = ..., recorded: _Optional[bool] = ...) -> None: ...
