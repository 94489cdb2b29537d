import datetime

from facemetry_client.v1 import common_pb2 as _common_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class OperationState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OPERATION_STATE_UNSPECIFIED: _ClassVar[OperationState]
    OPERATION_STATE_QUEUED: _ClassVar[OperationState]
    OPERATION_STATE_RUNNING: _ClassVar[OperationState]
    OPERATION_STATE_SUCCEEDED: _ClassVar[OperationState]
    OPERATION_STATE_FAILED: _ClassVar[OperationState]
    OPERATION_STATE_CANCELLED: _ClassVar[OperationState]

class OperationKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OPERATION_KIND_UNSPECIFIED: _ClassVar[OperationKind]
    OPERATION_KIND_ANALYSIS: _ClassVar[OperationKind]
    OPERATION_KIND_REANALYSIS: _ClassVar[OperationKind]
    OPERATION_KIND_EVALUATION: _ClassVar[OperationKind]
OPERATION_STATE_UNSPECIFIED: OperationState
OPERATION_STATE_QUEUED: OperationState
OPERATION_STATE_RUNNING: OperationState
OPERATION_STATE_SUCCEEDED: OperationState
OPERATION_STATE_FAILED: OperationState
OPERATION_STATE_CANCELLED: OperationState
OPERATION_KIND_UNSPECIFIED: OperationKind
OPERATION_KIND_ANALYSIS: OperationKind
OPERATION_KIND_REANALYSIS: OperationKind
OPERATION_KIND_EVALUATION: OperationKind

class Operation(_message.Message):
    __slots__ = ("id", "kind", "study_id", "examination_id", "state", "done", "step", "parts_done", "parts", "error_reason", "error_message", "revision", "files", "create_time", "parent_id")
    ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    PARTS_DONE_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    ERROR_REASON_FIELD_NUMBER: _ClassVar[int]
    ERROR_MESSAGE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    PARENT_ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    kind: OperationKind
    study_id: str
    examination_id: str
    state: OperationState
    done: bool
    step: str
    parts_done: int
    parts: int
    error_reason: str
    error_message: str
    revision: int
    files: _containers.RepeatedScalarFieldContainer[str]
    create_time: _timestamp_pb2.Timestamp
    parent_id: str
    def __init__(self, id: _Optional[str] = ..., kind: _Optional[_Union[OperationKind, str]] = ..., study_id: _Optional[str] = ..., examination_id: _Optional[str] = ..., state: _Optional[_Union[OperationState, str]] = ..., done: _Optional[bool] = ..., step: _Optional[str] = ..., parts_done: _Optional[int] = ..., parts: _Optional[int] = ..., error_reason: _Optional[str] = ..., error_message: _Optional[str] = ..., revision: _Optional[int] = ..., files: _Optional[_Iterable[str]] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., parent_id: _Optional[str] = ...) -> None: ...

class GetOperationRequest(_message.Message):
    __slots__ = ("operation_id", "wait_s")
    OPERATION_ID_FIELD_NUMBER: _ClassVar[int]
    WAIT_S_FIELD_NUMBER: _ClassVar[int]
    operation_id: str
    wait_s: float
    def __init__(self, operation_id: _Optional[str] = ..., wait_s: _Optional[float] = ...) -> None: ...

class ListOperationsRequest(_message.Message):
    __slots__ = ("study_id", "examination_id", "parent_id", "page_size", "page_token")
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    PARENT_ID_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    study_id: str
    examination_id: str
    parent_id: str
    page_size: int
    page_token: str
    def __init__(self, study_id: _Optional[str] = ..., examination_id: _Optional[str] = ..., parent_id: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListOperationsResponse(_message.Message):
    __slots__ = ("operations", "next_page_token")
    OPERATIONS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    operations: _containers.RepeatedCompositeFieldContainer[Operation]
    next_page_token: str
    def __init__(self, operations: _Optional[_Iterable[_Union[Operation, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class CancelOperationRequest(_message.Message):
    __slots__ = ("operation_id",)
    OPERATION_ID_FIELD_NUMBER: _ClassVar[int]
    operation_id: str
    def __init__(self, operation_id: _Optional[str] = ...) -> None: ...

class ReanalyzeStudyRequest(_message.Message):
    __slots__ = ("study_id", "include_signed", "request_id")
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_SIGNED_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    study_id: str
    include_signed: bool
    request_id: str
    def __init__(self, study_id: _Optional[str] = ..., include_signed: _Optional[bool] = ..., request_id: _Optional[str] = ...) -> None: ...

class EvaluateStudyRequest(_message.Message):
    __slots__ = ("study_id", "target", "ratings_csv", "thesis_grid", "only", "folds", "repeats", "train", "request_id")
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    RATINGS_CSV_FIELD_NUMBER: _ClassVar[int]
    THESIS_GRID_FIELD_NUMBER: _ClassVar[int]
    ONLY_FIELD_NUMBER: _ClassVar[int]
    FOLDS_FIELD_NUMBER: _ClassVar[int]
    REPEATS_FIELD_NUMBER: _ClassVar[int]
    TRAIN_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    study_id: str
    target: str
    ratings_csv: bytes
    thesis_grid: bool
    only: _containers.RepeatedScalarFieldContainer[str]
    folds: int
    repeats: int
    train: bool
    request_id: str
    def __init__(self, study_id: _Optional[str] = ..., target: _Optional[str] = ..., ratings_csv: _Optional[bytes] = ..., thesis_grid: _Optional[bool] = ..., only: _Optional[_Iterable[str]] = ..., folds: _Optional[int] = ..., repeats: _Optional[int] = ..., train: _Optional[bool] = ..., request_id: _Optional[str] = ...) -> None: ...

class DownloadOperationFileRequest(_message.Message):
    __slots__ = ("operation_id", "name")
    OPERATION_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    operation_id: str
    name: str
    def __init__(self, operation_id: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...
