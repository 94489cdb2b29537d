"""`facs` on phantoms, by rule and trained, on real faces, and beside the peer's tracking."""

import csv
import time
from collections import Counter
from pathlib import Path

import av
import numpy as np
from reference import Reference, truth_of
from speed import FACEMETRY, repeated, timed

import facemetry
from facemetry.core.action_units import PRESENT, UNITS
from facemetry.pipeline import observing

HALF_WAY_S = 0.525
"""From the middle of a phantom's hold to half way down its ramp."""
HELD = {
    "close-eyes.mp4": (2.0, set()),
    "frown.mp4": (1.6, {"AU4"}),
    "raise-brows.mp4": (2.0, {"AU1", "AU2"}),
    "purse-oo.mp4": (2.6, {"AU18"}),
    "say-ee.mp4": (2.0, {"AU12", "AU25"}),
    "smile.mov": (4.0, {"AU12"}),
    "disgust.mov": (2.4, {"AU9"}),
    "contempt.mov": (7.5, {"AU12"}),
}
"""A time in mid-hold, and units that show then (model-labelled)."""


def truth(recording: Path, time_s: np.ndarray) -> np.ndarray:
    present = np.zeros((len(time_s), len(UNITS)), bool)
    for event in truth_of(recording):
        present[abs(time_s - event["peak_s"]) < HALF_WAY_S, list(UNITS).index(event["task"])] = True
    return present


def lips_part(recording: Path) -> np.ndarray:
    """By 2 mm or more. Units 9 and 10 part the phantom's lips too, which its labels leave out."""
    points = np.load(recording / "landmarks.npz")["camera_mm"]
    gap = np.linalg.norm(points[:, 61:64] - points[:, 67:64:-1], axis=-1).mean(1)
    return gap - gap[0] >= 2


def f1(label: str, recordings: list[Path], model: Path | None) -> None:
    counts = np.zeros((2, len(UNITS) + 1))
    for recording in recordings:
        found = facemetry.code_actions(recording / "color.mp4", model=model).profiles
        true, called = truth(recording, found.time_s), found.whole >= PRESENT
        true, called = np.c_[true, lips_part(recording)], np.c_[called, called[:, -1]]
        counts += [2 * (true & called).sum(0), true.sum(0) + called.sum(0)]
    scores, parting = np.split(counts[0] / counts[1], [-1])
    each = ", ".join(f"{unit} {score:.2f}" for unit, score in zip(UNITS, scores, strict=True))
    print(f"{label}: mean F1 {scores.mean():.3f} ({each})")
    print(f"{label}: AU25 against the lips' true gap: F1 {parting[0]:.2f}", flush=True)


def weak_side(label: str, recordings: list[Path], model: Path | None) -> None:
    lower = []
    for recording in recordings:
        found = facemetry.code_actions(recording / "color.mp4", model=model).profiles
        for event in truth_of(recording)[::2]:
            held = abs(found.time_s - event["peak_s"]) < event["hold_s"] / 2
            right, left = found.by_side[held, list(UNITS).index(event["task"])].mean(0)
            lower.append(left < right)
    print(f"{label}: the weak side reads lower in {sum(lower)} of {len(lower)} events", flush=True)


def paralysed_side(label: str, reference: Reference, model: Path | None) -> None:
    """On lifelike photos, whose strong side drags the mouth and whose eyes roll up."""
    tasks, false, smiles = 0, Counter[str](), []
    for portrait in reference.portraits[:8]:
        out = reference.cache / f"units-lifelike-{portrait.stem}"
        if not (out / "truth.json").exists():
            options = ("--stills", "--repeats=1", "--lifelike", "--weakness=left")
            reference.script("render.py", portrait, out, f"--seed={int(portrait.stem)}", *options)
        for event in (event for event in truth_of(out) if event["strength"] == 0):
            photo = out / f"{event['task']}_1.jpg"
            row = facemetry.code_actions(photo, neutral=out / "rest.jpg", model=model).to_frame()
            tasks += 1
            false.update(unit for unit in UNITS if not row[f"{unit}_left"][0] < PRESENT)
            if event["task"] == "show_teeth":
                smiles.append(row.AU12_right[0] >= PRESENT)
    print(f"{label}: in {tasks} tasks, a paralysed side shows {dict(false) or 'no unit'}")
    print(f"{label}: the strong side has AU12 in {sum(smiles)} of {len(smiles)} smiles", flush=True)


