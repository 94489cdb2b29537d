"""An exact solver for small lasso and L1 logistic problems.

Coordinate descent crawls on features as alike as neighbouring distances on a face. An active set
with a Cholesky factor does not mind them. Columns are stored as rows throughout.
"""

import numpy as np
from numba import njit

from facemetry.core.arrays import Floats, Indices

compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
_LEAST_PIVOT = 1e-10
"""Stands in for zero when a column depends on the active ones, so that it replaces one."""


@compiled
def solve(
    columns: Floats, y: Floats, penalty: Floats, beta: Floats, logistic: bool, tolerance: float
) -> Floats:
    """Improves `beta` in place, and returns the residuals.

    The loss is half the summed squares, or the summed log loss of y in {0, 1}.
    """
    count, rows = columns.shape
    scaled, residual, root = np.empty((count, rows)), np.empty(rows), np.ones(rows)
    linear = _combine(columns, beta)
    for _ in range(50):
        for i in range(rows):
            mean = 1 / (1 + np.exp(-min(max(linear[i], -30.0), 30.0))) if logistic else linear[i]
            residual[i] = y[i] - mean
            if logistic:
                root[i] = np.sqrt(max(mean * (1 - mean), 1e-8))
        if _is_optimal(columns, residual, penalty, beta, tolerance):
            break
        for j in range(count):
            for i in range(rows):
                scaled[j, i] = columns[j, i] * root[i]
        for i in range(rows):
            root[i] = residual[i] / root[i]
        proposal = beta.copy()
        _lasso(scaled, root, penalty, proposal)
        moved = _combine(columns, proposal)
        before = _log_loss(linear, y, penalty, beta)
        for _ in range(20 if logistic else 0):  # A Newton step can overshoot.
            if _log_loss(moved, y, penalty, proposal) <= before + 1e-12:
                break
            _halve(proposal, beta)
            _halve(moved, linear)
        for j in range(count):
            beta[j] = proposal[j]
        linear = moved
        root = np.ones(rows)
    return residual


@compiled
def _lasso(columns: Floats, residual: Floats, penalty: Floats, beta: Floats) -> None:
    """Steps to the optimum for the present signs, dropping what hits zero, then adds a column."""
    count, rows = columns.shape
    room = min(count, 2 * rows + 2)
    factor, step = np.empty((room, room)), np.empty(room)
    active, sign, size = np.empty(room, np.int64), np.zeros(count), 0
    for j in range(count):
        if beta[j] != 0 and size < room:
            sign[j] = 1.0 if beta[j] > 0 else -1.0
            size = _enter(factor, active, size, columns, j)
    for _ in range(10 * count):
        for a in range(size):
            j = active[a]
            pull = _dot(columns[j], residual, rows) - penalty[j] * sign[j]
            step[a] = (pull - _dot(factor[a], step, a)) / factor[a, a]
        for a in range(size - 1, -1, -1):
            step[a] /= factor[a, a]
            _add(step, factor[a], -step[a], a)
        length, leaving = 1.0, -1
        for a in range(size):
            j = active[a]
            if penalty[j] > 0 and (beta[j] + length * step[a]) * sign[j] < 0:
                length, leaving = -beta[j] / step[a], a
        for a in range(size):
            beta[active[a]] += length * step[a]
            _add(residual, columns[active[a]], -length * step[a], rows)
        if leaving >= 0:
            beta[active[leaving]] = sign[active[leaving]] = 0.0
            size = _leave(factor, active, size, leaving)
            continue
        worst, entering, direction = 1e-9, -1, 0.0
        for j in range(count):
            if sign[j] == 0:
                pull = _dot(columns[j], residual, rows)
                excess = abs(pull) - penalty[j] * (1 + 1e-7)
                if excess > worst:
                    worst, entering, direction = excess, j, np.sign(pull)
        if entering < 0 or size == room:
            return
        sign[entering] = direction
        size = _enter(factor, active, size, columns, entering)


@compiled
def _enter(factor: Floats, active: Indices, size: int, columns: Floats, j: int) -> int:
    new, rows = factor[size], columns.shape[1]
    for a in range(size):
        product = _dot(columns[active[a]], columns[j], rows)
        new[a] = (product - _dot(factor[a], new, a)) / factor[a, a]
    norm = _dot(columns[j], columns[j], rows)
    new[size] = np.sqrt(max(norm - _dot(new, new, size), _LEAST_PIVOT * norm, 1e-30))
    active[size] = j
    return size + 1


@compiled
def _leave(factor: Floats, active: Indices, size: int, place: int) -> int:
    """Removes a row, and rotates the rest back into a triangle."""
    size -= 1
    for a in range(place, size):
        active[a] = active[a + 1]
        for b in range(a + 2):
            factor[a, b] = factor[a + 1, b]
    for a in range(place, size):
        radius = np.sqrt(factor[a, a] ** 2 + factor[a, a + 1] ** 2)
        cos, sin = factor[a, a] / radius, factor[a, a + 1] / radius
        for b in range(a, size):
            first, second = factor[b, a], factor[b, a + 1]
            factor[b, a], factor[b, a + 1] = cos * first + sin * second, cos * second - sin * first
    return size


@compiled
def _is_optimal(
    columns: Floats, residual: Floats, penalty: Floats, beta: Floats, tolerance: float
) -> bool:
    for j in range(len(beta)):
        pull = _dot(columns[j], residual, len(residual))
        if beta[j] == 0:
            gap = abs(pull) - penalty[j]
        else:
            gap = abs(pull - (penalty[j] if beta[j] > 0 else -penalty[j]))
        if gap > tolerance:
            return False
    return True


@compiled
def _log_loss(linear: Floats, y: Floats, penalty: Floats, beta: Floats) -> float:
    total = 0.0
    for i in range(len(y)):
        total += np.log1p(np.exp(-abs(linear[i]))) + max(linear[i], 0.0) - y[i] * linear[i]
    for j in range(len(beta)):
        total += penalty[j] * abs(beta[j])
    return total


@compiled
def _combine(columns: Floats, beta: Floats) -> Floats:
    total = np.zeros(columns.shape[1])
    for j in range(len(beta)):
        if beta[j] != 0:
            _add(total, columns[j], beta[j], len(total))
    return total


@compiled
def _halve(values: Floats, origin: Floats) -> None:
    for i in range(len(values)):
        values[i] = (values[i] + origin[i]) / 2


@compiled
def _dot(first: Floats, second: Floats, length: int) -> float:
    total = 0.0
    for i in range(length):
        total += first[i] * second[i]
    return total


@compiled
def _add(total: Floats, values: Floats, times: float, length: int) -> None:
    for i in range(length):
        total[i] += times * values[i]
