"""One public call: who makes it, what it may see, and what it has touched."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import grpc
import sqlalchemy as sa
from sqlalchemy.orm import Session

from facemetry.serving.identity import ALL_STUDIES, Caller
from facemetry.serving.refusals import Code, invalid, not_found
from facemetry.serving.site import Site
from facemetry.serving.telemetry import TRACE_ID
from facemetry.storage import tables as t
from facemetry_client import Refusal

AnyRow = TypeVar("AnyRow", bound=t.Row)
Found = TypeVar("Found")
_PAGE, _LARGEST_PAGE = 50, 500
_LONGEST_WAIT_S, _POLL_S = 30, 0.1


def denied(message: str = "Your roles do not allow this here.") -> Refusal:
    return Refusal(Code.PERMISSION_DENIED, "PERMISSION_DENIED", message)


def page_size(asked: int) -> int:
    if asked < 0:
        raise invalid("page_size cannot be negative.")
    return min(asked or _PAGE, _LARGEST_PAGE)


@dataclass
class Call:
    site: Site
    caller: Caller
    method: str
    roles: Sequence[int]
    session: Session
    context: grpc.ServicerContext
    study_id: str = ""
    examination_id: str = ""
    participant_ids: list[str] = field(default_factory=list)

    def allow(self, study_id: str) -> None:
        self.study_id = study_id
        if not self.caller.may(study_id, *self.roles):
            raise denied()

    def load(self, kind: type[AnyRow], row_id: str, lock: bool = False) -> AnyRow:
        """A row of a study in which the caller may make this call."""
        row: Any = self.session.get(
            kind, row_id, with_for_update=lock or None, populate_existing=lock
        )
        if row is None:
            raise not_found(kind.__name__.lower())
        self.touch([row])
        if isinstance(row, t.Examination):
            self.examination_id = row.id
        self.allow(row.study_id)
        return row

    def touch(self, rows: Iterable[t.Row]) -> None:
        found = (
            r.id if isinstance(r, t.Participant) else getattr(r, "participant_id", None)
            for r in rows
        )
        self.participant_ids = list(dict.fromkeys([*self.participant_ids, *filter(None, found)]))

    def visible(self, column: Any, study_id: str = "") -> sa.ColumnElement[bool]:  # noqa: ANN401
        """The rows of one study, or of all that the caller may see."""
        if study_id:
            self.allow(study_id)
            return column == study_id
        studies = self.caller.studies(*self.roles)
        return sa.true() if ALL_STUDIES in studies else column.in_(studies)

    def page(
        self,
        kind: type[AnyRow],
        request: Any,  # noqa: ANN401
        *conditions: sa.ColumnElement[bool],
        eagerly: Sequence[Any] = (),
        **equal: object,
    ) -> tuple[list[AnyRow], str]:
        """The newest first, and the next page's token. An empty value in `equal` is no filter."""
        size, given = (
            page_size(request.page_size),
            {name: own for name, own in equal.items() if own},
        )
        query = sa.select(kind).where(*conditions).filter_by(**given).options(*eagerly)
        if request.page_token:
            query = query.where(kind.id < request.page_token)
        rows = list(self.session.scalars(query.order_by(kind.id.desc()).limit(size + 1)))
        self.touch(rows[:size])
        return rows[:size], rows[size - 1].id if len(rows) > size else ""

    def wait(
        self, wait_s: float, look: Callable[[], Found], enough: Callable[[Found], object]
    ) -> Found:
        until_s = time.monotonic() + min(wait_s, _LONGEST_WAIT_S)
        while (
            not enough(found := look()) and time.monotonic() < until_s and self.context.is_active()
        ):
            self.session.close()  # Hold no connection meanwhile, and look afresh.
            time.sleep(_POLL_S)
        return found

    def audit(self, outcome: str) -> None:
        self.session.add(
            t.AuditEvent(
                caller_id=self.caller.id,
                caller_name=self.caller.name,
                method=self.method,
                outcome=outcome,
                study_id=self.study_id,
                participant_ids=" ".join(self.participant_ids),
                examination_id=self.examination_id,
                trace_id=TRACE_ID.get(),
            )
        )