def trained(reference: Reference) -> Path:
    table, time_s = reference.cache / "coded.csv", np.arange(0, 30.9, 0.1)
    with table.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["participant", "file", "time_s", *UNITS])
        for own in reference.of_split("development").action_units("none"):
            coded = zip(time_s.round(2), truth(own, time_s).astype(int), strict=True)
            rows.writerows([own.name, f"{own.name}/color.mp4", t, *units] for t, units in coded)
    started = time.perf_counter()
    card = facemetry.train_actions(table, reference.cache / "units-model").card
    print(f"Training: {time.perf_counter() - started:.0f} s, left-out mean F1 {card['mean_f1']}")
    return reference.cache / "units-model"


def real_faces(reference: Reference) -> None:
    smiles = sorted((reference.folder / "data/portraits").glob("*-smile.jpg"))
    values = np.array(
        [
            facemetry.code_actions(own, neutral=str(own).replace("-smile", "")).to_frame().AU12[0]
            for own in smiles
        ]
    )
    counts = f"over 0.05 in {(values > 0.05).sum()}, present in {(values >= PRESENT).sum()}"
    print(f"AU12 of {len(values)} smiles: {counts}")
    for clip in sorted((reference.folder / "data/clips").glob("*.mp4")):
        found = facemetry.code_actions(clip).profiles
        observing.LONGEST_STEP_S, step_s = 0, observing.LONGEST_STEP_S
        in_full = facemetry.code_actions(clip).profiles
        observing.LONGEST_STEP_S = step_s
        same = ((found.whole >= PRESENT) == (in_full.whole >= PRESENT)).mean()
        flat = (found.whole < PRESENT).all(1).mean()
        print(f"{clip.name}: {flat:.0%} neutral; {same:.1%} of calls as with every frame measured")


def cut_off(clip: Path, end_s: float, out: Path) -> Path:
    with av.open(str(clip)) as source, av.open(str(out), "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.dts is not None and packet.dts * packet.time_base < end_s:
                packet.stream = stream
                target.mux(packet)
    return out


def held_to_the_end(reference: Reference) -> None:
    for name, (end_s, units) in HELD.items():
        clip = cut_off(
            reference.folder / "data/posed" / name, end_s, reference.cache / f"held-{name}"
        )
        coding = facemetry.code_actions(clip)
        last = coding.to_frame().tail(5).median()
        missed = sorted(unit for unit in units if not last[unit] >= PRESENT)
        closure = f"eyes {last.eye_closure_left:.0%} closed"
        print(f"{name} to {end_s} s: neutral {coding.neutral}; {closure}; missed {missed}")


def speed(reference: Reference) -> None:
    short, out = reference.action_units("none")[0], reference.cache / "timed-facs"
    for recording in (short, reference.full_examination()):
        ours_s = timed(
            f"facs, {recording.name}", FACEMETRY, "facs", recording / "color.mp4", "--out", out
        )
        if reference.peer_python:
            peer_s = reference.peer_tracking_s(recording)
            print(f"the peer, tracking alone: {peer_s:.2f} s, {peer_s / ours_s:.2f} times ours")
    model = reference.cache / "units-model"
    timed("with --model", FACEMETRY, "facs", short / "color.mp4", "--model", model, "--out", out)
    timed("with --video", FACEMETRY, "facs", short / "color.mp4", "--video", "--out", out)
    long = repeated(short / "color.mp4", reference.cache / "long.mp4", 10, sound=False)
    timed("ten times as long", FACEMETRY, "facs", long, "--out", out)
    timed("affect on that", FACEMETRY, "affect", out / "aus.csv")
    long.unlink()


def main() -> None:
    reference = Reference.from_command_line(__doc__)
    for label, model in (("Rules", None), ("Trained", trained(reference))):
        f1(label, reference.action_units("none"), model)
        weak_side(label, reference.action_units("left"), model)
        paralysed_side(label, reference, model)
    real_faces(reference)
    held_to_the_end(reference)
    speed(reference)


if __name__ == "__main__":
    main()
