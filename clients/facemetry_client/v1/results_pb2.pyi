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

class ResultStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RESULT_STATUS_UNSPECIFIED: _ClassVar[ResultStatus]
    RESULT_STATUS_PRELIMINARY: _ClassVar[ResultStatus]
    RESULT_STATUS_FINAL: _ClassVar[ResultStatus]
    RESULT_STATUS_AMENDED: _ClassVar[ResultStatus]
    RESULT_STATUS_ENTERED_IN_ERROR: _ClassVar[ResultStatus]
RESULT_STATUS_UNSPECIFIED: ResultStatus
RESULT_STATUS_PRELIMINARY: ResultStatus
RESULT_STATUS_FINAL: ResultStatus
RESULT_STATUS_AMENDED: ResultStatus
RESULT_STATUS_ENTERED_IN_ERROR: ResultStatus

class Result(_message.Message):
    __slots__ = ("examination_id", "revision", "status", "participant_id", "visit_id", "software_version", "models", "grades", "predictions", "sides", "scale_source", "advice", "files", "author", "reason", "create_time", "disclaimer", "corrections", "automatic_revision", "automatic_grades", "measuring_version", "unused_bundles")
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    PARTICIPANT_ID_FIELD_NUMBER: _ClassVar[int]
    VISIT_ID_FIELD_NUMBER: _ClassVar[int]
    SOFTWARE_VERSION_FIELD_NUMBER: _ClassVar[int]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    GRADES_FIELD_NUMBER: _ClassVar[int]
    PREDICTIONS_FIELD_NUMBER: _ClassVar[int]
    SIDES_FIELD_NUMBER: _ClassVar[int]
    SCALE_SOURCE_FIELD_NUMBER: _ClassVar[int]
    ADVICE_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    DISCLAIMER_FIELD_NUMBER: _ClassVar[int]
    CORRECTIONS_FIELD_NUMBER: _ClassVar[int]
    AUTOMATIC_REVISION_FIELD_NUMBER: _ClassVar[int]
    AUTOMATIC_GRADES_FIELD_NUMBER: _ClassVar[int]
    MEASURING_VERSION_FIELD_NUMBER: _ClassVar[int]
    UNUSED_BUNDLES_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    revision: int
    status: ResultStatus
    participant_id: str
    visit_id: str
    software_version: str
    models: _containers.RepeatedCompositeFieldContainer[_common_pb2.ModelVersion]
    grades: _containers.RepeatedCompositeFieldContainer[_common_pb2.Grade]
    predictions: _containers.RepeatedCompositeFieldContainer[_common_pb2.Prediction]
    sides: str
    scale_source: str
    advice: _containers.RepeatedScalarFieldContainer[str]
    files: _containers.RepeatedScalarFieldContainer[str]
    author: str
    reason: str
    create_time: _timestamp_pb2.Timestamp
    disclaimer: str
    corrections: Corrections
    automatic_revision: int
    automatic_grades: _containers.RepeatedCompositeFieldContainer[_common_pb2.Grade]
    measuring_version: int
    unused_bundles: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, examination_id: _Optional[str] = ..., revision: _Optional[int] = ..., status: _Optional[_Union[ResultStatus, str]] = ..., participant_id: _Optional[str] = ..., visit_id: _Optional[str] = ..., software_version: _Optional[str] = ..., models: _Optional[_Iterable[_Union[_common_pb2.ModelVersion, _Mapping]]] = ..., grades: _Optional[_Iterable[_Union[_common_pb2.Grade, _Mapping]]] = ..., predictions: _Optional[_Iterable[_Union[_common_pb2.Prediction, _Mapping]]] = ..., sides: _Optional[str] = ..., scale_source: _Optional[str] = ..., advice: _Optional[_Iterable[str]] = ..., files: _Optional[_Iterable[str]] = ..., author: _Optional[str] = ..., reason: _Optional[str] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., disclaimer: _Optional[str] = ..., corrections: _Optional[_Union[Corrections, _Mapping]] = ..., automatic_revision: _Optional[int] = ..., automatic_grades: _Optional[_Iterable[_Union[_common_pb2.Grade, _Mapping]]] = ..., measuring_version: _Optional[int] = ..., unused_bundles: _Optional[_Iterable[str]] = ...) -> None: ...

