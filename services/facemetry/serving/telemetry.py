"""Metrics and logs. They stay on the site, and hold nothing about a patient."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path

from prometheus_client import Counter, Gauge, Histogram

TRACE_ID: ContextVar[str] = ContextVar("trace_id", default="")
CALLS = Counter("facemetry_calls", "Finished calls.", ["method", "code"])
CALL_SECONDS = Histogram(
    "facemetry_call_seconds",
    "How long calls took.",
    ["method"],
    buckets=(0.005, 0.01, 0.02, 0.05, 0.1, 0.3, 1, 3, 10, 30, 100),
)
JOBS = Counter("facemetry_jobs", "Finished jobs.", ["outcome"])
JOB_SECONDS = Histogram(
    "facemetry_job_seconds", "How long jobs ran.", buckets=(3, 10, 30, 100, 300, 1000)
)
TAKEOVERS = Counter("facemetry_takeovers", "Jobs taken over from a dead worker.")
WAITING = Gauge("facemetry_waiting_jobs", "Jobs that have not ended.")
OLDEST = Gauge(
    "facemetry_oldest_analysis_seconds", "The age of the oldest analysis that has not ended."
)
LAST_SWEEP = Gauge("facemetry_last_sweep_timestamp_seconds", "When retention was last applied.")
READY = Gauge("facemetry_ready", "Whether this process reaches what it needs.")


class _JsonLines(logging.Formatter):
    """An exception's text and a library's message may quote data, so only their places are kept."""

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.startswith("facemetry")
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "event": record.getMessage() if ours else f"{record.module}:{record.lineno}",
            "trace_id": TRACE_ID.get(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)[-8:]
            line["error"] = type(error).__name__
            line["where"] = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames]
        return json.dumps(line)


def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("facemetry").setLevel(logging.INFO)
    jobs = logging.getLogger("dbos")  # It would otherwise add a handler of its own.
    jobs.handlers, jobs.propagate = [handler], False


def log(event: str, **fields: object) -> None:
    logging.getLogger("facemetry").info(event, extra={"fields": fields})
