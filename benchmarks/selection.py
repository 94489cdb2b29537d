"""Stability selection beside loops over celer, skglm and liblinear, all on one core.

Needs `pip install celer skglm`. Every solver gets the same resamples and the same problem.
"""

import argparse
import time
import warnings
from collections.abc import Callable

import celer
import numpy as np
import skglm
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from facemetry.learning.stability import RandomizedLasso, RandomizedLogisticRegression

ROWS, COLUMNS = 87, 52_000
Selector = RandomizedLasso | RandomizedLogisticRegression


def cohort(alike: bool) -> tuple[np.ndarray, np.ndarray]:
    """With `alike`, columns share 40 causes, as distances between landmarks do."""
    random = np.random.default_rng(0)
    table = random.normal(size=(ROWS, COLUMNS))
    if alike:
        table = 0.3 * table + random.normal(size=(ROWS, 40)) @ random.normal(size=(40, COLUMNS)) / 6
    severity = table[:, :8].sum(1) + random.normal(size=ROWS)
    table -= table.mean(0)
    grades = 1.0 + np.digitize(severity, np.quantile(severity, [0.15, 0.3, 0.5]))
    return table / np.linalg.norm(table, axis=0), grades


def looped(selector: Selector, table: np.ndarray, y: np.ndarray, make: Callable) -> np.ndarray:
    counts, columns = np.zeros(COLUMNS), np.ascontiguousarray(table.T)
    for batch in selector.resamples(*table.shape):
        for rows, weakened in zip(*batch, strict=True):
            seen = columns.compress(rows, 1)
            seen *= np.where(weakened, selector.scaling, 1)[:, None]
            counts += make(rows.sum()).fit(seen.T, y[rows]).coef_.ravel() != 0
    return counts / selector.n_resampling


def compare(selector: Selector, table: np.ndarray, y: np.ndarray, peers: dict) -> None:
    selector.fit(table[:, :500], y)  # Compiles.
    started = time.perf_counter()
    ours = selector.fit(table, y).scores_
    ours_s = time.perf_counter() - started
    print(f"{selector}: {ours_s:.2f} s, {(ours > 0.25).sum()} selected", flush=True)
    for name, make in peers.items():
        make(ROWS).fit(np.asfortranarray(table[:, :500]), y)
        started = time.perf_counter()
        theirs = looped(selector, table, y, make)
        took_s = time.perf_counter() - started
        print(
            f"  {name:20} {took_s:6.1f} s, {took_s / ours_s:4.0f} times ours; "
            f"frequencies differ by at most {np.abs(ours - theirs).max():.3f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resamples", type=int, default=200)
    settings = {"n_resampling": parser.parse_args().resamples, "random_state": 0}
    # celer's logistic regression has no intercept, and liblinear penalises its own.
    plain = {"fit_intercept": False}
    liblinear = {"C": 20, "l1_ratio": 1, "solver": "liblinear", **plain}
    logistic = {
        "celer": lambda _: celer.LogisticRegression(C=20),
        "skglm": lambda rows: skglm.SparseLogisticRegression(1 / 20 / rows, tol=1e-6, **plain),
        # At its default tolerance, liblinear stops with twice as many columns as the optimum has.
        "liblinear": lambda _: LogisticRegression(**liblinear),
        "the same, converged": lambda _: LogisticRegression(**liblinear, tol=1e-7),
    }
    lasso = {
        "celer": lambda _: celer.Lasso(0.005),
        "skglm": lambda _: skglm.Lasso(0.005, tol=1e-5),
    }
    for alike in (False, True):
        print("Columns that are alike" if alike else "Independent columns")
        table, grades = cohort(alike)
        selector = RandomizedLogisticRegression(20, **plain, **settings)
        compare(selector, table, (grades > 3).astype(int), logistic)
        compare(RandomizedLasso(0.005, **settings), table, grades, lasso)


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        main()
