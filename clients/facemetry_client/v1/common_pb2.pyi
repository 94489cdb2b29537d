from google.protobuf import descriptor_pb2 as _descriptor_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Role(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ROLE_UNSPECIFIED: _ClassVar[Role]
    ROLE_ADMIN: _ClassVar[Role]
    ROLE_CLINICIAN: _ClassVar[Role]
    ROLE_RATER: _ClassVar[Role]
    ROLE_CAPTURE_NODE: _ClassVar[Role]
    ROLE_SERVICE: _ClassVar[Role]

class Task(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TASK_UNSPECIFIED: _ClassVar[Task]
    TASK_CLOSE_EYES_GENTLY: _ClassVar[Task]
    TASK_CLOSE_EYES_FIRMLY: _ClassVar[Task]
    TASK_RAISE_EYEBROWS: _ClassVar[Task]
    TASK_FROWN: _ClassVar[Task]
    TASK_PURSE_LIPS: _ClassVar[Task]
    TASK_SHOW_TEETH: _ClassVar[Task]
    TASK_PUFF_CHEEKS: _ClassVar[Task]

class Side(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SIDE_UNSPECIFIED: _ClassVar[Side]
    SIDE_RIGHT: _ClassVar[Side]
    SIDE_LEFT: _ClassVar[Side]
ROLE_UNSPECIFIED: Role
ROLE_ADMIN: Role
ROLE_CLINICIAN: Role
ROLE_RATER: Role
ROLE_CAPTURE_NODE: Role
ROLE_SERVICE: Role
TASK_UNSPECIFIED: Task
TASK_CLOSE_EYES_GENTLY: Task
TASK_CLOSE_EYES_FIRMLY: Task
TASK_RAISE_EYEBROWS: Task
TASK_FROWN: Task
TASK_PURSE_LIPS: Task
TASK_SHOW_TEETH: Task
TASK_PUFF_CHEEKS: Task
SIDE_UNSPECIFIED: Side
SIDE_RIGHT: Side
SIDE_LEFT: Side
RULE_FIELD_NUMBER: _ClassVar[int]
rule: _descriptor.FieldDescriptor

class Rule(_message.Message):
    __slots__ = ("http", "roles", "unaudited")
    HTTP_FIELD_NUMBER: _ClassVar[int]
    ROLES_FIELD_NUMBER: _ClassVar[int]
    UNAUDITED_FIELD_NUMBER: _ClassVar[int]
    http: str
    roles: _containers.RepeatedScalarFieldContainer[Role]
    unaudited: bool
    def __init__(self, http: _Optional[str] = ..., roles: _Optional[_Iterable[_Union[Role, str]]] = ..., unaudited: _Optional[bool] = ...) -> None: ...

class Grade(_message.Message):
    __slots__ = ("task", "side", "grade", "provisional", "value_mm", "uncertainty_mm", "repetitions", "best_mm", "note", "overridden", "from_depth", "grade_low", "grade_high", "at_least", "findings", "best_repetition")
    TASK_FIELD_NUMBER: _ClassVar[int]
    SIDE_FIELD_NUMBER: _ClassVar[int]
    GRADE_FIELD_NUMBER: _ClassVar[int]
    PROVISIONAL_FIELD_NUMBER: _ClassVar[int]
    VALUE_MM_FIELD_NUMBER: _ClassVar[int]
    UNCERTAINTY_MM_FIELD_NUMBER: _ClassVar[int]
    REPETITIONS_FIELD_NUMBER: _ClassVar[int]
    BEST_MM_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    OVERRIDDEN_FIELD_NUMBER: _ClassVar[int]
    FROM_DEPTH_FIELD_NUMBER: _ClassVar[int]
    GRADE_LOW_FIELD_NUMBER: _ClassVar[int]
    GRADE_HIGH_FIELD_NUMBER: _ClassVar[int]
    AT_LEAST_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    BEST_REPETITION_FIELD_NUMBER: _ClassVar[int]
    task: Task
    side: Side
    grade: int
    provisional: bool
    value_mm: float
    uncertainty_mm: float
    repetitions: int
    best_mm: float
    note: str
    overridden: bool
    from_depth: bool
    grade_low: int
    grade_high: int
    at_least: bool
    findings: _containers.RepeatedScalarFieldContainer[str]
    best_repetition: int
    def __init__(self, task: _Optional[_Union[Task, str]] = ..., side: _Optional[_Union[Side, str]] = ..., grade: _Optional[int] = ..., provisional: _Optional[bool] = ..., value_mm: _Optional[float] = ..., uncertainty_mm: _Optional[float] = ..., repetitions: _Optional[int] = ..., best_mm: _Optional[float] = ..., note: _Optional[str] = ..., overridden: _Optional[bool] = ..., from_depth: _Optional[bool] = ..., grade_low: _Optional[int] = ..., grade_high: _Optional[int] = ..., at_least: _Optional[bool] = ..., findings: _Optional[_Iterable[str]] = ..., best_repetition: _Optional[int] = ...) -> None: ...

class Prediction(_message.Message):
    __slots__ = ("target", "task", "side", "value", "probabilities", "note")
    class ProbabilitiesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: float
        def __init__(self, key: _Optional[int] = ..., value: _Optional[float] = ...) -> None: ...
    TARGET_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    SIDE_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    target: str
    task: Task
    side: Side
    value: int
    probabilities: _containers.ScalarMap[int, float]
    note: str
    def __init__(self, target: _Optional[str] = ..., task: _Optional[_Union[Task, str]] = ..., side: _Optional[_Union[Side, str]] = ..., value: _Optional[int] = ..., probabilities: _Optional[_Mapping[int, float]] = ..., note: _Optional[str] = ...) -> None: ...

class ModelVersion(_message.Message):
    __slots__ = ("model_id", "sha256", "synthetic")
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    SHA256_FIELD_NUMBER: _ClassVar[int]
    SYNTHETIC_FIELD_NUMBER: _ClassVar[int]
    model_id: str
    sha256: str
    synthetic: bool
    def __init__(self, model_id: _Optional[str] = ..., sha256: _Optional[str] = ..., synthetic: _Optional[bool] = ...) -> None: ...

class Chunk(_message.Message):
    __slots__ = ("data",)
    DATA_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    def __init__(self, data: _Optional[bytes] = ...) -> None: ...
