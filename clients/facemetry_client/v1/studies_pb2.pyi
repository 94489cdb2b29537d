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

class Gender(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    GENDER_UNSPECIFIED: _ClassVar[Gender]
    GENDER_FEMALE: _ClassVar[Gender]
    GENDER_MALE: _ClassVar[Gender]
    GENDER_OTHER: _ClassVar[Gender]

class Diagnosis(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DIAGNOSIS_UNSPECIFIED: _ClassVar[Diagnosis]
    DIAGNOSIS_FSHD: _ClassVar[Diagnosis]
    DIAGNOSIS_CONTROL: _ClassVar[Diagnosis]

class Purpose(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PURPOSE_UNSPECIFIED: _ClassVar[Purpose]
    PURPOSE_EXPORT: _ClassVar[Purpose]
    PURPOSE_TRAINING: _ClassVar[Purpose]
GENDER_UNSPECIFIED: Gender
GENDER_FEMALE: Gender
GENDER_MALE: Gender
GENDER_OTHER: Gender
DIAGNOSIS_UNSPECIFIED: Diagnosis
DIAGNOSIS_FSHD: Diagnosis
DIAGNOSIS_CONTROL: Diagnosis
PURPOSE_UNSPECIFIED: Purpose
PURPOSE_EXPORT: Purpose
PURPOSE_TRAINING: Purpose

class Study(_message.Message):
    __slots__ = ("id", "name", "retention_days", "synthetic", "etag", "create_time")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RETENTION_DAYS_FIELD_NUMBER: _ClassVar[int]
    SYNTHETIC_FIELD_NUMBER: _ClassVar[int]
    ETAG_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    retention_days: int
    synthetic: bool
    etag: str
    create_time: _timestamp_pb2.Timestamp
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., retention_days: _Optional[int] = ..., synthetic: _Optional[bool] = ..., etag: _Optional[str] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Identifier(_message.Message):
    __slots__ = ("system", "value")
    SYSTEM_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    system: str
    value: str
    def __init__(self, system: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...

class Consent(_message.Message):
    __slots__ = ("purpose", "granted", "recorded_by", "create_time")
    PURPOSE_FIELD_NUMBER: _ClassVar[int]
    GRANTED_FIELD_NUMBER: _ClassVar[int]
    RECORDED_BY_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    purpose: Purpose
    granted: bool
    recorded_by: str
    create_time: _timestamp_pb2.Timestamp
    def __init__(self, purpose: _Optional[_Union[Purpose, str]] = ..., granted: _Optional[bool] = ..., recorded_by: _Optional[str] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Participant(_message.Message):
    __slots__ = ("id", "study_id", "code", "identifiers", "gender", "diagnosis", "consents", "etag", "create_time")
    ID_FIELD_NUMBER: _ClassVar[int]
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    IDENTIFIERS_FIELD_NUMBER: _ClassVar[int]
    GENDER_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSIS_FIELD_NUMBER: _ClassVar[int]
    CONSENTS_FIELD_NUMBER: _ClassVar[int]
    ETAG_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    id: str
    study_id: str
    code: str
    identifiers: _containers.RepeatedCompositeFieldContainer[Identifier]
    gender: Gender
    diagnosis: Diagnosis
    consents: _containers.RepeatedCompositeFieldContainer[Consent]
    etag: str
    create_time: _timestamp_pb2.Timestamp
    def __init__(self, id: _Optional[str] = ..., study_id: _Optional[str] = ..., code: _Optional[str] = ..., identifiers: _Optional[_Iterable[_Union[Identifier, _Mapping]]] = ..., gender: _Optional[_Union[Gender, str]] = ..., diagnosis: _Optional[_Union[Diagnosis, str]] = ..., consents: _Optional[_Iterable[_Union[Consent, _Mapping]]] = ..., etag: _Optional[str] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Visit(_message.Message):
    __slots__ = ("id", "participant_id", "name", "date", "age_years", "identifiers", "create_time")
    ID_FIELD_NUMBER: _ClassVar[int]
    PARTICIPANT_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DATE_FIELD_NUMBER: _ClassVar[int]
    AGE_YEARS_FIELD_NUMBER: _ClassVar[int]
    IDENTIFIERS_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    id: str
    participant_id: str
    name: str
    date: str
    age_years: float
    identifiers: _containers.RepeatedCompositeFieldContainer[Identifier]
    create_time: _timestamp_pb2.Timestamp
    def __init__(self, id: _Optional[str] = ..., participant_id: _Optional[str] = ..., name: _Optional[str] = ..., date: _Optional[str] = ..., age_years: _Optional[float] = ..., identifiers: _Optional[_Iterable[_Union[Identifier, _Mapping]]] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class CreateStudyRequest(_message.Message):
    __slots__ = ("name", "retention_days", "synthetic", "request_id")
    NAME_FIELD_NUMBER: _ClassVar[int]
    RETENTION_DAYS_FIELD_NUMBER: _ClassVar[int]
    SYNTHETIC_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    name: str
    retention_days: int
    synthetic: bool
    request_id: str
    def __init__(self, name: _Optional[str] = ..., retention_days: _Optional[int] = ..., synthetic: _Optional[bool] = ..., request_id: _Optional[str] = ...) -> None: ...

class GetStudyRequest(_message.Message):
    __slots__ = ("study_id",)
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    study_id: str
    def __init__(self, study_id: _Optional[str] = ...) -> None: ...

class ListStudiesRequest(_message.Message):
    __slots__ = ("page_size", "page_token")
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListStudiesResponse(_message.Message):
    __slots__ = ("studies", "next_page_token")
    STUDIES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    studies: _containers.RepeatedCompositeFieldContainer[Study]
    next_page_token: str
    def __init__(self, studies: _Optional[_Iterable[_Union[Study, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class UpdateStudyRequest(_message.Message):
    __slots__ = ("study_id", "etag", "name", "retention_days", "request_id")
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    ETAG_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RETENTION_DAYS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    study_id: str
    etag: str
    name: str
    retention_days: int
    request_id: str
    def __init__(self, study_id: _Optional[str] = ..., etag: _Optional[str] = ..., name: _Optional[str] = ..., retention_days: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class CreateParticipantRequest(_message.Message):
    __slots__ = ("study_id", "code", "identifiers", "gender", "diagnosis", "request_id")
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    IDENTIFIERS_FIELD_NUMBER: _ClassVar[int]
    GENDER_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSIS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    study_id: str
    code: str
    identifiers: _containers.RepeatedCompositeFieldContainer[Identifier]
    gender: Gender
    diagnosis: Diagnosis
    request_id: str
    def __init__(self, study_id: _Optional[str] = ..., code: _Optional[str] = ..., identifiers: _Optional[_Iterable[_Union[Identifier, _Mapping]]] = ..., gender: _Optional[_Union[Gender, str]] = ..., diagnosis: _Optional[_Union[Diagnosis, str]] = ..., request_id: _Optional[str] = ...) -> None: ...

class GetParticipantRequest(_message.Message):
    __slots__ = ("participant_id",)
    PARTICIPANT_ID_FIELD_NUMBER: _ClassVar[int]
    participant_id: str
    def __init__(self, participant_id: _Optional[str] = ...) -> None: ...

class ListParticipantsRequest(_message.Message):
    __slots__ = ("study_id", "code", "identifier", "page_size", "page_token")
    STUDY_ID_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    study_id: str
    code: str
    identifier: Identifier
    page_size: int
    page_token: str
    def __init__(self, study_id: _Optional[str] = ..., code: _Optional[str] = ..., identifier: _Optional[_Union[Identifier, _Mapping]] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListParticipantsResponse(_message.Message):
    __slots__ = ("participants", "next_page_token")
    PARTICIPANTS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    participants: _containers.RepeatedCompositeFieldContainer[Participant]
    next_page_token: str
    def __init__(self, participants: _Optional[_Iterable[_Union[Participant, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class UpdateParticipantRequest(_message.Message):
    __slots__ = ("participant_id", "etag", "code", "gender", "diagnosis", "replace_identifiers", "identifiers", "request_id")
    PARTICIPANT_ID_FIELD_NUMBER: _ClassVar[int]
    ETAG_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    GENDER_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSIS_FIELD_NUMBER: _ClassVar[int]
    REPLACE_IDENTIFIERS_FIELD_NUMBER: _ClassVar[int]
    IDENTIFIERS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    participant_id: str
    etag: str
    code: str
    gender: Gender
    diagnosis: Diagnosis
    replace_identifiers: bool
    identifiers: _containers.RepeatedCompositeFieldContainer[Identifier]
    request_id: str
    def __init__(self, participant_id: _Optional[str] = ..., etag: _Optional[str] = ..., code: _Optional[str] = ..., gender: _Optional[_Union[Gender, str]] = ..., diagnosis: _Optional[_Union[Diagnosis, str]] = ..., replace_identifiers: _Optional[bool] = ..., identifiers: _Optional[_Iterable[_Union[Identifier, _Mapping]]] = ..., request_id: _Optional[str] = ...) -> None: ...

class RecordConsentRequest(_message.Message):
    __slots__ = ("participant_id", "purpose", "granted", "request_id")
    PARTICIPANT_ID_FIELD_NUMBER: _ClassVar[int]
    PURPOSE_FIELD_NUMBER: _ClassVar[int]
    GRANTED_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    participant_id: str
    purpose: Purpose
    granted: bool
    request_id: str
    def __init__(self, participant_id: _Optional[str] = ..., purpose: _Optional[_Union[Purpose, str]] = ..., granted: _Optional[bool] = ..., request_id: _Optional[str] = ...) -> None: ...

class EraseParticipantRequest(_message.Message):
    __slots__ = ("participant_id", "request_id")
    PARTICIPANT_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    participant_id: str
    request_id: str
    def __init__(self, participant_id: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class EraseParticipantResponse(_message.Message):
    __slots__ = ("examinations",)
    EXAMINATIONS_FIELD_NUMBER: _ClassVar[int]
    examinations: int
    def __init__(self, examinations: _Optional[int] = ...) -> None: ...

class CreateVisitRequest(_message.Message):
    __slots__ = ("participant_id", "name", "date", "age_years", "identifiers", "request_id")
    PARTICIPANT_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DATE_FIELD_NUMBER: _ClassVar[int]
    AGE_YEARS_FIELD_NUMBER: _ClassVar[int]
    IDENTIFIERS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    participant_id: str
    name: str
    date: str
    age_years: float
    identifiers: _containers.RepeatedCompositeFieldContainer[Identifier]
    request_id: str
    def __init__(self, participant_id: _Optional[str] = ..., name: _Optional[str] = ..., date: _Optional[str] = ..., age_years: _Optional[float] = ..., identifiers: _Optional[_Iterable[_Union[Identifier, _Mapping]]] = ..., request_id: _Optional[str] = ...) -> None: ...

class UpdateVisitRequest(_message.Message):
    __slots__ = ("visit_id", "date", "request_id")
    VISIT_ID_FIELD_NUMBER: _ClassVar[int]
    DATE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    visit_id: str
    date: str
    request_id: str
    def __init__(self, visit_id: _Optional[str] = ..., date: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class GetVisitRequest(_message.Message):
    __slots__ = ("visit_id",)
    VISIT_ID_FIELD_NUMBER: _ClassVar[int]
    visit_id: str
    def __init__(self, visit_id: _Optional[str] = ...) -> None: ...

class ListVisitsRequest(_message.Message):
    __slots__ = ("participant_id", "identifier", "page_size", "page_token")
    PARTICIPANT_ID_FIELD_NUMBER: _ClassVar[int]
    IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    participant_id: str
    identifier: Identifier
    page_size: int
    page_token: str
    def __init__(self, participant_id: _Optional[str] = ..., identifier: _Optional[_Union[Identifier, _Mapping]] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListVisitsResponse(_message.Message):
    __slots__ = ("visits", "next_page_token")
    VISITS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    visits: _containers.RepeatedCompositeFieldContainer[Visit]
    next_page_token: str
    def __init__(self, visits: _Optional[_Iterable[_Union[Visit, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...
