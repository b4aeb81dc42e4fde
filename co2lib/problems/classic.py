"""The 23 functions of Yao, Liu and Lin (1999), IEEE Trans. Evolutionary Computation 3(2)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from co2lib.base.checks import InputError
from co2lib.base.compiling import Array, compiled, cos_pi, inline, sin_pi_squared
from co2lib.problems import basic
from co2lib.problems.base import Problem


@compiled
def _sum_and_product(z: Array) -> Array:
    sums, products = np.zeros(z.shape[1]), np.ones(z.shape[1])
    for i in range(len(z)):
        for p in range(len(sums)):
            sums[p] += abs(z[i, p])
            products[p] *= abs(z[i, p])
    return sums + products


@compiled
def _running_sums(z: Array) -> Array:
    out, running = np.zeros(z.shape[1]), np.zeros(z.shape[1])
    for i in range(len(z)):
        for p in range(len(out)):
            running[p] += z[i, p]
            out[p] += running[p] * running[p]
    return out


def _largest(z: Array) -> Array:
    return np.abs(z).max(axis=0)


def _step(z: Array) -> Array:
    return basic.sphere(np.floor(z + 0.5))


def _smooth_step(z: Array) -> Array:
    return basic.sphere(z + 0.5)


def _quartic(z: Array) -> Array:
    return basic.sphere(z * z * np.sqrt(np.arange(1, len(z) + 1))[:, None])


@inline
def _penalty(x: float, edge: float) -> float:
    excess = abs(x) - edge if abs(x) > edge else 0.0
    return 100 * excess**4


@compiled
def _penalised_1(z: Array) -> Array:
    # In terms of y − 1 = (x + 1)/4, which has the same sin²(πy).
    out, before = np.zeros(z.shape[1]), np.ones(z.shape[1])
    scale = np.pi / len(z)
    for i in range(len(z)):
        for p in range(len(out)):
            y = 0.25 * (z[i, p] + 1)
            out[p] += scale * (10 * before[p] * sin_pi_squared(y) + y * y) + _penalty(z[i, p], 10)
            before[p] = y * y
    return out


@compiled
def _penalised_2(z: Array) -> Array:
    out, before = np.zeros(z.shape[1]), np.ones(z.shape[1])
    for i in range(len(z)):
        for p in range(len(out)):
            square = (z[i, p] - 1) ** 2
            out[p] += 0.1 * (before[p] * sin_pi_squared(3 * z[i, p]) + square) + _penalty(
                z[i, p], 5
            )
            before[p] = square
    for p in range(len(out)):
        out[p] += 0.1 * before[p] * sin_pi_squared(2 * z[-1, p])
    return out


@compiled
def _foxholes(z: Array) -> Array:
    total = np.full(z.shape[1], 1 / 500)
    for j in range(25):
        a, b = 16.0 * (j % 5) - 32, 16.0 * (j // 5) - 32
        for p in range(len(total)):
            total[p] += 1 / (j + 1 + (z[0, p] - a) ** 6 + (z[1, p] - b) ** 6)
    return 1 / total


_KOWALIK_RATES = np.array(
    [0.1957, 0.1947, 0.1735, 0.16, 0.0844, 0.0627, 0.0456, 0.0342, 0.0323, 0.0235, 0.0246]
)[:, None]
_KOWALIK_INPUTS = 1 / np.array([0.25, 0.5, 1, 2, 4, 6, 8, 10, 12, 14, 16])[:, None]


def _kowalik(z: Array) -> Array:
    b = _KOWALIK_INPUTS
    with np.errstate(divide="ignore", invalid="ignore"):  # the denominator vanishes in the box
        return basic.sphere(_KOWALIK_RATES - z[0] * b * (b + z[1]) / (b * (b + z[2]) + z[3]))


@compiled
def _camel(z: Array) -> Array:
    x, y = z[0], z[1]
    return 4 * x**2 - 2.1 * x**4 + x**6 / 3 + x * y - 4 * y**2 + 4 * y**4


@compiled
def _branin(z: Array) -> Array:
    out = np.empty(z.shape[1])
    for p in range(len(out)):
        x, y = z[0, p] / np.pi, z[1, p]
        out[p] = (y - 1.275 * x * x + 5 * x - 6) ** 2 + 10 * (1 - 1 / (8 * np.pi)) * cos_pi(x) + 10
    return out


@compiled
def _goldstein_price(z: Array) -> Array:
    x, y = z[0], z[1]
    first = 1 + (x + y + 1) ** 2 * (19 - 14 * x + 3 * x**2 - 14 * y + 6 * x * y + 3 * y**2)
    second = 18 - 32 * x + 12 * x**2 + 48 * y - 36 * x * y + 27 * y**2
    return first * (30 + (2 * x - 3 * y) ** 2 * second)


@compiled
def _distances(z: Array, centres: Array, weights: Array) -> Array:
    """Weighted squared distances, a row for each centre."""
    out = np.zeros((len(centres), z.shape[1]))
    for k in range(len(centres)):
        for i in range(len(z)):
            for p in range(z.shape[1]):
                out[k, p] += weights[k, i] * (z[i, p] - centres[k, i]) ** 2
    return out


def _hartmann(centres: Array, weights: Array, z: Array) -> Array:
    depths = np.array([[1], [1.2], [3], [3.2]])
    return -basic.total(depths * np.exp(-_distances(z, centres, weights)))


# fmt: off
_hartmann_3 = partial(
    _hartmann,
    np.array([[0.3689, 0.117, 0.2673], [0.4699, 0.4387, 0.747],
              [0.1091, 0.8732, 0.5547], [0.03815, 0.5743, 0.8828]]),
    np.array([[3, 10, 30], [0.1, 10, 35], [3, 10, 30], [0.1, 10, 35]]),
)
_hartmann_6 = partial(
    _hartmann,
    np.array([[0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886],
              [0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991],
              [0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.665],
              [0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381]]),
    np.array([[10, 3, 17, 3.5, 1.7, 8], [0.05, 10, 17, 0.1, 8, 14],
              [3, 3.5, 1.7, 10, 17, 8], [17, 8, 0.05, 10, 0.1, 14]]),
)
_WELLS = np.array([[4, 4, 4, 4], [1, 1, 1, 1], [8, 8, 8, 8], [6, 6, 6, 6], [3, 7, 3, 7],
                   [2, 9, 2, 9], [5, 5, 3, 3], [8, 1, 8, 1], [6, 2, 6, 2], [7, 3.6, 7, 3.6]])
_WELL_WIDTHS = np.array([0.1, 0.2, 0.2, 0.4, 0.4, 0.6, 0.3, 0.7, 0.5, 0.5])[:, None]
# fmt: on


def _shekel(wells: int, z: Array) -> Array:
    distances = _distances(z, _WELLS[:wells], np.ones((wells, 4)))
    return -basic.total(1 / (distances + _WELL_WIDTHS[:wells]))


@dataclass(frozen=True)
class _Function:
    of_columns: Callable[[Array], Array]
    box: Any  # a half-width, or bounds
    minimum: float = 0.0
    optimum: Any = 0.0  # one number for every coordinate, or a point, which fixes the dimension


# fmt: off
FUNCTIONS = {
    "f1": _Function(basic.sphere, 100),
    "f2": _Function(_sum_and_product, 10),
    "f3": _Function(_running_sums, 100),
    "f4": _Function(_largest, 100),
    "f5": _Function(basic.rosenbrock, 30, optimum=1),
    "f6": _Function(_step, 100),
    "f6-smooth": _Function(_smooth_step, 100, optimum=-0.5),
    "f7": _Function(_quartic, 1.28),
    "f8": _Function(basic.schwefel, 500, -418.9828872724338, 420.9687462275036),  # per coordinate
    "f9": _Function(basic.rastrigin, 5.12),
    "f10": _Function(basic.ackley, 32),
    "f11": _Function(basic.griewank, 600),
    "f12": _Function(_penalised_1, 50, optimum=-1),
    "f13": _Function(_penalised_2, 50, optimum=1),
    "f14": _Function(_foxholes, 65.536, 0.99800383779445, (-31.97833, -31.97833)),
    "f15": _Function(_kowalik, 5, 3.074859878056e-4, (0.192833, 0.190836, 0.123117, 0.135766)),
    "f16": _Function(_camel, 5, -1.031628453489878, (0.089842, -0.712656)),
    "f17": _Function(_branin, [(-5, 10), (0, 15)], 5 / (4 * np.pi), (np.pi, 2.275)),
    "f18": _Function(_goldstein_price, 2, 3, (0, -1)),
    "f19": _Function(_hartmann_3, (0, 1), -3.862782147820756, (0.114614, 0.555649, 0.852547)),
    "f20": _Function(_hartmann_6, (0, 1), -3.322368011415516,
                     (0.20169, 0.150011, 0.476874, 0.275332, 0.311652, 0.657301)),
    "f21": _Function(partial(_shekel, 5), (0, 10), -10.15319967905823,
                     (4.00004, 4.00013, 4.00004, 4.00013)),
    "f22": _Function(partial(_shekel, 7), (0, 10), -10.40294056681867,
                     (4.00057, 4.00069, 3.99949, 3.99961)),
    "f23": _Function(partial(_shekel, 10), (0, 10), -10.53640981669205,
                     (4.00075, 4.00059, 3.99966, 3.99951)),
}
# fmt: on


def build(key: str, dim: int, shifts: list[float]) -> Problem:
    function, name = FUNCTIONS[key], f"classic/{key}"
    if np.ndim(function.optimum):
        dim = len(function.optimum)
    box = function.box if np.ndim(function.box) else (-function.box, function.box)
    bounds = np.broadcast_to(box, (dim, 2)).astype(float)
    shift = ", ".join(map(str, shifts)) if any(shifts) else ""
    offset = np.resize(shifts, dim) * (bounds[:, 1] - bounds[:, 0])
    optimum = function.optimum + offset
    if shift and key == "f8":
        raise InputError(f"{name} cannot be shifted: it has lower values outside its box.")
    if ((optimum < bounds[:, 0]) | (optimum > bounds[:, 1])).any():
        raise InputError(f"A shift of {shift} puts the optimum of {name} outside its box.")
    return Problem(
        name,
        bounds,
        float(function.minimum * (dim if key == "f8" else 1)),
        optimum,
        f"D = {dim}" + (f", shift {shift}" if shift else ""),
        partial(_shifted, function.of_columns, offset) if shift else function.of_columns,
        noisy=key == "f7",
    )


def _shifted(of_columns: Callable[[Array], Array], offset: Array, z: Array) -> Array:
    return of_columns(basic.centred(z, offset))
