"""How many times one method's error is another's, with an interval."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from co2lib.base.checks import InputError, unknown
from co2lib.base.compiling import Array

LEVEL = 0.95  # a method whose error is above this share of its rival's is no better
_TINY = 1e-300  # stands for an error of zero, which has no logarithm
_RESAMPLES = 2000

AVERAGES: dict[str, Callable[..., Any]] = {
    "median": np.median,
    "mean": np.mean,
    "geometric mean": stats.gmean,
}


def error_ratios(errors: pd.DataFrame, who: Any, average: str = "median") -> pd.DataFrame:
    """One column's average error over each other column's, with its 95% interval.

    The interval is Student's, around the ratio's logarithm, with a standard error from resampling
    whole rows. A row in which either error is missing is left out of that ratio.

    Args:
        errors: A column per method, and a row per independent unit, such as a rerun or a country.
        who: The column on top of each ratio.
        average: "median", "mean" or "geometric mean".

    Returns:
        A row per rival: the two averages `ours` and `theirs`, their `ratio`, its interval from
        `low` to `high`, the number of `units`, and a one-sided `p` that is small where the ratio
        is clearly above 0.95.

    Examples:
        >>> errors = pd.DataFrame({"a": [1.0, 2, 3, 4, 5], "b": [2.0, 4, 6, 8, 10]})
        >>> error_ratios(errors, "a").loc["b", ["ratio", "low", "high"]].round(2).tolist()
        [0.5, 0.5, 0.5]
    """
    if who not in errors:
        raise unknown("method", who, errors.columns)
    if average not in AVERAGES:
        raise unknown("average", average, AVERAGES)
    if errors.shape[1] < 2:
        raise InputError("A ratio needs at least two methods.")
    if (errors < 0).any(axis=None):
        raise InputError("Errors cannot be negative. For a score such as R², pass 1 − R².")
    rows = {
        rival: _ratio(errors[[who, rival]].dropna().to_numpy(float).T, AVERAGES[average])
        for rival in errors.columns.drop(who)
    }
    columns = ["ours", "theirs", "ratio", "low", "high", "units", "p"]
    return pd.DataFrame(rows.values(), pd.Index(rows, name="rival"), columns, dtype=float)


def _ratio(pair: Array, average: Callable[..., Any]) -> list[float]:
    def log_ratio(ours: Array, theirs: Array, axis: int = -1) -> Any:
        return np.log(average(ours, axis=axis)) - np.log(average(theirs, axis=axis))

    if not (units := pair.shape[1]):
        return [*[np.nan] * 5, 0, 1]
    pair, averages = pair.clip(_TINY), average(pair, axis=-1)
    centre, margin, p = log_ratio(*pair), np.inf, 1.0
    if units > 1:
        how = {"n_resamples": _RESAMPLES, "batch": 1 + 10**6 // units, "method": "percentile"}
        resampled = stats.bootstrap(pair, log_ratio, paired=True, rng=0, **how)
        # Resampling understates the spread of few units, as dividing by n does a variance.
        error = max(resampled.standard_error, 1e-12) * np.sqrt(units / (units - 1))
        margin = stats.t.ppf(0.975, units - 1) * error
        p = stats.t.sf((centre - np.log(LEVEL)) / error, units - 1)
    with np.errstate(over="ignore"):
        return [*averages, *np.exp([centre, centre - margin, centre + margin]), units, p]
