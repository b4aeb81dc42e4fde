"""The error measures of the five papers, defined once."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from co2lib.base.checks import InputError, chosen_labels
from co2lib.base.compiling import Array


def _mse(actual: Array, predicted: Array) -> float:
    return np.mean((actual - predicted) ** 2)


# scikit-learn's versions raise, or divide by a tiny number, where a metric is undefined.
METRICS: dict[str, Callable[[Array, Array], float]] = {
    "MSE": _mse,
    "RMSE": lambda y, p: np.sqrt(_mse(y, p)),
    "NRMSE": lambda y, p: np.sqrt(_mse(y, p)) / np.ptp(y),
    "MAE": lambda y, p: np.mean(np.abs(y - p)),
    "MAPE (%)": lambda y, p: 100 * np.mean(np.abs((y - p) / y)),
    "MSLE": lambda y, p: _mse(np.log1p(y), np.log1p(p)),
    "R²": lambda y, p: 1 - _mse(y, p) / np.var(y),
    "r": lambda y, p: np.mean((y - y.mean()) * (p - p.mean())) / (y.std() * p.std()),
}
USUAL_METRICS = "RMSE", "MAE", "MAPE (%)"


def scores(actual: ArrayLike, predicted: ArrayLike, *names: str) -> pd.Series:
    """Compute error metrics: by default RMSE, MAE and MAPE. One that is undefined here is NaN.

    The names are "MSE", "RMSE", "NRMSE", "MAE", "MAPE (%)", "MSLE", "R²" and "r".

    Examples:
        >>> scores([10, 20], [12, 16], "MAE", "MAPE (%)").to_dict()
        {'MAE': 3.0, 'MAPE (%)': 20.0}
    """
    y, p = np.ravel(actual).astype(float), np.ravel(predicted).astype(float)
    if len(y) != len(p) or not len(y):
        raise InputError(f"Cannot score {len(p)} predictions against {len(y)} actual values.")
    return score_table([(y, p)], names or USUAL_METRICS, {}).iloc[0].rename(None)


def mean_change(history: ArrayLike) -> float:
    """The unit of the mean absolute scaled error (MASE). It is NaN for a constant history."""
    return np.abs(np.diff(np.asarray(history))).mean() or np.nan


def score_table(
    pairs: Iterable[tuple[Array, Array]],
    names: Iterable[str],
    own: Mapping[str, Callable[[Array, Array], float]],
) -> pd.DataFrame:
    """A row of metrics for each pair of actual and predicted values."""
    metrics = {name: METRICS[name] for name in chosen_labels("metric", names, METRICS)} | dict(own)
    with np.errstate(all="ignore"):
        values = np.array([[metric(y, p) for metric in metrics.values()] for y, p in pairs], float)
    return pd.DataFrame(np.where(np.isinf(values), np.nan, values), columns=list(metrics))
