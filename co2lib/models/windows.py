"""Rows that hold several time steps side by side, oldest first, as the recurrent networks read."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data

from co2lib.base.checks import InputError, check_integer
from co2lib.base.compiling import Array


def windows(table: ArrayLike, steps: int) -> Array:
    """For each row of the table from `steps` on, the `steps` rows before it."""
    rows = np.asarray(table, float)
    if len(rows) <= check_integer("steps", steps, 1):
        raise InputError(f"Windows of {steps} steps need more than {len(rows)} rows.")
    return np.column_stack([rows[k : k - steps] for k in range(steps)])


def lags_as_windows(X: ArrayLike, lags: int) -> Array:
    """Rows of drivers and then lags 1, 2, …, as windows with the drivers beside each lag."""
    rows = np.asarray(X, float)
    if rows.ndim != 2 or rows.shape[1] < check_integer("lags", lags, 1):
        raise InputError(f"Rows must end with {lags} lags, but X is shaped {rows.shape}.")
    return np.hstack([np.c_[rows[:, :-lags], rows[:, -k]] for k in range(1, lags + 1)])


class EachStep(TransformerMixin, BaseEstimator):
    """Fits a transformer on each window's latest step, and applies it to every step.

    If no column varies there is nothing to learn, and every step becomes a single zero.
    """

    def __init__(self, transformer: Any, steps: int = 1) -> None:
        self.transformer = transformer
        self.steps = steps

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        latest = self._by_step(X, reset=True)[:, -1]
        varies = pd.DataFrame(latest).nunique().max() > 1
        self.transformer_ = clone(self.transformer).fit(latest, y) if varies else None
        return self

    def transform(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        steps = self._by_step(X, reset=False)
        if self.transformer_ is None:
            return np.zeros(steps.shape[:2])
        return np.asarray(self.transformer_.transform(np.vstack(steps))).reshape(len(steps), -1)

    def _by_step(self, X: ArrayLike, reset: bool) -> Any:
        rows = validate_data(self, X, reset=reset, dtype=float, ensure_all_finite="allow-nan")
        if rows.shape[1] % check_integer("steps", self.steps, 1):
            raise InputError(f"{rows.shape[1]} columns do not divide into {self.steps} steps.")
        return rows.reshape(len(rows), self.steps, -1)
