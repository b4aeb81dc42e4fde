"""A user's function as the engine needs it: rows of points in, one checked number each out."""

from collections.abc import Callable
from typing import Any

import numpy as np

from co2lib.base.checks import InputError
from co2lib.base.compiling import Array

_LAYOUT = (
    "With vectorized=True, fun gets a point in each row, shaped (n, dim). SciPy has one in each "
    "column: for a function written for that, pass lambda x: fun(x.T)."
)


class UserObjective:
    """Calls the function on arrays of its own, under the user's floating-point settings."""

    def __init__(self, fun: Callable[[Array], Any], vectorized: bool) -> None:
        self.fun, self.vectorized, self.settings = fun, vectorized, np.geterr()
        self.layout_is_known = not vectorized

    def __call__(self, points: Array) -> Array:
        count, dim = points.shape
        if not self.layout_is_known and count == dim > 1:
            # A function that reads columns would give as many values for a square batch.
            return np.concatenate([self(points[:-1]), self(points[-1:])])
        values = np.array(self._values(points.copy()))
        if values.size != count or values.dtype.kind not in "fiub":
            found = f"{values.dtype} shaped {values.shape} for {count} points"
            hint = f" {_LAYOUT}" if self.vectorized and values.size != count else ""
            raise InputError(
                f"The objective must give one real number per point, not {found}.{hint}"
            )
        self.layout_is_known = True
        return values.astype(float, copy=False).ravel()

    def _values(self, points: Array) -> Any:
        try:
            with np.errstate(**self.settings):
                return self.fun(points) if self.vectorized else [self.fun(x) for x in points]
        except (IndexError, ValueError) as error:
            if not self.layout_is_known and not isinstance(error, InputError):
                error.add_note(_LAYOUT)
            raise
