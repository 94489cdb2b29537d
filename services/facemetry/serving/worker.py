"""A worker: it hands operations to DBOS, runs its share, and takes over those of dead workers."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import sqlalchemy as sa
from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, SetWorkflowID

from facemetry.serving import batches
from facemetry.serving.analysing import analyse
from facemetry.serving.jobs import Run
from facemetry.serving.messages import UNFINISHED
from facemetry.serving.remote import Channels
from facemetry.serving.site import Site
from facemetry.serving.telemetry import OLDEST, TAKEOVERS, WAITING, log
from facemetry.storage import tables as t
from facemetry_client import api

_ANALYSES, _BATCHES = "analyses", "batches"
POLL_S = 0.2


def jobs_url(site: Site) -> str:
    """Beside the records. SQLite has one writer at a time, so there it is a file apart."""
    return site.database_url.replace("records.sqlite", "jobs.sqlite")


def migrate_jobs(site: Site) -> None:
    DBOS.migrate(jobs_url(site))


class Worker:
    """One to a process, as DBOS is."""

    def __init__(self, site: Site, alone: bool) -> None:
        """One that is `alone` keeps its name, and so resumes its jobs as soon as it restarts."""
        self._site, self._id = site, "alone" if alone else t.new_id()
        self._beating_since_s = self._beat_s = 0.0
        scratch = site.fresh_scratch("worker")
        kinds: dict[int, Callable[[Run, Path], None]] = {
            api.OPERATION_KIND_ANALYSIS: partial(analyse, Channels(site.settings)),
            api.OPERATION_KIND_REANALYSIS: batches.reanalyse,
            api.OPERATION_KIND_EVALUATION: batches.evaluate,
        }
        config: DBOSConfig = {
            "name": "facemetry",
            "system_database_url": jobs_url(site),
            "sys_db_pool_size": 5,
            "executor_id": self._id,
            # By default it follows the code, and an upgrade would strand the jobs under way.
            "application_version": "1",
            "serializer": DBOSPortableJSONSerializer(),  # The default is pickle.
            "run_migrations": False,
            "log_level": "WARNING",
        }
        DBOS(config=config)

        @DBOS.step(name="run")
        def run(operation_id: str, kind: int) -> None:
            Run(site, operation_id, scratch).to_the_end(kinds[kind])

        @DBOS.workflow(name="operation", max_recovery_attempts=None)
        def operation(operation_id: str, kind: int) -> None:
            run(operation_id, kind)

        self._workflow = operation

    def start(self) -> None:
        self.beat()
        DBOS.launch()
        for name, at_once in ((_ANALYSES, self._site.settings.jobs), (_BATCHES, 1)):
            DBOS.register_queue(
                name,
                worker_concurrency=at_once,
                polling_interval_sec=POLL_S,
                on_conflict="always_update",
            )

    def stop(self, grace_s: float) -> None:
        """What has not ended by then is taken over at once, without waiting for a missed beat."""
        DBOS.destroy(workflow_completion_timeout_sec=int(grace_s))
        with self._site.database.writing.begin() as session:
            session.execute(sa.delete(t.Worker).filter_by(id=self._id))

    def dispatch(self) -> None:
        """Calls only write an operation. Its workflow's id is fixed, so twice does no harm."""
        due = sa.select(t.Operation).where(
            t.Operation.state.in_(UNFINISHED), ~t.Operation.dispatched
        )
        with self._site.database.reading() as session:
            operations = session.scalars(due.order_by(t.Operation.id).limit(100)).all()
        for own in operations:
            with SetWorkflowID(own.workflow_id):
                DBOS.enqueue_workflow(
                    _ANALYSES if own.examination_id else _BATCHES, self._workflow, own.id, own.kind
                )
            with self._site.database.writing.begin() as session:
                session.execute(sa.update(t.Operation).filter_by(id=own.id).values(dispatched=True))

    def beat(self) -> None:
        now_s = time.time()
        with self._site.database.writing.begin() as session:
            session.merge(t.Worker(id=self._id, seen_s=now_s))
        if now_s - self._beat_s > self._site.settings.takeover_s / 2:
            self._beating_since_s = now_s
        self._beat_s = now_s

    def look_after_others(self) -> None:
        now_s, patience_s = time.time(), self._site.settings.takeover_s
        unfinished = t.Operation.state.in_(UNFINISHED)
        # Listed first: a worker that starts meanwhile has beaten before it takes a job.
        running = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        with self._site.database.writing.begin() as session:
            # After the database was away, everybody's beat is old, and nobody is dead.
            if now_s - self._beating_since_s > patience_s > 2 * (now_s - self._beat_s):
                session.execute(sa.delete(t.Worker).where(t.Worker.seen_s < now_s - patience_s))
            alive = set(session.scalars(sa.select(t.Worker.id)))
            WAITING.set(session.scalar(sa.select(sa.func.count()).where(unfinished)) or 0)
            oldest = sa.select(sa.func.min(t.Operation.created_s)).where(
                unfinished, t.Operation.examination_id.is_not(None)
            )
            OLDEST.set(now_s - (session.scalar(oldest) or now_s))
        for orphan in (own for own in running if own.executor_id not in alive):
            DBOS.resume_workflow(orphan.workflow_id, queue_name=orphan.queue_name)
            TAKEOVERS.inc()
            log("takeover", workflow=orphan.workflow_id)

    def forget_finished(self) -> None:
        """The operations keep their outcomes."""
        done = DBOS.list_workflows(
            status="SUCCESS", load_input=False, load_output=False, limit=1000
        )
        DBOS.delete_workflows([own.workflow_id for own in done])
