"""The records. Enums hold the numbers of the contract, and times are seconds since 1970."""

import secrets
import time
from typing import Annotated, Any

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Index, MetaData, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


def new_id() -> str:
    """Later ones sort higher, so a list is paged by its ids."""
    return f"{time.time_ns():016x}{secrets.token_hex(8)}"


def _owner(table: str, **options: Any) -> Any:  # noqa: ANN401
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


Zero = Annotated[int, mapped_column(default=0)]
No = Annotated[bool, mapped_column(default=False)]
Empty = Annotated[str, mapped_column(default="")]
Json = Annotated[Any, mapped_column(JSON, nullable=False)]
Large = Annotated[int, mapped_column(BigInteger)]


class Base(DeclarativeBase):
    type_annotation_map = {float: Double}
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )


class Row(Base):
    __abstract__ = True
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id, sort_order=-2)
    created_s: Mapped[float] = mapped_column(default=time.time, sort_order=-1)


class Study(Row):
    __tablename__ = "studies"
    name: Mapped[str]
    retention_days: Mapped[Zero]
    synthetic: Mapped[No]
    version: Mapped[Zero]

    @property
    def study_id(self) -> str:
        return self.id


class Identifier(Row):
    __tablename__ = "identifiers"
    __table_args__ = (UniqueConstraint("value", "system", "study_id", "of_visit"),)
    study_id: Mapped[str]
    participant_id: Mapped[str | None] = _owner("participants", index=True)
    visit_id: Mapped[str | None] = _owner("visits", index=True)
    of_visit: Mapped[bool]
    system: Mapped[str]
    value: Mapped[str]


class Consent(Row):
    __tablename__ = "consents"
    participant_id: Mapped[str] = _owner("participants", index=True)
    position: Mapped[int]
    purpose: Mapped[int]
    granted: Mapped[bool]
    recorded_by: Mapped[str]


class Participant(Row):
    __tablename__ = "participants"
    __table_args__ = (UniqueConstraint("folded_code", "study_id"), Index(None, "study_id", "id"))
    study_id: Mapped[str] = _owner("studies")
    code: Mapped[str]
    folded_code: Mapped[str]
    gender: Mapped[Zero]
    diagnosis: Mapped[Zero]
    version: Mapped[Zero]
    identifiers: Mapped[list[Identifier]] = relationship(
        cascade="all, delete-orphan", order_by=Identifier.id
    )
    consents: Mapped[list[Consent]] = relationship(order_by=Consent.position)

    def consents_to(self, purpose: int) -> bool:
        return next((own.granted for own in self.consents[::-1] if own.purpose == purpose), False)


class Visit(Row):
    __tablename__ = "visits"
    __table_args__ = (
        UniqueConstraint("participant_id", "folded_name"),
        Index(None, "study_id", "id"),
    )
    study_id: Mapped[str]
    participant_id: Mapped[str] = _owner("participants")
    name: Mapped[str]
    folded_name: Mapped[str]
    date: Mapped[Empty]
    age_years: Mapped[float | None]
    identifiers: Mapped[list[Identifier]] = relationship(order_by=Identifier.id)


class Part(Row):
    __tablename__ = "parts"
    file_id: Mapped[str] = _owner("files", index=True)
    offset_bytes: Mapped[Large]
    sha256: Mapped[str]


class File(Row):
    __tablename__ = "files"
    examination_id: Mapped[str] = _owner("examinations", index=True)
    name: Mapped[str]
    size_bytes: Mapped[Large]
    sha256: Mapped[str]
    stored_bytes: Mapped[Large] = mapped_column(default=0)
    verified: Mapped[No]
    parts: Mapped[list[Part]] = relationship(order_by=Part.offset_bytes)


class Operation(Row):
    __tablename__ = "operations"
    __table_args__ = (Index(None, "study_id", "id"), Index(None, "state", "dispatched"))
    study_id: Mapped[str] = _owner("studies")
    examination_id: Mapped[str | None] = _owner("examinations", index=True)
    parent_id: Mapped[str | None] = mapped_column(index=True)
    kind: Mapped[int]
    state: Mapped[int]
    request: Mapped[Json] = mapped_column(default=dict)
    author: Mapped[str]
    workflow_id: Mapped[str] = mapped_column(default=new_id)
    dispatched: Mapped[No]
    starts: Mapped[Zero]
    step: Mapped[Empty]
    parts_done: Mapped[Zero]
    parts: Mapped[Zero]
    error_reason: Mapped[Empty]
    error_message: Mapped[Empty]
    revision: Mapped[Zero]
    files: Mapped[Json] = mapped_column(default=list)


