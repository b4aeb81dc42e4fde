"""Scaling that is part of a model, and so is fitted on its training rows alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from co2lib.base.compiling import Array


@dataclass(frozen=True)
class Scale:
    """A shift and a unit for each column. `Scale()` changes nothing.

    scikit-learn's scalers check their input at more cost than a small model's whole fit.
    """

    origin: Any = 0.0
    unit: Any = 1.0

    @classmethod
    def standard(cls, values: Array) -> "Scale":
        """To a mean of 0 and a standard deviation of 1. A constant column becomes 0."""
        varies = np.ptp(values, axis=0) > 0
        return cls(values.mean(axis=0), np.where(varies, values.std(axis=0), 1.0))

    @classmethod
    def min_max(cls, values: Array) -> "Scale":
        """To a minimum of 0 and a maximum of 1. A constant column becomes 0."""
        span = np.ptp(values, axis=0)
        return cls(values.min(axis=0), np.where(span > 0, span, 1.0))

    def apply(self, values: Any) -> Any:
        return (values - self.origin) / self.unit

    def undo(self, values: Any) -> Any:
        return self.origin + self.unit * values


def on_unit_scale(estimator: Any) -> TransformedTargetRegressor:
    """The estimator, with its inputs and its target scaled to [0, 1]."""
    scaled = make_pipeline(MinMaxScaler(), estimator)
    return TransformedTargetRegressor(scaled, transformer=MinMaxScaler())


def min_max_scaled(table: Any) -> Any:
    """A table or column scaled to [0, 1] over all of its rows, as the papers do before they split.

    That lets the test rows set the scale. `Results.unscaled` undoes it.

    Examples:
        >>> min_max_scaled(pd.Series([10, 20, 50])).tolist()
        [0.0, 0.25, 1.0]
    """
    return Scale.min_max(np.asarray(table, float)).apply(table)
