from facemetry_client.v1 import common_pb2 as _common_pb2
from facemetry_client.v1 import examinations_pb2 as _examinations_pb2
from facemetry_client.v1 import results_pb2 as _results_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SearchExaminationsRequest(_message.Message):
    __slots__ = ("study_id", "text", "status", "page_size", "page_token")
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    study_id: str
    text: str
    status: _results_pb2.ResultStatus
    page_size: int
    page_token: str
    def __init__(self, study_id: _Optional[str] = ..., text: _Optional[str] = ..., status: _Optional[_Union[_results_pb2.ResultStatus, str]] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class CorrectResultRequest(_message.Message):
    __slots__ = ("examination_id", "revision", "corrections", "request_id")
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    CORRECTIONS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    revision: int
    corrections: _results_pb2.Corrections
    request_id: str
    def __init__(self, examination_id: _Optional[str] = ..., revision: _Optional[int] = ..., corrections: _Optional[_Union[_results_pb2.Corrections, _Mapping]] = ..., request_id: _Optional[str] = ...) -> None: ...

class GetClipRequest(_message.Message):
    __slots__ = ("examination_id", "time_s")
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    TIME_S_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    time_s: float
    def __init__(self, examination_id: _Optional[str] = ..., time_s: _Optional[float] = ...) -> None: ...

class Clip(_message.Message):
    __slots__ = ("mp4", "times_s", "points", "photos")
    MP4_FIELD_NUMBER: _ClassVar[int]
    TIMES_S_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    PHOTOS_FIELD_NUMBER: _ClassVar[int]
    mp4: bytes
    times_s: _containers.RepeatedScalarFieldContainer[float]
    points: _containers.RepeatedScalarFieldContainer[float]
    photos: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, mp4: _Optional[bytes] = ..., times_s: _Optional[_Iterable[float]] = ..., points: _Optional[_Iterable[float]] = ..., photos: _Optional[_Iterable[bytes]] = ...) -> None: ...

class GetSpectrogramRequest(_message.Message):
    __slots__ = ("examination_id",)
    EXAMINATION_ID_FIELD_NUMBER: _ClassVar[int]
    examination_id: str
    def __init__(self, examination_id: _Optional[str] = ...) -> None: ...

class Spectrogram(_message.Message):
    __slots__ = ("jpeg", "duration_s")
    JPEG_FIELD_NUMBER: _ClassVar[int]
    DURATION_S_FIELD_NUMBER: _ClassVar[int]
    jpeg: bytes
    duration_s: float
    def __init__(self, jpeg: _Optional[bytes] = ..., duration_s: _Optional[float] = ...) -> None: ...

class GetFollowUpRequest(_message.Message):
    __slots__ = ("participant_id",)
    PARTICIPANT_ID_FIELD_NUMBER: _ClassVar[int]
    participant_id: str
    def __init__(self, participant_id: _Optional[str] = ...) -> None: ...

class FollowUp(_message.Message):
    __slots__ = ("visits", "changes")
    class Visit(_message.Message):
        __slots__ = ("name", "date", "result")
        NAME_FIELD_NUMBER: _ClassVar[int]
        DATE_FIELD_NUMBER: _ClassVar[int]
        RESULT_FIELD_NUMBER: _ClassVar[int]
        name: str
        date: str
        result: _results_pb2.Result
        def __init__(self, name: _Optional[str] = ..., date: _Optional[str] = ..., result: _Optional[_Union[_results_pb2.Result, _Mapping]] = ...) -> None: ...
    class Change(_message.Message):
        __slots__ = ("task", "side", "visit", "change_mm", "band_mm", "verdict", "note")
        TASK_FIELD_NUMBER: _ClassVar[int]
        SIDE_FIELD_NUMBER: _ClassVar[int]
        VISIT_FIELD_NUMBER: _ClassVar[int]
        CHANGE_MM_FIELD_NUMBER: _ClassVar[int]
        BAND_MM_FIELD_NUMBER: _ClassVar[int]
        VERDICT_FIELD_NUMBER: _ClassVar[int]
        NOTE_FIELD_NUMBER: _ClassVar[int]
        task: _common_pb2.Task
        side: _common_pb2.Side
        visit: int
        change_mm: float
        band_mm: float
        verdict: str
        note: str
        def __init__(self, task: _Optional[_Union[_common_pb2.Task, str]] = ..., side: _Optional[_Union[_common_pb2.Side, str]] = ..., visit: _Optional[int] = ..., change_mm: _Optional[float] = ..., band_mm: _Optional[float] = ..., verdict: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...
    VISITS_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    visits: _containers.RepeatedCompositeFieldContainer[FollowUp.Visit]
    changes: _containers.RepeatedCompositeFieldContainer[FollowUp.Change]
    def __init__(self, visits: _Optional[_Iterable[_Union[FollowUp.Visit, _Mapping]]] = ..., changes: _Optional[_Iterable[_Union[FollowUp.Change, _Mapping]]] = ...) -> None: ...

class GetGuideRequest(_message.Message):
    __slots__ = ("participant_code", "language")
    PARTICIPANT_CODE_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    participant_code: str
    language: str
    def __init__(self, participant_code: _Optional[str] = ..., language: _Optional[str] = ...) -> None: ...

class Guide(_message.Message):
    __slots__ = ("steps", "repetitions", "hold_s", "period_s", "texts", "sounds", "pictures")
    class TextsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class SoundsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: bytes
        def __init__(self, key: _Optional[str] = ..., value: _Optional[bytes] = ...) -> None: ...
    class PicturesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: bytes
        def __init__(self, key: _Optional[str] = ..., value: _Optional[bytes] = ...) -> None: ...
    STEPS_FIELD_NUMBER: _ClassVar[int]
    REPETITIONS_FIELD_NUMBER: _ClassVar[int]
    HOLD_S_FIELD_NUMBER: _ClassVar[int]
    PERIOD_S_FIELD_NUMBER: _ClassVar[int]
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    SOUNDS_FIELD_NUMBER: _ClassVar[int]
    PICTURES_FIELD_NUMBER: _ClassVar[int]
    steps: _containers.RepeatedScalarFieldContainer[str]
    repetitions: int
    hold_s: float
    period_s: float
    texts: _containers.ScalarMap[str, str]
    sounds: _containers.ScalarMap[str, bytes]
    pictures: _containers.ScalarMap[str, bytes]
    def __init__(self, steps: _Optional[_Iterable[str]] = ..., repetitions: _Optional[int] = ..., hold_s: _Optional[float] = ..., period_s: _Optional[float] = ..., texts: _Optional[_Mapping[str, str]] = ..., sounds: _Optional[_Mapping[str, bytes]] = ..., pictures: _Optional[_Mapping[str, bytes]] = ...) -> None: ...