class Examination(Row):
    __tablename__ = "examinations"
    __table_args__ = (
        UniqueConstraint("visit_id", "content_sha256"),
        Index(None, "study_id", "id"),
        Index(None, "status", "id"),
    )
    study_id: Mapped[str]
    participant_id: Mapped[str] = _owner("participants", index=True)
    visit_id: Mapped[str] = _owner("visits")
    content_sha256: Mapped[str]
    options: Mapped[Json]
    created_by: Mapped[str]
    accepted: Mapped[No]
    operation_id: Mapped[str | None]
    revision: Mapped[Zero]
    status: Mapped[Zero]
    version: Mapped[Zero]
    files: Mapped[list[File]] = relationship(order_by=File.name)
    participant: Mapped[Participant] = relationship()
    visit: Mapped[Visit] = relationship()
    operation: Mapped[Operation | None] = relationship(
        primaryjoin="foreign(Examination.operation_id) == Operation.id", viewonly=True
    )


class Revision(Row):
    __tablename__ = "revisions"
    __table_args__ = (UniqueConstraint("examination_id", "revision"),)
    examination_id: Mapped[str] = _owner("examinations")
    revision: Mapped[int]
    status: Mapped[int]
    participant_id: Mapped[str | None] = mapped_column(
        ForeignKey("participants.id", ondelete="SET NULL"), index=True
    )
    visit_id: Mapped[str | None] = mapped_column(
        ForeignKey("visits.id", ondelete="SET NULL"), index=True
    )
    content: Mapped[Json]
    folder: Mapped[str]
    author: Mapped[str]
    reason: Mapped[str]


class Change(Row):
    __tablename__ = "changes"
    number: Mapped[Large] = mapped_column(unique=True)
    study_id: Mapped[str]
    examination_id: Mapped[str]
    revision: Mapped[Zero]
    status: Mapped[Zero]
    erased: Mapped[No]


class Feed(Row):
    """One row. Its lock makes changes commit in their order. A restore renews its id."""

    __tablename__ = "feed"
    last_number: Mapped[Large]


class Model(Row):
    __tablename__ = "models"
    study_id: Mapped[str] = _owner("studies", index=True)
    name: Mapped[str]
    kind: Mapped[int]
    sha256: Mapped[str]
    synthetic: Mapped[bool]
    measuring_version: Mapped[int] = mapped_column(server_default="1")


class Activation(Row):
    """Of a study's models of one kind, that with the highest position is active."""

    __tablename__ = "activations"
    study_id: Mapped[str] = _owner("studies", index=True)
    model_id: Mapped[str] = _owner("models")
    position: Mapped[int]


class Token(Row):
    __tablename__ = "tokens"
    name: Mapped[str]
    sha256: Mapped[str] = mapped_column(unique=True)
    grants: Mapped[Json]
    expires_s: Mapped[float]
    revoked: Mapped[No]


class SignIn(Row):
    """A browser's session. Its id is the hash of its secret."""

    __tablename__ = "sign_ins"
    caller_id: Mapped[str]
    name: Mapped[str]
    grants: Mapped[Json]
    expires_s: Mapped[float]


class Case(Row):
    """An examination as one rater sees it. Its id is random, so that it tells nothing."""

    __tablename__ = "cases"
    __table_args__ = (UniqueConstraint("examination_id", "rater_id"), Index(None, "rater_id"))
    examination_id: Mapped[str] = _owner("examinations")
    rater_id: Mapped[str]
    rater_name: Mapped[str]
    number: Mapped[int]
    grades: Mapped[Json] = mapped_column(default=dict)
    fshd: Mapped[bool | None]


class Node(Row):
    """A capture node's last report. Its id is that of its token."""

    __tablename__ = "nodes"
    name: Mapped[str]
    seen_s: Mapped[float]
    report: Mapped[Json]


class AuditEvent(Row):
    __tablename__ = "audit_events"
    __table_args__ = (Index(None, "study_id", "id"),)
    caller_id: Mapped[str]
    caller_name: Mapped[str]
    method: Mapped[str]
    outcome: Mapped[str]
    study_id: Mapped[Empty]
    participant_ids: Mapped[Empty]
    """With spaces between them."""
    examination_id: Mapped[Empty]
    trace_id: Mapped[Empty]


class Answer(Row):
    """To a request that may be repeated. Its id is the hash of the caller and the request's id."""

    __tablename__ = "answers"
    request_sha256: Mapped[str]
    response: Mapped[bytes]
    participant_id: Mapped[str | None] = _owner("participants", index=True)


class Worker(Row):
    __tablename__ = "workers"
    seen_s: Mapped[float]


class PendingEntry(Row):
    """An entry of the ledger that the store could not take yet."""

    __tablename__ = "pending_entries"
    content: Mapped[str]


class Tombstone(Row):
    """An erased folder. It is swept for a while, as a job or an upload may still write there."""

    __tablename__ = "tombstones"
    folder: Mapped[str]
