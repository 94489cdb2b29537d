"""A study of synthetic patients, sent in through the API as any caller's would be."""

import logging
import threading
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.serving.identity import ALL_STUDIES, issue_token
from facemetry.serving.site import Site
from facemetry.synthetic.cohort import Person
from facemetry.synthetic.recording import write_video
from facemetry.synthetic.script import Script
from facemetry_client import Client, api, recording_files

_STUDY = "Synthetic patients"
_PEOPLE, _VISITS = 3, ("baseline", "year 1", "year 2")
_KEPT_EACH_YEAR = 0.72


def fill_in_background(site: Site) -> None:
    """It goes on where an earlier start left off."""

    def fill() -> None:
        with site.database.writing.begin() as session:
            _, secret = issue_token(session, "demo", [(api.ROLE_ADMIN, ALL_STUDIES)], 1 / 48)
        try:
            with (
                Client(site.settings.addresses["api"], secret) as client,
                TemporaryDirectory() as scratch,
            ):
                _fill(client, Path(scratch))
        except Exception:
            logging.getLogger(__name__).warning("the demo was not filled", exc_info=True)

    threading.Thread(target=fill, daemon=True).start()


def _fill(client: Client, scratch: Path) -> None:
    studies = client.studies.ListStudies(api.ListStudiesRequest(page_size=500)).studies
    new = api.CreateStudyRequest(name=_STUDY, synthetic=True)
    study = next(
        (s for s in studies if s.synthetic and s.name == _STUDY), None
    ) or client.studies.CreateStudy(new)

    def send(recording: Path, code: str, year: int) -> None:
        place = api.Placement(
            study_id=study.id,
            participant_code=code,
            visit_name=_VISITS[year],
            visit_date=f"{2023 + year}-03-01",
            create_participant=True,
        )
        whose = client.submit(recording_files(recording), place).participant_id
        for purpose in (api.PURPOSE_EXPORT, api.PURPOSE_TRAINING):
            client.studies.RecordConsent(
                api.RecordConsentRequest(participant_id=whose, purpose=purpose, granted=True)
            )

    for person in (Person.draw(0, number) for number in range(_PEOPLE)):
        for year, visit in enumerate(_VISITS):
            kept = _KEPT_EACH_YEAR ** (year * person.fshd)
            weaker = replace(
                person, strength={at: kept * own for at, own in person.strength.items()}
            )
            weaker.photograph(folder := scratch / person.code / visit, year)
            send(folder, person.code, year)
    write_video(
        video := scratch / "color.mp4",
        Script.examination(list(Task), {Side.RIGHT: 1.0, Side.LEFT: 0.3}),
    )
    send(video, Person.draw(0, _PEOPLE).code, 0)
