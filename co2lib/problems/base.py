"""A benchmark function with its box and its minimum."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from co2lib.base.checks import InputError
from co2lib.base.compiling import Array, compiled

LANES = 32  # batches are padded to a multiple of this, so that rounding never depends on their size
_CHUNK = 1024  # points at a time, to stay in the processor's cache


@dataclass(eq=False)
class Problem:
    """A benchmark function. Call it on an `(n, dim)` array for n values, or on one point for one.

    Attributes:
        name: As given to `co2lib.problem`.
        bounds: The box, `(dim, 2)`.
        minimum: The lowest value in the box.
        optimum: A point with that value.
        variant: The dimension and the shift or instance, in words.
        noisy: Whether each value gains uniform noise. A search draws it from the run's stream.

    Examples:
        >>> sphere = co2lib.problem("classic/f1", dim=2, shift=0.1)
        >>> sphere.optimum.tolist(), sphere(sphere.optimum).item()
        ([20.0, 20.0], 0.0)
    """

    name: str
    bounds: Array = field(repr=False)
    minimum: float
    optimum: Array = field(repr=False)
    variant: str
    of_columns: Callable[[Array], Array] = field(repr=False)
    noisy: bool = False
    built_in: bool = field(default=False, init=False, repr=False)  # so a cache may trust its name

    @property
    def dim(self) -> int:
        return len(self.bounds)

    @property
    def identity(self) -> str:
        """Text that differs between any two functions, sizes, shifts, instances or boxes."""
        box = hashlib.sha256(np.asarray(self.bounds, float).tobytes()).hexdigest()[:8]
        return f"{self.name} ({self.variant}, box {box})"

    def __call__(self, x: ArrayLike) -> Array:
        x = np.asarray(x, dtype=float)
        if x.ndim not in (1, 2) or x.shape[-1] != self.dim:
            raise InputError(f"{self.name} takes points shaped (n, {self.dim}), not {x.shape}.")
        values = self.noiseless(np.ascontiguousarray(x).reshape(-1, self.dim))
        if self.noisy:
            values += np.random.default_rng().random(len(values))
        return values if x.ndim == 2 else values[0]

    def noiseless(self, x: Array) -> Array:
        """The values at the rows of `x`, unchecked and without noise."""
        if len(x) <= _CHUNK:
            return self.of_columns(_columns(x))[: len(x)]
        return np.concatenate([self.noiseless(x[i : i + _CHUNK]) for i in range(0, len(x), _CHUNK)])


@compiled
def _columns(x: Array) -> Array:
    # With a point in each column, every function's inner loop runs across points and vectorises.
    count, dim = x.shape
    out = np.empty((dim, -(-count // LANES) * LANES))
    for first in range(0, count, LANES):
        for j in range(dim):
            for lane in range(LANES):
                out[j, np.uintp(first + lane)] = x[np.uintp(min(first + lane, count - 1)), j]
    return out
