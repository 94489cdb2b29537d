from facemetry_client.v1 import common_pb2 as _common_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class LandmarkScheme(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    LANDMARK_SCHEME_UNSPECIFIED: _ClassVar[LandmarkScheme]
    LANDMARK_SCHEME_IBUG_68: _ClassVar[LandmarkScheme]
    LANDMARK_SCHEME_THESIS_68: _ClassVar[LandmarkScheme]
    LANDMARK_SCHEME_MEDIAPIPE_478: _ClassVar[LandmarkScheme]

class Unit(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    UNIT_UNSPECIFIED: _ClassVar[Unit]
    UNIT_MILLIMETRE: _ClassVar[Unit]
    UNIT_PIXEL: _ClassVar[Unit]

class Handedness(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    HANDEDNESS_UNSPECIFIED: _ClassVar[Handedness]
    HANDEDNESS_UNMIRRORED: _ClassVar[Handedness]
    HANDEDNESS_MIRRORED: _ClassVar[Handedness]
LANDMARK_SCHEME_UNSPECIFIED: LandmarkScheme
LANDMARK_SCHEME_IBUG_68: LandmarkScheme
LANDMARK_SCHEME_THESIS_68: LandmarkScheme
LANDMARK_SCHEME_MEDIAPIPE_478: LandmarkScheme
UNIT_UNSPECIFIED: Unit
UNIT_MILLIMETRE: Unit
UNIT_PIXEL: Unit
HANDEDNESS_UNSPECIFIED: Handedness
HANDEDNESS_UNMIRRORED: Handedness
HANDEDNESS_MIRRORED: Handedness

class LandmarkPair(_message.Message):
    __slots__ = ("task", "rest", "peak")
    TASK_FIELD_NUMBER: _ClassVar[int]
    REST_FIELD_NUMBER: _ClassVar[int]
    PEAK_FIELD_NUMBER: _ClassVar[int]
    task: _common_pb2.Task
    rest: _containers.RepeatedScalarFieldContainer[float]
    peak: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, task: _Optional[_Union[_common_pb2.Task, str]] = ..., rest: _Optional[_Iterable[float]] = ..., peak: _Optional[_Iterable[float]] = ...) -> None: ...

class Landmarks(_message.Message):
    __slots__ = ("scheme", "unit", "handedness", "repetitions", "error_mm")
    SCHEME_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    HANDEDNESS_FIELD_NUMBER: _ClassVar[int]
    REPETITIONS_FIELD_NUMBER: _ClassVar[int]
    ERROR_MM_FIELD_NUMBER: _ClassVar[int]
    scheme: LandmarkScheme
    unit: Unit
    handedness: Handedness
    repetitions: _containers.RepeatedCompositeFieldContainer[LandmarkPair]
    error_mm: float
    def __init__(self, scheme: _Optional[_Union[LandmarkScheme, str]] = ..., unit: _Optional[_Union[Unit, str]] = ..., handedness: _Optional[_Union[Handedness, str]] = ..., repetitions: _Optional[_Iterable[_Union[LandmarkPair, _Mapping]]] = ..., error_mm: _Optional[float] = ...) -> None: ...

class Features(_message.Message):
    __slots__ = ("values",)
    class ValuesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    VALUES_FIELD_NUMBER: _ClassVar[int]
    values: _containers.ScalarMap[str, float]
    def __init__(self, values: _Optional[_Mapping[str, float]] = ...) -> None: ...

class GradeFaceRequest(_message.Message):
    __slots__ = ("study_id", "landmarks", "features", "pupil_distance_mm", "age_years", "female")
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    LANDMARKS_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    PUPIL_DISTANCE_MM_FIELD_NUMBER: _ClassVar[int]
    AGE_YEARS_FIELD_NUMBER: _ClassVar[int]
    FEMALE_FIELD_NUMBER: _ClassVar[int]
    study_id: str
    landmarks: Landmarks
    features: Features
    pupil_distance_mm: float
    age_years: float
    female: bool
    def __init__(self, study_id: _Optional[str] = ..., landmarks: _Optional[_Union[Landmarks, _Mapping]] = ..., features: _Optional[_Union[Features, _Mapping]] = ..., pupil_distance_mm: _Optional[float] = ..., age_years: _Optional[float] = ..., female: _Optional[bool] = ...) -> None: ...

class GradeFaceResponse(_message.Message):
    __slots__ = ("grades", "predictions", "software_version", "models", "disclaimer", "measuring_version", "unused_bundles")
    GRADES_FIELD_NUMBER: _ClassVar[int]
    PREDICTIONS_FIELD_NUMBER: _ClassVar[int]
    SOFTWARE_VERSION_FIELD_NUMBER: _ClassVar[int]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    DISCLAIMER_FIELD_NUMBER: _ClassVar[int]
    MEASURING_VERSION_FIELD_NUMBER: _ClassVar[int]
    UNUSED_BUNDLES_FIELD_NUMBER: _ClassVar[int]
    grades: _containers.RepeatedCompositeFieldContainer[_common_pb2.Grade]
    predictions: _containers.RepeatedCompositeFieldContainer[_common_pb2.Prediction]
    software_version: str
    models: _containers.RepeatedCompositeFieldContainer[_common_pb2.ModelVersion]
    disclaimer: str
    measuring_version: int
    unused_bundles: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, grades: _Optional[_Iterable[_Union[_common_pb2.Grade, _Mapping]]] = ..., predictions: _Optional[_Iterable[_Union[_common_pb2.Prediction, _Mapping]]] = ..., software_version: _Optional[str] = ..., models: _Optional[_Iterable[_Union[_common_pb2.ModelVersion, _Mapping]]] = ..., disclaimer: _Optional[str] = ..., measuring_version: _Optional[int] = ..., unused_bundles: _Optional[_Iterable[str]] = ...) -> None: ...
