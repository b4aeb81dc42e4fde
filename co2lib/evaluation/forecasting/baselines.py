"""The simple forecasts that any model must beat, and any regressor as a forecaster."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from co2lib.base.compiling import Array

# Given the target's past, the drivers' past and the drivers' future, one forecast per future row.
# Without drivers, both frames have no columns.
Forecaster = Callable[[pd.Series, pd.DataFrame, pd.DataFrame], Array]


def naive(history: pd.Series, past: pd.DataFrame, future: pd.DataFrame) -> Array:
    """The last value."""
    return np.full(len(future), float(history.iloc[-1]))


def drift(history: pd.Series, past: pd.DataFrame, future: pd.DataFrame) -> Array:
    """The last value, plus the average past change for each step."""
    slope = (history.iloc[-1] - history.iloc[0]) / (len(history) - 1)
    return history.iloc[-1] + slope * np.arange(1, len(future) + 1)


def linear(history: pd.Series, past: pd.DataFrame, future: pd.DataFrame) -> Array:
    """Least squares on the drivers, or without any, on time."""
    inputs = np.vstack([past, future]) if past.shape[1] else np.arange(len(past) + len(future))
    design = np.column_stack([np.ones(len(inputs)), inputs])
    return design[len(past) :] @ _least_squares(design[: len(past)], history.to_numpy(float))


def changes(history: pd.Series, past: pd.DataFrame, future: pd.DataFrame) -> Array:
    """The last value, plus one coefficient times the change in each driver."""
    coefficients = _least_squares(np.diff(past, axis=0), np.diff(history))
    return history.iloc[-1] + (future.to_numpy(float) - past.to_numpy(float)[-1]) @ coefficients


BASELINES: dict[str, Forecaster] = {
    "Naive": naive,
    "Drift": drift,
    "Linear": linear,
    "Regression on changes": changes,
}


def lagged(history: pd.Series, lags: int) -> pd.DataFrame:
    """The series one to `lags` rows earlier, as columns. The first `lags` rows are incomplete.

    Examples:
        >>> lagged(pd.Series([1.0, 2, 3], name="co2"), 2).iloc[-1].to_dict()
        {'co2, lag 1': 2.0, 'co2, lag 2': 1.0}
    """
    columns = {f"{history.name}, lag {k}": history.shift(k) for k in range(1, lags + 1)}
    return pd.DataFrame(columns, index=history.index)


@dataclass(frozen=True)
class Recursive:
    """A forecaster from a scikit-learn regressor of the drivers and the target's last values.

    Each call fits a fresh copy on the history alone, then feeds its forecasts back as lags.
    With `changes`, the regressor sees and predicts changes from one period to the next.

    Examples:
        >>> from sklearn.linear_model import LinearRegression
        >>> table = pd.DataFrame({"co2": [1.0, 2, 4, 8, 16, 32]})
        >>> models = {"Doubling": Recursive(LinearRegression(), lags=1)}
        >>> rows = co2lib.evaluation.backtest(table, "co2", models, origins=[3], horizon=2)
        >>> rows["forecast"].round().tolist()
        [16.0, 32.0]
    """

    estimator: Any
    lags: int = 3
    changes: bool = False

    def __call__(self, history: pd.Series, past: pd.DataFrame, future: pd.DataFrame) -> Array:
        from sklearn.base import clone

        if self.changes:
            moves = pd.DataFrame(np.diff(np.vstack([past, future]), axis=0))
            seen, ahead = moves.iloc[: len(past) - 1], moves.iloc[len(past) - 1 :]
            steps = Recursive(self.estimator, self.lags)(history.diff().iloc[1:], seen, ahead)
            return history.iloc[-1] + np.cumsum(steps)
        inputs = np.hstack([past, lagged(history, self.lags)])[self.lags :]
        model = clone(self.estimator).fit(inputs, history.to_numpy(float)[self.lags :])
        return Recursive(model, self.lags).roll(history, future)

    def roll(self, history: pd.Series, future: pd.DataFrame) -> Array:
        """The forecasts of an estimator that is already fitted."""
        values = list(history)
        for drivers in future.to_numpy(float):
            recent = values[: -self.lags - 1 : -1]
            values.append(self.estimator.predict(np.array([[*drivers, *recent]])).item())
        return np.array(values[len(history) :])


def _least_squares(design: Array, values: Array) -> Array:
    sizes = np.abs(design).max(axis=0, initial=0)  # drivers' units can differ by many powers of ten
    sizes = np.where(sizes > 0, sizes, 1)
    return np.linalg.lstsq(design / sizes, values)[0] / sizes
