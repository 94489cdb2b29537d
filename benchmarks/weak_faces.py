"""Weak faces and real ones: lifelike phantoms, one-sided smiles, portraits and casual photos."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
from phantom_accuracy import compare, report_intervals
from real_faces import analyze_photos
from reference import Reference, truth_of

import facemetry
from facemetry import Side, Task

_BROW_AND_LIP_TASKS = ("raise_eyebrows", "frown", "purse_lips", "show_teeth")
_CORNERS = {"right_corner": 48, "left_corner": 54}
_MIDDLES = {"upper_lip": 51, "lower_lip": 57}


def smile_of(portrait: Path) -> Path:
    return portrait.with_stem(f"{portrait.stem}-smile")


def report_lifelike(name: str, recordings: list[Path], reference: Reference) -> None:
    rows = compare(name, recordings, reference)
    for task in Task:
        grades = Counter(r["grade"] for r in rows if r["task"] == task and r["strength"] == 0)
        print(f"  paralysed sides, {task}: {dict(grades)}")
    print(f"  ungraded: {sum(row['grade'] is None for row in rows)} of {len(rows)}")
    eyes = [row for row in rows if row["measure"] == "eye_gap" and row["found"]]
    named = [row for row in eyes if row["found"].findings.get(row["side"])]
    wide, wide_named = (sum(row["value_mm"] >= 3 for row in found) for found in (eyes, named))
    closed = sum(row["strength"] == 1 for row in named)
    print(
        f"  named as rolled up: {wide_named} of {wide} gaps of 3 mm or more, {closed} closed eyes"
    )
    print("  closed eyes:", dict(Counter(r["grade"] for r in eyes if r["strength"] == 1)))
    report_intervals(rows)


def report_one_sided_smiles(reference: Reference) -> None:
    grades, errors, wrong_sides = Counter(), [], 0
    misses: dict[str, list[float]] = {}
    tilts: dict[str, list[tuple[float, float]]] = {}
    folders = reference.one_sided_smiles()
    for folder in folders:
        truth, result = json.loads((folder / "truth.json").read_text()), facemetry.analyze(folder)
        weak, strong = sorted(truth_of(folder), key=lambda row: row["strength"])
        found = [result.grade("show_teeth", row["side"]) for row in (weak, strong)]
        grades[found[0].grade] += 1
        (smile,) = result.repetitions
        if None in (found[0].value_mm, found[1].value_mm, smile.rest_landmarks):
            continue
        errors.append(
            [abs(g.value_mm - r["value_mm"]) for g, r in zip(found, (weak, strong), strict=True)]
        )
        wrong_sides += found[0].value_mm >= found[1].value_mm
        for state, marks in (("rest", smile.rest_landmarks), ("show_teeth", smile.peak_landmarks)):
            true = {name: np.array(place) for name, place in truth["pixels"][state].items()}
            ours = {name: np.array(marks.image_px[n]) for name, n in (_CORNERS | _MIDDLES).items()}
            for name in ours:
                label = name.replace(weak["side"], "weak").replace(strong["side"], "strong")
                miss_mm = np.linalg.norm(ours[name] - true[name]) * truth["mm_per_px"]
                misses.setdefault(f"{state} {label}", []).append(miss_mm)
            rises = (
                places["left_corner"][1] - places["right_corner"][1] for places in (true, ours)
            )
            tilts.setdefault(state, []).append(tuple(rises))
    print(
        f"One-sided smiles ({len(folders)}): weak sides {dict(grades)}; wrong sides {wrong_sides}"
    )
    print("  error of the weak and the strong side, mm:", np.mean(errors, 0).round(2))
    print(
        "  points, mm:", {name: round(float(np.mean(mm)), 2) for name, mm in sorted(misses.items())}
    )
    for state, pairs in tilts.items():
        true, ours = np.transpose(pairs)
        print(f"  slope of the tilt, {state}: {ours @ true / (true @ true):.3f}")


def report_healthy_smiles(name: str, rests: list[Path], smiles: list[Path]) -> None:
    """Each person's own smile, and then the previous person's, smiling and at rest."""
    grades, caught = [], []
    for n, (rest, smile) in enumerate(zip(rests, smiles, strict=True)):
        grades += [analyze_photos(rest, show_teeth=smile).grade("show_teeth", s) for s in Side]
        strangers = analyze_photos(rest, show_teeth=smiles[n - 1], frown=rests[n - 2])
        caught += ["another person" in (r.reason or "") for r in strangers.repetitions]
    print(f"{name} ({len(rests)}): sides without a value {sum(g.value_mm is None for g in grades)}")
    print("  grades", dict(Counter(f"{'at least ' * g.at_least}{g.grade}" for g in grades)))
    print(f"  transverse smiles {sum(bool(g.findings) for g in grades)}")
    print(f"  strangers caught: {sum(caught)} of {len(caught)}")


def report_still_faces(name: str, pairs: list[tuple[Path, Path]]) -> None:
    grades: Counter[int | None] = Counter()
    for rest, again in pairs:
        result = analyze_photos(rest, **dict.fromkeys(_BROW_AND_LIP_TASKS, again))
        grades.update(result.grade(t, side).grade for t in _BROW_AND_LIP_TASKS for side in Side)
    print(f"{name} ({len(pairs)}), given as each brow and lip task: {dict(grades)}")


def main() -> None:
    reference = Reference.from_command_line(__doc__)
    portraits = reference.all_portraits
    rests, smiles, side_lit = (reference.imm_photos(number) for number in (1, 2, 5))
    report_one_sided_smiles(reference)
    report_still_faces("At rest twice, lit from the side", list(zip(rests, side_lit, strict=True)))
    distances = sorted((reference.folder / "data/distance").glob("*.jpg"))
    report_still_faces(
        "At rest at two distances", [(a, b) for a in distances for b in distances if a != b]
    )
    report_healthy_smiles("Portraits", portraits, [smile_of(path) for path in portraits])
    report_healthy_smiles("IMM", rests, smiles)
    report_lifelike("Lifelike photo sets", reference.lifelike_photo_sets(), reference)
    report_lifelike("Lifelike videos", reference.lifelike_videos(), reference)


if __name__ == "__main__":
    main()
