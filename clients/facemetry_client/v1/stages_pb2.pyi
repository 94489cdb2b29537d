from facemetry_client.v1 import common_pb2 as _common_pb2
from facemetry_client.v1 import examinations_pb2 as _examinations_pb2
from facemetry_client.v1 import grading_pb2 as _grading_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Record(_message.Message):
    __slots__ = ("inline", "sha256")
    INLINE_FIELD_NUMBER: _ClassVar[int]
    SHA256_FIELD_NUMBER: _ClassVar[int]
    inline: bytes
    sha256: str
    def __init__(self, inline: _Optional[bytes] = ..., sha256: _Optional[str] = ...) -> None: ...

class StoredFile(_message.Message):
    __slots__ = ("name", "part_sha256")
    NAME_FIELD_NUMBER: _ClassVar[int]
    PART_SHA256_FIELD_NUMBER: _ClassVar[int]
    name: str
    part_sha256: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., part_sha256: _Optional[_Iterable[str]] = ...) -> None: ...

class Job(_message.Message):
    __slots__ = ("examination_id", "attempt_id", "files", "options", "models", "age_years", "female", "synthetic")
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_ID_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    AGE_YEARS_FIELD_NUMBER: _ClassVar[int]
    FEMALE_FIELD_NUMBER: _ClassVar[int]
    SYNTHETIC_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    attempt_id: str
    files: _containers.RepeatedCompositeFieldContainer[StoredFile]
    options: _examinations_pb2.AnalysisOptions
    models: _containers.RepeatedCompositeFieldContainer[_common_pb2.ModelVersion]
    age_years: float
    female: bool
    synthetic: bool
    def __init__(self, examination_id: _Optional[str] = ..., attempt_id: _Optional[str] = ..., files: _Optional[_Iterable[_Union[StoredFile, _Mapping]]] = ..., options: _Optional[_Union[_examinations_pb2.AnalysisOptions, _Mapping]] = ..., models: _Optional[_Iterable[_Union[_common_pb2.ModelVersion, _Mapping]]] = ..., age_years: _Optional[float] = ..., female: _Optional[bool] = ..., synthetic: _Optional[bool] = ...) -> None: ...

class FindCuesRequest(_message.Message):
    __slots__ = ("job",)
    JOB_FIELD_NUMBER: _ClassVar[int]
    job: Job
    def __init__(self, job: _Optional[_Union[Job, _Mapping]] = ...) -> None: ...

class DescribeRequest(_message.Message):
    __slots__ = ("job",)
    JOB_FIELD_NUMBER: _ClassVar[int]
    job: Job
    def __init__(self, job: _Optional[_Union[Job, _Mapping]] = ...) -> None: ...

class SurveyRequest(_message.Message):
    __slots__ = ("job", "cue_times_s")
    JOB_FIELD_NUMBER: _ClassVar[int]
    CUE_TIMES_S_FIELD_NUMBER: _ClassVar[int]
    job: Job
    cue_times_s: Record
    def __init__(self, job: _Optional[_Union[Job, _Mapping]] = ..., cue_times_s: _Optional[_Union[Record, _Mapping]] = ...) -> None: ...

class SpectrogramRequest(_message.Message):
    __slots__ = ("job",)
    JOB_FIELD_NUMBER: _ClassVar[int]
    job: Job
    def __init__(self, job: _Optional[_Union[Job, _Mapping]] = ...) -> None: ...

class ClipRequest(_message.Message):
    __slots__ = ("job", "cue_s", "near_px")
    JOB_FIELD_NUMBER: _ClassVar[int]
    CUE_S_FIELD_NUMBER: _ClassVar[int]
    NEAR_PX_FIELD_NUMBER: _ClassVar[int]
    job: Job
    cue_s: Record
    near_px: Record
    def __init__(self, job: _Optional[_Union[Job, _Mapping]] = ..., cue_s: _Optional[_Union[Record, _Mapping]] = ..., near_px: _Optional[_Union[Record, _Mapping]] = ...) -> None: ...

class ScanRequest(_message.Message):
    __slots__ = ("job", "subject", "span_s")
    JOB_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    SPAN_S_FIELD_NUMBER: _ClassVar[int]
    job: Job
    subject: Record
    span_s: Record
    def __init__(self, job: _Optional[_Union[Job, _Mapping]] = ..., subject: _Optional[_Union[Record, _Mapping]] = ..., span_s: _Optional[_Union[Record, _Mapping]] = ...) -> None: ...

class WatchRequest(_message.Message):
    __slots__ = ("job", "subject", "attempt")
    JOB_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    job: Job
    subject: Record
    attempt: Record
    def __init__(self, job: _Optional[_Union[Job, _Mapping]] = ..., subject: _Optional[_Union[Record, _Mapping]] = ..., attempt: _Optional[_Union[Record, _Mapping]] = ...) -> None: ...

class ScaleRequest(_message.Message):
    __slots__ = ("job", "subject")
    JOB_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    job: Job
    subject: Record
    def __init__(self, job: _Optional[_Union[Job, _Mapping]] = ..., subject: _Optional[_Union[Record, _Mapping]] = ...) -> None: ...

class SenseRequest(_message.Message):
    __slots__ = ("job", "refined")
    JOB_FIELD_NUMBER: _ClassVar[int]
    REFINED_FIELD_NUMBER: _ClassVar[int]
    job: Job
    refined: Record
    def __init__(self, job: _Optional[_Union[Job, _Mapping]] = ..., refined: _Optional[_Union[Record, _Mapping]] = ...) -> None: ...

class RefineRequest(_message.Message):
    __slots__ = ("job", "watched")
    JOB_FIELD_NUMBER: _ClassVar[int]
    WATCHED_FIELD_NUMBER: _ClassVar[int]
    job: Job
    watched: Record
    def __init__(self, job: _Optional[_Union[Job, _Mapping]] = ..., watched: _Optional[_Union[Record, _Mapping]] = ...) -> None: ...

class MeasureRequest(_message.Message):
    __slots__ = ("job", "refined", "sensed")
    JOB_FIELD_NUMBER: _ClassVar[int]
    REFINED_FIELD_NUMBER: _ClassVar[int]
    SENSED_FIELD_NUMBER: _ClassVar[int]
    job: Job
    refined: Record
    sensed: Record
    def __init__(self, job: _Optional[_Union[Job, _Mapping]] = ..., refined: _Optional[_Union[Record, _Mapping]] = ..., sensed: _Optional[_Union[Record, _Mapping]] = ...) -> None: ...

class CodeRequest(_message.Message):
    __slots__ = ("job",)
    JOB_FIELD_NUMBER: _ClassVar[int]
    job: Job
    def __init__(self, job: _Optional[_Union[Job, _Mapping]] = ...) -> None: ...

class GradeResultRequest(_message.Message):
    __slots__ = ("job", "ungraded")
    JOB_FIELD_NUMBER: _ClassVar[int]
    UNGRADED_FIELD_NUMBER: _ClassVar[int]
    job: Job
    ungraded: Record
    def __init__(self, job: _Optional[_Union[Job, _Mapping]] = ..., ungraded: _Optional[_Union[Record, _Mapping]] = ...) -> None: ...

class GradeGivenRequest(_message.Message):
    __slots__ = ("request", "models")
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    request: _grading_pb2.GradeFaceRequest
    models: _containers.RepeatedCompositeFieldContainer[_common_pb2.ModelVersion]
    def __init__(self, request: _Optional[_Union[_grading_pb2.GradeFaceRequest, _Mapping]] = ..., models: _Optional[_Iterable[_Union[_common_pb2.ModelVersion, _Mapping]]] = ...) -> None: ...
