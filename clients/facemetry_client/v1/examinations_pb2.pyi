import datetime

from facemetry_client.v1 import common_pb2 as _common_pb2
from facemetry_client.v1 import operations_pb2 as _operations_pb2
from facemetry_client.v1 import results_pb2 as _results_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Protocol(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PROTOCOL_UNSPECIFIED: _ClassVar[Protocol]
    PROTOCOL_TASKS: _ClassVar[Protocol]
    PROTOCOL_FACS: _ClassVar[Protocol]
PROTOCOL_UNSPECIFIED: Protocol
PROTOCOL_TASKS: Protocol
PROTOCOL_FACS: Protocol

class AnalysisOptions(_message.Message):
    __slots__ = ("protocol", "mirrored", "tasks", "pupil_distance_mm", "neutral_s", "turned")
    PROTOCOL_FIELD_NUMBER: _ClassVar[int]
    MIRRORED_FIELD_NUMBER: _ClassVar[int]
    TASKS_FIELD_NUMBER: _ClassVar[int]
    PUPIL_DISTANCE_MM_FIELD_NUMBER: _ClassVar[int]
    NEUTRAL_S_FIELD_NUMBER: _ClassVar[int]
    TURNED_FIELD_NUMBER: _ClassVar[int]
    protocol: Protocol
    mirrored: bool
    tasks: _containers.RepeatedScalarFieldContainer[_common_pb2.Task]
    pupil_distance_mm: float
    neutral_s: float
    turned: _common_pb2.Side
    def __init__(self, protocol: _Optional[_Union[Protocol, str]] = ..., mirrored: _Optional[bool] = ..., tasks: _Optional[_Iterable[_Union[_common_pb2.Task, str]]] = ..., pupil_distance_mm: _Optional[float] = ..., neutral_s: _Optional[float] = ..., turned: _Optional[_Union[_common_pb2.Side, str]] = ...) -> None: ...

class File(_message.Message):
    __slots__ = ("name", "size_bytes", "sha256", "stored_bytes", "verified")
    NAME_FIELD_NUMBER: _ClassVar[int]
    SIZE_BYTES_FIELD_NUMBER: _ClassVar[int]
    SHA256_FIELD_NUMBER: _ClassVar[int]
    STORED_BYTES_FIELD_NUMBER: _ClassVar[int]
    VERIFIED_FIELD_NUMBER: _ClassVar[int]
    name: str
    size_bytes: int
    sha256: str
    stored_bytes: int
    verified: bool
    def __init__(self, name: _Optional[str] = ..., size_bytes: _Optional[int] = ..., sha256: _Optional[str] = ..., stored_bytes: _Optional[int] = ..., verified: _Optional[bool] = ...) -> None: ...

class Examination(_message.Message):
    __slots__ = ("id", "study_id", "participant_id", "participant_code", "visit_id", "visit_name", "files", "options", "accepted", "operation", "revision", "status", "etag", "create_time")
    ID_FIELD_NUMBER: _ClassVar[int]
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    PARTICIPANT_ID_FIELD_NUMBER: _ClassVar[int]
    PARTICIPANT_CODE_FIELD_NUMBER: _ClassVar[int]
    VISIT_ID_FIELD_NUMBER: _ClassVar[int]
    VISIT_NAME_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    ACCEPTED_FIELD_NUMBER: _ClassVar[int]
    OPERATION_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    ETAG_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    id: str
    study_id: str
    participant_id: str
    participant_code: str
    visit_id: str
    visit_name: str
    files: _containers.RepeatedCompositeFieldContainer[File]
    options: AnalysisOptions
    accepted: bool
    operation: _operations_pb2.Operation
    revision: int
    status: _results_pb2.ResultStatus
    etag: str
    create_time: _timestamp_pb2.Timestamp
    def __init__(self, id: _Optional[str] = ..., study_id: _Optional[str] = ..., participant_id: _Optional[str] = ..., participant_code: _Optional[str] = ..., visit_id: _Optional[str] = ..., visit_name: _Optional[str] = ..., files: _Optional[_Iterable[_Union[File, _Mapping]]] = ..., options: _Optional[_Union[AnalysisOptions, _Mapping]] = ..., accepted: _Optional[bool] = ..., operation: _Optional[_Union[_operations_pb2.Operation, _Mapping]] = ..., revision: _Optional[int] = ..., status: _Optional[_Union[_results_pb2.ResultStatus, str]] = ..., etag: _Optional[str] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Placement(_message.Message):
    __slots__ = ("study_id", "participant_code", "visit_name", "create_participant", "visit_date")
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    PARTICIPANT_CODE_FIELD_NUMBER: _ClassVar[int]
    VISIT_NAME_FIELD_NUMBER: _ClassVar[int]
    CREATE_PARTICIPANT_FIELD_NUMBER: _ClassVar[int]
    VISIT_DATE_FIELD_NUMBER: _ClassVar[int]
    study_id: str
    participant_code: str
    visit_name: str
    create_participant: bool
    visit_date: str
    def __init__(self, study_id: _Optional[str] = ..., participant_code: _Optional[str] = ..., visit_name: _Optional[str] = ..., create_participant: _Optional[bool] = ..., visit_date: _Optional[str] = ...) -> None: ...

class CreateExaminationRequest(_message.Message):
    __slots__ = ("visit_id", "placement", "files", "options", "request_id")
    VISIT_ID_FIELD_NUMBER: _ClassVar[int]
    PLACEMENT_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    visit_id: str
    placement: Placement
    files: _containers.RepeatedCompositeFieldContainer[File]
    options: AnalysisOptions
    request_id: str
    def __init__(self, visit_id: _Optional[str] = ..., placement: _Optional[_Union[Placement, _Mapping]] = ..., files: _Optional[_Iterable[_Union[File, _Mapping]]] = ..., options: _Optional[_Union[AnalysisOptions, _Mapping]] = ..., request_id: _Optional[str] = ...) -> None: ...

class UploadFileRequest(_message.Message):
    __slots__ = ("examination_id", "name", "offset_bytes", "data")
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OFFSET_BYTES_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    name: str
    offset_bytes: int
    data: bytes
    def __init__(self, examination_id: _Optional[str] = ..., name: _Optional[str] = ..., offset_bytes: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class GetExaminationRequest(_message.Message):
    __slots__ = ("examination_id",)
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    def __init__(self, examination_id: _Optional[str] = ...) -> None: ...

class ListExaminationsRequest(_message.Message):
    __slots__ = ("study_id", "participant_id", "visit_id", "status", "page_size", "page_token")
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    PARTICIPANT_ID_FIELD_NUMBER: _ClassVar[int]
    VISIT_ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    study_id: str
    participant_id: str
    visit_id: str
    status: _results_pb2.ResultStatus
    page_size: int
    page_token: str
    def __init__(self, study_id: _Optional[str] = ..., participant_id: _Optional[str] = ..., visit_id: _Optional[str] = ..., status: _Optional[_Union[_results_pb2.ResultStatus, str]] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListExaminationsResponse(_message.Message):
    __slots__ = ("examinations", "next_page_token")
    EXAMINATIONS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    examinations: _containers.RepeatedCompositeFieldContainer[Examination]
    next_page_token: str
    def __init__(self, examinations: _Optional[_Iterable[_Union[Examination, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class DownloadFileRequest(_message.Message):
    __slots__ = ("examination_id", "name")
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    name: str
    def __init__(self, examination_id: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class AnalyzeExaminationRequest(_message.Message):
    __slots__ = ("examination_id", "options", "request_id")
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    options: AnalysisOptions
    request_id: str
    def __init__(self, examination_id: _Optional[str] = ..., options: _Optional[_Union[AnalysisOptions, _Mapping]] = ..., request_id: _Optional[str] = ...) -> None: ...

class ReassignExaminationRequest(_message.Message):
    __slots__ = ("examination_id", "visit_id", "etag", "reason", "request_id")
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    VISIT_ID_FIELD_NUMBER: _ClassVar[int]
    ETAG_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    visit_id: str
    etag: str
    reason: str
    request_id: str
    def __init__(self, examination_id: _Optional[str] = ..., visit_id: _Optional[str] = ..., etag: _Optional[str] = ..., reason: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...
