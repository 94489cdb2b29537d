"""`evaluate` on noise and on a planted signal: its figures, its intervals, its time and memory."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from speed import FACEMETRY

import facemetry


def write_tables(folder: Path, rows: int, columns: int, shift: float, seed: int) -> None:
    random = np.random.default_rng(seed)
    fshd = random.permutation(rows) % 2
    names = facemetry.feature_labels() if columns == 78_584 else map("f{}".format, range(columns))
    with (folder / "features.csv").open("w") as file:
        print("participant", *names, sep=",", file=file)
        for row, label in enumerate(fshd):
            values = random.normal(size=columns) + shift * label * (np.arange(columns) < 8)
            print(f"P{row}", ",".join(map("{:.5g}".format, values.tolist())), sep=",", file=file)
    labels = "".join(f"P{row},{label}\n" for row, label in enumerate(fshd))
    (folder / "labels.csv").write_text(f"participant,fshd\n{labels}")


def whole_process(rows: int, columns: int, shift: float) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write_tables(Path(scratch), rows, columns, shift, 0)
        command = [FACEMETRY, "evaluate", "features.csv", "--labels=labels.csv", "--out=out"]
        started, most = time.perf_counter(), 0
        process = psutil.Popen(command, cwd=scratch, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            try:
                family = [process, *process.children(recursive=True)]
                most = max(most, sum(member.memory_info().rss for member in family))
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.05)
        took_s = time.perf_counter() - started
        found = json.loads(Path(scratch, "out/summary.json").read_text())
    print(
        f"{rows} x {columns}, shift {shift}: accuracy {found['accuracy']} "
        f"{found['accuracy_interval']}, {took_s:.1f} s, {most / 2**20:.0f} MB in all processes",
        flush=True,
    )


def coverage(cohorts: int) -> None:
    names, hits = ("accuracy", "balanced_accuracy", "auc"), []
    for seed in range(cohorts):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write_tables(folder, 87, 1000, 0, seed)
            experiment = facemetry.Experiment(folder / "features.csv", labels=folder / "labels.csv")
            found = facemetry.evaluate(experiment, folder / "out")
        hits.append([found[f"{n}_interval"][0] <= 0.5 <= found[f"{n}_interval"][1] for n in names])
    for name, count in zip(names, np.sum(hits, 0), strict=True):
        print(f"The interval of {name} holds 0.5 in {count} of {cohorts} cohorts of noise")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cohorts", type=int, default=100, help="of noise, for the coverage")
    cohorts = parser.parse_args().cohorts
    for case in ((87, 5000, 0), (87, 52_000, 0), (87, 5000, 2), (87, 78_584, 0), (870, 78_584, 0)):
        whole_process(*case)
    coverage(cohorts)
