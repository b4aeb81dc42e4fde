"""Levenberg–Marquardt training, with the damping schedule of MATLAB's `trainlm`."""

from collections.abc import Callable

import numpy as np
from scipy.linalg.lapack import dposv

from co2lib.base.compiling import Array
from co2lib.models.perceptron import Perceptron

FIRST_DAMPING, LEAST_DAMPING, MOST_DAMPING = 1e-3, 1e-20, 1e10
LEAST_GRADIENT = 1e-7
_CHUNK = 4096  # rows of the Jacobian held at a time


def levenberg_marquardt(
    network: Perceptron, target: Array, weights: Array, epochs: int, goal: float
) -> tuple[Array, list[float]]:
    """The trained weights, and the mean squared error at the start and after each epoch."""
    residuals, damping = target - network.outputs(weights), FIRST_DAMPING
    losses = [float(residuals @ residuals) / len(target)]
    while len(losses) <= epochs and losses[-1] > goal:
        descent, step = _linearised(network, weights, residuals)
        if 2 * np.linalg.norm(descent) / len(target) < LEAST_GRADIENT:
            break
        while damping <= MOST_DAMPING:
            trial = weights + step(damping)
            misses = target - network.outputs(trial)
            if (loss := float(misses @ misses) / len(target)) < losses[-1]:
                break
            damping *= 10
        else:
            break  # no step lowers the error
        weights, residuals, damping = trial, misses, max(damping / 10, LEAST_DAMPING)
        losses.append(loss)
    return weights, losses


def _linearised(
    network: Perceptron, weights: Array, residuals: Array
) -> tuple[Array, Callable[[float], Array]]:
    """Jᵀe, and the step (JᵀJ + μI)⁻¹ Jᵀe as a function of the damping μ."""
    if len(residuals) < len(weights):  # the same step is Jᵀ (JJᵀ + μI)⁻¹ e, a smaller system
        jacobian = network.jacobian(weights)
        gram = jacobian @ jacobian.T
        return residuals @ jacobian, lambda damping: _solve(gram, damping, residuals) @ jacobian
    gram, descent = np.zeros((len(weights), len(weights))), np.zeros(len(weights))
    for first in range(0, len(residuals), _CHUNK):
        rows = slice(first, first + _CHUNK)
        jacobian = network.jacobian(weights, rows)
        gram += jacobian.T @ jacobian
        descent += residuals[rows] @ jacobian
    return descent, lambda damping: _solve(gram, damping, descent)


def _solve(gram: Array, damping: float, right: Array) -> Array:
    """No step where rounding makes the system singular, so that the damping rises."""
    damped = gram.copy()
    damped.flat[:: len(gram) + 1] += damping
    _, solution, failed = dposv(damped.T, right, overwrite_a=True)
    return np.zeros_like(right) if failed else solution
