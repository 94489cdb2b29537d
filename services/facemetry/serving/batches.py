"""The jobs that run over a whole study."""

import time
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from facemetry.core.errors import InputError
from facemetry.core.measuring import VERSION_FIELD, common_version, require_current
from facemetry.core.result import Result
from facemetry.features.clinical import clinical_features, clinical_labels
from facemetry.features.matrix import feature_labels, feature_vector
from facemetry.reporting.tables import csv_text
from facemetry.serving import messages, records
from facemetry.serving.jobs import Run
from facemetry.storage import layout
from facemetry.storage import tables as t
from facemetry_client import api

_AT_ONCE = 4
"""So that today's patients do not wait behind a whole cohort."""
_LABELS = {int(api.DIAGNOSIS_FSHD): 1, int(api.DIAGNOSIS_CONTROL): 0}


def reanalyse(run: Run, scratch: Path) -> None:
    run.got_further()  # It only queues, so it is not what ended the last worker.
    kind, children = t.Examination, t.Operation.parent_id == run.operation_id
    while True:
        with run.site.database.writing.begin() as session:
            parent = run.locked(session)
            spared = [
                api.RESULT_STATUS_ENTERED_IN_ERROR,
                *(() if parent.request["include_signed"] else messages.SIGNED),
            ]
            last = (
                session.scalar(sa.select(sa.func.max(t.Operation.examination_id)).where(children))
                or ""
            )
            due = sa.and_(
                kind.study_id == parent.study_id,
                kind.accepted,
                kind.status.not_in(spared),
                kind.id > last,
                kind.id < parent.id,
            )
            left, begun, busy = (
                session.scalar(sa.select(sa.func.count()).where(which)) or 0
                for which in (due, children, children & t.Operation.state.in_(messages.UNFINISHED))
            )
            following = sa.select(kind).where(due).order_by(kind.id).limit(max(0, _AT_ONCE - busy))
            for examination in session.scalars(following.with_for_update()).all():
                records.queue_analysis(session, examination, parent.author, parent.id)
            parent.step, parent.parts_done, parent.parts = "Analysing", begun - busy, begun + left
            if not left and not busy:
                parent.state = api.OPERATION_STATE_SUCCEEDED
                return
        time.sleep(1)


def evaluate(run: Run, scratch: Path) -> None:
    from facemetry.evaluation import evaluating, training
    from facemetry.evaluation.experiment import Experiment

    artifacts, folder = run.site.artifacts, layout.evaluation(run.operation_id)
    request, synthetic = _write_tables(run, scratch)
    out, ratings = scratch / "out", scratch / "ratings.csv" if request["rated"] else None
    if ratings:
        ratings.write_bytes(artifacts.get(f"{folder}/{ratings.name}"))
    # Finished folds are kept among the artifacts, so that another worker can go on from them.
    (out / "folds").mkdir(parents=True)
    kept = {key.rpartition("/")[2] for key in artifacts.under(f"{folder}/folds")}
    for name in kept:
        (out / "folds" / name).write_bytes(artifacts.get(f"{folder}/folds/{name}"))

    def progress(step: str, done: int, parts: int) -> None:
        run.go_on(step, done, parts)
        for path in (own for own in (out / "folds").iterdir() if own.name not in kept):
            artifacts.put(f"{folder}/folds/{path.name}", path.read_bytes())
            kept.add(path.name)
            run.got_further()

    experiment = Experiment(
        scratch,
        labels=scratch / "labels.csv",
        ratings=ratings,
        drop_unmatched=True,  # The ratings may be of people who do not consent.
        synthetic=synthetic,
        jobs=run.site.settings.threads,
        scheduler=run.site.settings.dask_scheduler,
        **request["options"],
    )
    if request["train"]:
        training.train(experiment, out, evaluation=out, progress=progress)
    else:
        evaluating.evaluate(experiment, out, progress=progress)
    (out / "folds").rename(scratch / "folds")
    files = run.store(out, folder)
    with run.site.database.writing.begin() as session:
        operation = run.locked(session)
        operation.state, operation.files = api.OPERATION_STATE_SUCCEEDED, files


def _write_tables(run: Run, folder: Path) -> tuple[dict[str, Any], bool]:
    with run.site.database.writing.begin() as session:
        operation = run.locked(session)
        study = session.get_one(t.Study, operation.study_id)
        chosen = records.current_results(session, study.id, api.PURPOSE_TRAINING)
        revisions = [records.revision_of(session, own) for own in chosen]
        session.add(
            t.AuditEvent(
                caller_id=operation.id,
                caller_name=operation.author,
                method="EvaluateStudy",
                outcome="READ",
                study_id=study.id,
                participant_ids=" ".join({own.participant_id for own in chosen}),
            )
        )
    if not chosen:
        raise InputError("Nobody in this study both has a result and consents to training.")
    remedy = "Call ReanalyzeStudy, with include_signed."
    versions = (messages.result(revision).measuring_version for revision in revisions if revision)
    measured_by = common_version(versions, "The study's results", remedy)
    if measured_by and operation.request["train"]:
        require_current(measured_by, "Each of the study's results", remedy)

    def append(name: str, *row: object) -> None:
        with (folder / name).open("a", encoding="utf-8", newline="") as file:
            file.write(csv_text([row]))

    whole, synthetic = operation.request["options"]["grid"] == "thesis", study.synthetic
    append("labels.csv", "participant", "visit", "fshd", "age", "gender")
    append("clinical.csv", "participant", "visit", *clinical_labels(), VERSION_FIELD)
    append("features.csv", "participant", "visit", *feature_labels())
    for done, (own, revision) in enumerate(zip(chosen, revisions, strict=True)):
        assert revision
        run.go_on("Reading the results", done, len(chosen))
        result = Result.model_validate_json(
            run.site.artifacts.get(f"{revision.folder}/result.json")
        )
        keys, age, female = (
            (own.participant.code, own.visit.name),
            own.visit.age_years,
            messages.is_female(own.participant),
        )
        append(
            "labels.csv",
            *keys,
            _LABELS.get(own.participant.diagnosis),
            age,
            None if female is None else "mf"[female],
        )
        append("clinical.csv", *keys, *clinical_features(result).values(), result.measuring_version)
        if whole:
            values = feature_vector(result, age, female).tolist()
            append("features.csv", *keys, *(round(v, 6) if v == v else None for v in values))
        synthetic |= result.synthetic
    return operation.request, synthetic
