"""The ε-SVR dual, solved by sequential minimal optimization.

Working pairs are chosen as in Fan, Chen and Lin (2005), like LIBSVM, and the tests hold the result
to scikit-learn's. A search fits thousands of tiny models, and `SVR.fit` spends several times longer
checking each than solving it.
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVR

from co2lib.base.compiling import Array, compiled

_SMALL = 300  # rows; with more, LIBSVM gains by setting settled ones aside
_LEAST_CURVATURE = 1e-12  # stands in where an indefinite kernel, such as the sigmoid, has none


def solve(
    matrix: Array, y: Array, c: float, epsilon: float, tolerance: float, max_steps: int
) -> tuple[Array, float, int]:
    """The coefficients β = α − α*, the intercept, and the number of steps taken."""
    if len(y) <= _SMALL:
        return _solve_small(matrix, y, c, epsilon, tolerance, max_steps)
    model = SVR(kernel="precomputed", gamma=1, C=c, epsilon=epsilon, tol=tolerance)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # see the steps
        model.set_params(max_iter=max_steps).fit(matrix, y)
    beta = np.zeros(len(y))
    beta[model.support_] = model.dual_coef_[0]
    return beta, model.intercept_[0], model.n_iter_


@compiled
def _solve_small(
    matrix: Array, y: Array, c: float, epsilon: float, tolerance: float, max_steps: int
) -> tuple[Array, float, int]:
    n = len(y)
    beta, residual, diagonal, gain = np.zeros(n), y.copy(), np.diag(matrix).copy(), np.empty(n)
    # Added to a residual, these give the dual's slope as that β rises, or as it falls.
    rising, falling = np.full(n, -epsilon), np.full(n, epsilon)
    steps = 0
    while True:
        i, top, bottom = 0, -np.inf, np.inf
        for k in range(n):
            if residual[k] + rising[k] >= top:
                i, top = k, residual[k] + rising[k]
            bottom = min(bottom, residual[k] + falling[k])
        if not top - bottom >= tolerance or steps == max_steps:
            break
        for k in range(n):
            gap = max(top - residual[k] - falling[k], 0.0)
            curvature = diagonal[i] + diagonal[k] - 2 * matrix[i, k]
            gain[k] = gap * gap / (curvature if curvature > 0 else _LEAST_CURVATURE)
        j, most = 0, 0.0
        for k in range(n):
            if gain[k] >= most:
                j, most = k, gain[k]

        ceiling, floor = (c if beta[i] >= 0 else 0.0), (-c if beta[j] <= 0 else 0.0)
        room_i, room_j = ceiling - beta[i], beta[j] - floor
        move = min(most / (top - residual[j] - falling[j]), room_i, room_j)
        beta[i] = ceiling if move == room_i else beta[i] + move
        beta[j] = floor if move == room_j else beta[j] - move
        for k in range(n):
            residual[k] -= move * (matrix[i, k] - matrix[j, k])
        for k in (i, j):
            rising[k] = -np.inf if beta[k] >= c else -epsilon if beta[k] >= 0 else epsilon
            falling[k] = np.inf if beta[k] <= -c else epsilon if beta[k] <= 0 else -epsilon
        steps += 1

    free = (beta != 0) & (np.abs(beta) < c)
    intercept = (residual + rising)[free].mean() if free.any() else (top + bottom) / 2
    return beta, intercept, steps