class Corrections(_message.Message):
    __slots__ = ("edits", "overrides")
    class Move(_message.Message):
        __slots__ = ("peak", "point", "x_mm", "y_mm")
        PEAK_FIELD_NUMBER: _ClassVar[int]
        POINT_FIELD_NUMBER: _ClassVar[int]
        X_MM_FIELD_NUMBER: _ClassVar[int]
        Y_MM_FIELD_NUMBER: _ClassVar[int]
        peak: bool
        point: int
        x_mm: float
        y_mm: float
        def __init__(self, peak: _Optional[bool] = ..., point: _Optional[int] = ..., x_mm: _Optional[float] = ..., y_mm: _Optional[float] = ...) -> None: ...
    class Edit(_message.Message):
        __slots__ = ("task", "repetition", "discard", "relabel", "cue_s", "rest_s", "peak_s", "moves", "author", "create_time")
        TASK_FIELD_NUMBER: _ClassVar[int]
        REPETITION_FIELD_NUMBER: _ClassVar[int]
        DISCARD_FIELD_NUMBER: _ClassVar[int]
        RELABEL_FIELD_NUMBER: _ClassVar[int]
        CUE_S_FIELD_NUMBER: _ClassVar[int]
        REST_S_FIELD_NUMBER: _ClassVar[int]
        PEAK_S_FIELD_NUMBER: _ClassVar[int]
        MOVES_FIELD_NUMBER: _ClassVar[int]
        AUTHOR_FIELD_NUMBER: _ClassVar[int]
        CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
        task: _common_pb2.Task
        repetition: int
        discard: bool
        relabel: _common_pb2.Task
        cue_s: float
        rest_s: float
        peak_s: float
        moves: _containers.RepeatedCompositeFieldContainer[Corrections.Move]
        author: str
        create_time: _timestamp_pb2.Timestamp
        def __init__(self, task: _Optional[_Union[_common_pb2.Task, str]] = ..., repetition: _Optional[int] = ..., discard: _Optional[bool] = ..., relabel: _Optional[_Union[_common_pb2.Task, str]] = ..., cue_s: _Optional[float] = ..., rest_s: _Optional[float] = ..., peak_s: _Optional[float] = ..., moves: _Optional[_Iterable[_Union[Corrections.Move, _Mapping]]] = ..., author: _Optional[str] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...
    class Override(_message.Message):
        __slots__ = ("task", "side", "grade", "reason", "author", "create_time")
        TASK_FIELD_NUMBER: _ClassVar[int]
        SIDE_FIELD_NUMBER: _ClassVar[int]
        GRADE_FIELD_NUMBER: _ClassVar[int]
        REASON_FIELD_NUMBER: _ClassVar[int]
        AUTHOR_FIELD_NUMBER: _ClassVar[int]
        CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
        task: _common_pb2.Task
        side: _common_pb2.Side
        grade: int
        reason: str
        author: str
        create_time: _timestamp_pb2.Timestamp
        def __init__(self, task: _Optional[_Union[_common_pb2.Task, str]] = ..., side: _Optional[_Union[_common_pb2.Side, str]] = ..., grade: _Optional[int] = ..., reason: _Optional[str] = ..., author: _Optional[str] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...
    EDITS_FIELD_NUMBER: _ClassVar[int]
    OVERRIDES_FIELD_NUMBER: _ClassVar[int]
    edits: _containers.RepeatedCompositeFieldContainer[Corrections.Edit]
    overrides: _containers.RepeatedCompositeFieldContainer[Corrections.Override]
    def __init__(self, edits: _Optional[_Iterable[_Union[Corrections.Edit, _Mapping]]] = ..., overrides: _Optional[_Iterable[_Union[Corrections.Override, _Mapping]]] = ...) -> None: ...

class GetResultRequest(_message.Message):
    __slots__ = ("examination_id", "revision")
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    revision: int
    def __init__(self, examination_id: _Optional[str] = ..., revision: _Optional[int] = ...) -> None: ...

class ListResultsRequest(_message.Message):
    __slots__ = ("examination_id", "page_size", "page_token")
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    page_size: int
    page_token: str
    def __init__(self, examination_id: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListResultsResponse(_message.Message):
    __slots__ = ("results", "next_page_token")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Result]
    next_page_token: str
    def __init__(self, results: _Optional[_Iterable[_Union[Result, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class DownloadResultFileRequest(_message.Message):
    __slots__ = ("examination_id", "name", "revision")
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    name: str
    revision: int
    def __init__(self, examination_id: _Optional[str] = ..., name: _Optional[str] = ..., revision: _Optional[int] = ...) -> None: ...

class SignResultRequest(_message.Message):
    __slots__ = ("examination_id", "revision", "request_id")
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    revision: int
    request_id: str
    def __init__(self, examination_id: _Optional[str] = ..., revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class RetractResultRequest(_message.Message):
    __slots__ = ("examination_id", "revision", "reason", "request_id")
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    revision: int
    reason: str
    request_id: str
    def __init__(self, examination_id: _Optional[str] = ..., revision: _Optional[int] = ..., reason: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class Change(_message.Message):
    __slots__ = ("examination_id", "study_id", "revision", "status", "erased", "create_time")
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    ERASED_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    study_id: str
    revision: int
    status: ResultStatus
    erased: bool
    create_time: _timestamp_pb2.Timestamp
    def __init__(self, examination_id: _Optional[str] = ..., study_id: _Optional[str] = ..., revision: _Optional[int] = ..., status: _Optional[_Union[ResultStatus, str]] = ..., erased: _Optional[bool] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class ListChangesRequest(_message.Message):
    __slots__ = ("cursor", "wait_s", "page_size")
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    WAIT_S_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    cursor: str
    wait_s: float
    page_size: int
    def __init__(self, cursor: _Optional[str] = ..., wait_s: _Optional[float] = ..., page_size: _Optional[int] = ...) -> None: ...

class ListChangesResponse(_message.Message):
    __slots__ = ("changes", "cursor")
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    changes: _containers.RepeatedCompositeFieldContainer[Change]
    cursor: str
    def __init__(self, changes: _Optional[_Iterable[_Union[Change, _Mapping]]] = ..., cursor: _Optional[str] = ...) -> None: ...

class ExportFhirRequest(_message.Message):
    __slots__ = ("examination_id", "revision")
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    revision: int
    def __init__(self, examination_id: _Optional[str] = ..., revision: _Optional[int] = ...) -> None: ...

class ExportRedcapRequest(_message.Message):
    __slots__ = ("study_id", "dictionary", "without_events")
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    DICTIONARY_FIELD_NUMBER: _ClassVar[int]
    WITHOUT_EVENTS_FIELD_NUMBER: _ClassVar[int]
    study_id: str
    dictionary: bool
    without_events: bool
    def __init__(self, study_id: _Optional[str] = ..., dictionary: _Optional[bool] = ..., without_events: _Optional[bool] = ...) -> None: ...
