"""Writing the synthetic cohort as a study's files."""

from pathlib import Path

from joblib import Parallel, delayed

from facemetry.core.errors import InputError
from facemetry.core.progress import Progress
from facemetry.reporting.tables import csv_text
from facemetry.synthetic.cohort import Person

_NOTE = """Everything here is synthetic: the faces, the diagnoses and the raters.
A model that is trained on it is marked so, and refuses real recordings.
"""


def write_synthetic_cohort(
    out: Path, participants: int, retests: int, seed: int, progress: Progress | None = None
) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is not an empty folder.")
    people = [Person.draw(seed, number) for number in range(1, participants + 1)]
    visits = [(person, 1) for person in people] + [(person, 2) for person in people[:retests]]
    folders = {f"recordings/{person.code}_v{visit}": (person, visit) for person, visit in visits}
    folders["new-patient"] = (Person.draw(seed, 0), 1)
    tables: dict[str, list[tuple[object, ...]]] = {
        "recordings/participants.csv": [("participant", "visit", "group", "age", "gender")]
        + [(p.code, v, "FSHD" if p.fshd else "control", p.age, "mf"[p.female]) for p, v in visits],
        "labels.csv": [("participant", "fshd", "age", "gender")]
        + [(p.code, int(p.fshd), p.age, "mf"[p.female]) for p in people],
        "ratings.csv": [("participant", "visit", "rater", "task", "side", "grade", "fshd")]
        + [(p.code, visit, *row) for p, visit in visits for row in p.ratings(visit)],
    }
    drawing = (delayed(p.photograph)(out / name, visit) for name, (p, visit) in folders.items())
    try:
        for done, _ in enumerate(Parallel(-1, prefer="threads", return_as="generator")(drawing), 1):
            if progress:
                progress("Drawing the cohort", done, len(folders))
        for name, rows in tables.items():
            (out / name).write_bytes(csv_text(rows).encode())
        (out / "README.txt").write_text(_NOTE)
    except OSError as error:
        raise InputError(f"Cannot write to {out}: {error.strerror}.") from error
