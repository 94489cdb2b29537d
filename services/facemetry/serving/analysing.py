"""The job that analyses one examination."""

from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.orm import Session

from facemetry.core.result import MEASURING_VERSION, Result
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.pipeline.corrections import REVIEW, Review
from facemetry.pipeline.examination import examine
from facemetry.pipeline.workers import MAX_WORKERS, start_workers
from facemetry.reporting.actions import save_actions
from facemetry.reporting.folder import save
from facemetry.serving import messages, records
from facemetry.serving.jobs import Run
from facemetry.serving.remote import Channels, RemoteStages
from facemetry.serving.site import Site
from facemetry.storage import layout
from facemetry.storage import tables as t
from facemetry_client import api
from facemetry_client.v1.stages_pb2 import Job


def analyse(channels: Channels, run: Run, scratch: Path) -> None:
    site, (job, unused) = run.site, _job(run)
    stages = RemoteStages(site, channels, job, run.go_on)
    result = api.Result(
        software_version=version("facemetry"),
        measuring_version=MEASURING_VERSION,
        models=job.models,
        unused_bundles=unused,
    )
    found = None
    if job.options.protocol == api.PROTOCOL_FACS:
        run.go_on("Following the face", 0, 1)
        coding = replace(stages.code(), unused_bundles=tuple(unused))
        save_actions(coding, scratch)
        result.sides = "assumed" if coding.mirrored is None else "declared"
    else:
        run.go_on("Finding the face", 0, 1)
        with start_workers(run.go_on, MAX_WORKERS) as workers:
            # Two services each fetch the recording first, which they can do at once.
            workers.pool.submit(stages.find_cues)
            facts = stages.describe()
            facts = replace(facts, synthetic=facts.synthetic or job.synthetic)
            found = examine(stages, facts, workers, job.examination_id)
        found = found.model_copy(update={"unused_bundles": unused})
        save(found, scratch)
        (scratch / REVIEW).write_text(Review.of(found).model_dump_json())
        result.grades.extend(map(messages.grade, found.grades))
        result.predictions.extend(map(messages.prediction, found.predictions))
        result.advice.extend(
            f"{c.name}: {c.finding}. {c.advice}" for c in found.quality if c.advice
        )
        result.sides, result.scale_source = found.sides, found.scale.source
    folder = layout.results(job.examination_id, t.new_id())
    result.files.extend(run.store(scratch, folder))
    with site.database.writing.begin() as session:
        examination = session.get(t.Examination, job.examination_id, with_for_update=True)
        operation = run.locked(session)
        assert examination
        if found:
            _keep_ratings_on_their_sides(session, site, examination, found.mirrored)
        status, content = api.RESULT_STATUS_PRELIMINARY, messages.as_dict(result)
        revision = records.revise(
            session, examination, status, operation.author, "", content, folder
        )
        operation.state, operation.revision = api.OPERATION_STATE_SUCCEEDED, revision.revision


def _keep_ratings_on_their_sides(
    session: Session, site: Site, examination: t.Examination, mirrored: bool
) -> None:
    """Raters graded the sides as the last result showed them."""
    own = {"examination_id": examination.id}
    if not (cases := session.scalars(sa.select(t.Case).filter_by(**own).with_for_update()).all()):
        return
    earlier = session.scalars(sa.select(t.Revision).filter_by(**own).order_by(t.Revision.revision))
    folders = [one.folder for one in earlier if REVIEW in one.content.get("files", ())]
    if not folders:
        return
    shown = Result.model_validate_json(site.artifacts.get(f"{folders[-1]}/result.json"))
    if shown.mirrored != mirrored:
        across = {f"{task}_{side}": f"{task}_{side.other}" for task in Task for side in Side}
        for case in cases:
            case.grades = {across[place]: grade for place, grade in case.grades.items()}


def _job(run: Run) -> tuple[Job, list[str]]:
    """And why any active bundle is not in it."""
    with run.site.database.writing.begin() as session:
        examination = session.get_one(t.Examination, run.locked(session).examination_id)
        job = records.job_for(session, examination, run.operation_id)
        active = records.active_models(session, examination.study_id)
        return job, records.unused_bundles(active, job.options.protocol)
