"""`study --protocol affect`: table 6 of Hamm et al. 2011 for a cohort, and its groups compared."""

import os
from importlib.metadata import version
from pathlib import Path
from statistics import fmean

import numpy as np

from facemetry.core.action_units import Coding
from facemetry.core.errors import InputError
from facemetry.core.progress import Progress
from facemetry.core.result import DISCLAIMER, MEASURING_VERSION
from facemetry.facs.affect import EMOTIONS, MEASURES, affect_of
from facemetry.learning.bundle import NamedBundle, load_bundle
from facemetry.media.unit_tables import read_units
from facemetry.pipeline.coding import profiles, usable_model
from facemetry.pipeline.footage import Viewer
from facemetry.pipeline.mirroring import calibration_beside
from facemetry.pipeline.workers import start_workers
from facemetry.reporting.actions import CODING_FILES, save_actions
from facemetry.reporting.replacing import Outputs
from facemetry.study.affect_tables import AVERAGE, Found, comparisons, files_of
from facemetry.study.resuming import is_done, safe_name, stamp_of
from facemetry.study.sessions import NEUTRAL, Session, read_sessions

_FILES = Outputs(
    ("table6.csv", "frequencies.csv", "groups.csv", "missing.csv", "overview.html", "affect.json")
)
Place = str | os.PathLike[str]


def run_affect_study(
    table: Place,
    out: Place,
    *,
    folder: Place | None = None,
    model: Place | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Found:
    """Code every span, write the cohort's tables to `out`, and return what `affect.json` holds.

    Files are relative to `folder`, or else to the table. A participant who is done and unchanged
    is not coded again.
    """
    table, out = Path(table), Path(out)
    _FILES.check(out, [table])
    people = read_sessions(table, Path(folder or table.parent))
    bundle, participants, problems = load_bundle(model) if model else None, [], []
    for sessions in people:
        problems += _code(sessions, out, bundle, jobs)
        participants.append(_measures(sessions, out))
        if progress:
            progress("Coding", len(participants), len(people))
    summary = {
        "format_version": 1,
        "software_version": version("facemetry"),
        "measuring_version": MEASURING_VERSION,
        "disclaimer": DISCLAIMER,
        "bundle": bundle and bundle.use.model_dump(),
        "participants": participants,
        "comparisons": comparisons(participants),
        "problems": problems,
    }
    _FILES.write(out, dict(files_of(summary)))
    return summary


def _folders(sessions: list[Session]) -> dict[Session, Path]:
    emotions = [session.emotion for session in sessions]
    return {
        own: Path(
            "sessions",
            safe_name(own.participant),
            f"{own.emotion}_{emotions[:n].count(own.emotion) + 1}",
        )
        for n, own in enumerate(sessions)
        if own.emotion != NEUTRAL
    }


def _code(
    sessions: list[Session], out: Path, bundle: NamedBundle | None, jobs: int | None
) -> list[list[str]]:
    """All of one participant, against one neutral face. Returns what went wrong."""
    folders = {session: out / folder for session, folder in _folders(sessions).items()}
    settings = [(s.emotion, s.footage.span_s, s.footage.mirrored) for s in sessions]
    paths = [s.footage.path for s in sessions]
    stamp = stamp_of(
        [*paths, *map(calibration_beside, paths)], (settings, bundle and bundle.sha256)
    )
    done = [CODING_FILES.are_in(own) and is_done(own / ".coded", stamp) for own in folders.values()]
    if all(done):
        return []
    for own in folders.values():
        (own / ".coded").unlink(missing_ok=True)
    problems, usable = [], []
    with start_workers(None, jobs) as workers:
        viewer = workers.resources.enter_context(Viewer(workers, with_gabor=bool(bundle)))
        for session in sessions:
            try:
                viewer.subject(session.footage)
                usable.append(session)
            except InputError as error:
                problems.append([session.participant, session.emotion, str(error)])
        evoked = [session for session in usable if session in folders]
        neutrals = [session.footage for session in usable if session not in folders]
        model = usable_model(bundle, [session.footage for session in usable])
        if not evoked:
            return problems
        try:
            observations, neutral, face = viewer.against_neutral(
                [s.footage for s in evoked], neutrals
            )
        except InputError as error:
            return [*problems, [sessions[0].participant, NEUTRAL, str(error)]]
    source = (neutrals or [session.footage for session in evoked])[neutral.shown[0]]
    for session, observation in zip(evoked, observations, strict=True):
        if not observation.seen.any():
            problems.append([session.participant, session.emotion, "The face could not be read."])
            continue
        if observation.covered_units:
            problems.append([session.participant, session.emotion, "A brow or an eye is covered."])
        coding = Coding(
            f"{session.participant}, {session.emotion}",
            profiles(observation, neutral, model),
            f"from {source.path.name} at {neutral.shown[1]:.1f} s",
            face,
            session.footage.mirroring,
            bundle.use if bundle else None,
            tuple(model.units) if model else (),
        )
        save_actions(coding, folders[session])
        # With a problem, the stamp vouches for this run only, so that the next one names it again.
        (folders[session] / ".coded").write_text("" if problems else stamp)
    return problems


def _measures(sessions: list[Session], out: Path) -> Found:
    """Spans of one emotion are pooled. The average is over the emotions that have a value."""
    coded = {s: own for s, own in _folders(sessions).items() if (out / own / ".coded").is_file()}
    emotions: dict[str, Found] = {}
    for emotion in EMOTIONS:
        if own := [folder for session, folder in coded.items() if session.emotion == emotion]:
            values = np.concatenate([read_units(out / folder / "aus.csv").values for folder in own])
            reports = [(folder / "report.html").as_posix() for folder in own]
            emotions[emotion] = affect_of(values, emotion) | {"reports": reports}
    given = {
        m: [own[m] for own in emotions.values() if own[m] is not None]
        for m in (*MEASURES, "coverage")
    }
    emotions[AVERAGE] = {name: round(fmean(own), 6) if own else None for name, own in given.items()}
    return {
        "participant": sessions[0].participant,
        "group": sessions[0].group,
        "emotions": emotions,
    }
