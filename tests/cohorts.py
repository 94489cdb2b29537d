"""Tables for `evaluate`, made of random numbers."""

import numpy as np
import pandas as pd

from facemetry import Experiment

QUICK = {"folds": 3, "repeats": 1, "jobs": 1}


def tables(rows=40, columns=30, shift=2.0, seed=0):
    """Features and labels. Every other participant has FSHD, which shifts 8 columns."""
    values = np.random.default_rng(seed).normal(size=(rows, columns)).round(4)
    fshd = np.arange(rows) % 2
    values[:, :8] += shift * fshd[:, None]
    codes = pd.DataFrame({"participant": [f"P{n:03}" for n in range(rows)]})
    return codes.join(pd.DataFrame(values.round(4)).add_prefix("f")), codes.assign(fshd=fshd)


def experiment(folder, features, labels, **options):
    features.to_csv(folder / "features.csv", index=False)
    labels.to_csv(folder / "labels.csv", index=False)
    return Experiment(folder / "features.csv", labels=folder / "labels.csv", **QUICK | options)


def rated(codes, grades, task="show_teeth", side="left"):
    """`grades` has a column for each rater."""
    rows = [
        (code, f"R{rater}", task, side, grade)
        for code, own in zip(codes, grades, strict=True)
        for rater, grade in enumerate(own)
    ]
    return pd.DataFrame(rows, columns=["participant", "rater", "task", "side", "grade"])
