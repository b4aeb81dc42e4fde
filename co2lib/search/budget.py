"""How much a search may spend, and the box it searches."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from co2lib.base.checks import InputError, check_integer
from co2lib.base.compiling import Array

DEFAULT_ITERATIONS = 500
MAX_ITERATIONS = 10**7
MAX_EVALUATIONS = 10**9
MAX_COORDINATES = 10**8  # agents × dimensions


@dataclass(frozen=True)
class Budget:
    """A population, and either a number of iterations or an exact number of evaluations."""

    population: int
    iterations: int | None
    max_evals: int | None

    @classmethod
    def checked(cls, population: Any, iterations: Any, max_evals: Any) -> "Budget":
        population = check_integer("population", population, 1, 10**6)
        if max_evals is None:
            iterations = DEFAULT_ITERATIONS if iterations is None else iterations
            return cls(population, check_integer("iterations", iterations, 1, MAX_ITERATIONS), None)
        if iterations is not None:
            raise InputError("Give either iterations or max_evals, not both.")
        return cls(population, None, check_integer("max_evals", max_evals, 1, MAX_EVALUATIONS))

    @property
    def nominal_evaluations(self) -> int:
        """The evaluations of a run that spends one per agent and iteration."""
        return self.max_evals or self.population * ((self.iterations or 0) + 1)


def checked_bounds(bounds: Any, population: int = 1) -> Array:
    """(low, high) pairs or SciPy's `Bounds` as a `(dim, 2)` array."""
    if hasattr(bounds, "lb"):
        bounds = np.column_stack(np.broadcast_arrays(bounds.lb, bounds.ub))
    try:
        box = np.array(bounds, dtype=float)
    except (TypeError, ValueError):
        box = np.empty(0)
    if box.ndim != 2 or box.shape[1] != 2 or not len(box):
        raise InputError("bounds must hold one (low, high) pair of numbers for each variable.")
    with np.errstate(all="ignore"):
        width = box[:, 1] - box[:, 0]
    for fault, found in {"not finite": ~np.isfinite(width), "reversed": width < 0}.items():
        if found.any():
            i = found.argmax()
            raise InputError(f"The bounds of variable {i} are {fault}: {tuple(box[i].tolist())}.")
    if len(box) * population > MAX_COORDINATES:
        raise InputError(f"population × dimensions must be at most {MAX_COORDINATES:,}.")
    return box
