"""Errors, grades, intervals and timing on the phantom, beside the peer."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import krippendorff
import numpy as np
from reference import Reference, truth_of

import facemetry

GRADE_OF_STRENGTH = {0.0: 1, 0.35: 2, 0.7: 3, 1.0: 4}


def compare(name: str, recordings: list[Path], reference: Reference) -> list[dict[str, Any]]:
    rows, ours, peers = [], [], []
    for recording in recordings:
        result = facemetry.analyze(recording)
        ours += [
            recording,
            facemetry.save(result, reference.cache / "ours" / recording.name).parent,
        ]
        peers += [recording, reference.cache / "peer" / recording.name]
        if reference.peer_python and not (peers[-1] / "measures.csv").exists():
            reference.script("peer.py", *peers[-2:], python=reference.peer_python)
        found = {(r.task, r.repetition): r for r in result.repetitions}
        for row in truth_of(recording):
            repetition = found.get((row["task"], row["repetition"]))
            grade = result.grade(row["task"], row["side"]).grade
            measure = repetition and repetition.measure(row["measure"], row["side"])
            rows.append(row | {"found": repetition, "grade": grade, "ours": measure})
    print(f"{name} ({len(recordings)})\n  ours {reference.script('score.py', *ours)}", end="")
    if reference.peer_python:
        print(f"  peer {reference.script('score.py', *peers)}", end="")
    return rows


def report_grades(rows: list[dict[str, Any]]) -> None:
    rows = [row for row in rows if row["repetition"] == 1]
    moving = [row for row in rows if row["measure"] != "eye_gap"]
    pairs = [(GRADE_OF_STRENGTH[row["strength"]], row["grade"] or np.nan) for row in moving]
    alpha = krippendorff.alpha(np.transpose(pairs), level_of_measurement="ordinal")
    paralysed = Counter(row["grade"] for row in moving if row["strength"] == 0)
    print(f"Brow and mouth grades: ordinal alpha {alpha:.3f} on {len(pairs)}")
    ungraded = sum(row["grade"] is None for row in moving)
    print(f"  ungraded {ungraded}; paralysed sides {dict(paralysed)}")
    eyes = [row for row in rows if row["measure"] == "eye_gap"]
    print(
        "Eye grades: gap of 2 mm or more",
        dict(Counter(r["grade"] for r in eyes if r["value_mm"] >= 2)),
    )
    print("  closed", dict(Counter(r["grade"] for r in eyes if r["strength"] == 1)))


def report_intervals(rows: list[dict[str, Any]]) -> None:
    covered: dict[str, list[bool]] = {}
    for row in rows:
        if row["ours"]:
            within = abs(row["ours"].value - row["value_mm"]) <= row["ours"].uncertainty
            for group in ("all", row["measure"]):
                covered.setdefault(group, []).append(within)
    print(
        "95% intervals cover",
        json.dumps({k: round(float(np.mean(v)), 2) for k, v in covered.items()}),
    )


def report_timing(name: str, rows: list[dict[str, Any]]) -> None:
    timed = [row for row in rows[::2] if row["found"] and row["found"].peak_s is not None]
    late_ms = [1000 * abs(row["found"].cue_s - row["cue_s"]) for row in timed]
    outside = [r["task"] for r in timed if abs(r["found"].peak_s - r["peak_s"]) > r["hold_s"] / 2]
    print(f"{name}: {len(timed)} of {len(rows) // 2} cues, worst {max(late_ms):.1f} ms off")
    print(f"  peaks outside the true hold: {len(outside)} {outside}")


def main() -> None:
    reference = Reference.from_command_line(__doc__)
    photos = compare("Photo sets", reference.photo_sets(), reference)
    videos = compare("Short videos", reference.short_videos(), reference)
    report_timing("Short videos", videos)
    full = compare("Full examination", [reference.full_examination()], reference)
    report_timing("Full examination", full)
    report_grades(photos + videos + full)
    report_intervals(photos + videos + full)
    sensed = compare("Photo sets with depth", reference.depth_photo_sets(), reference)
    sensed += compare("Short videos with depth", reference.depth_videos(), reference)
    cheeks = [r for r in sensed if r["measure"] == "cheek_bulge" and r["ours"]]
    print(f"Worst cheek: {max(abs(r['ours'].value - r['value_mm']) for r in cheeks):.2f} mm")
    report_grades(sensed)
    report_intervals(sensed)


if __name__ == "__main__":
    main()
