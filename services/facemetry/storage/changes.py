"""Adding to the change feed."""

import sqlalchemy as sa
from sqlalchemy.orm import Session

from facemetry.storage.tables import Change, Examination, Feed


def announce(session: Session, examination: Examination, erased: bool = False) -> None:
    counted = sa.update(Feed).values(last_number=Feed.last_number + 1).returning(Feed.last_number)
    session.add(
        Change(
            number=session.scalars(counted).one(),
            study_id=examination.study_id,
            examination_id=examination.id,
            revision=0 if erased else examination.revision,
            status=0 if erased else examination.status,
            erased=erased,
        )
    )
