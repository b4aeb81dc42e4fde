"""Forecasting a seasonal series with methods that know no seasons."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from co2lib.base.compiling import Array
from co2lib.evaluation.forecasting.baselines import Forecaster

_LENGTHS = {"Q": 4, "M": 12, "W": 52, "D": 7}
_CYCLES = 8  # the pattern comes from this many of the latest cycles
_ALPHA = 0.01


def season_length(times: pd.Index) -> int:
    """Periods in a cycle: a year, or for days a week."""
    return _LENGTHS.get(times.freqstr[0], 1) if isinstance(times, pd.PeriodIndex) else 1


def is_seasonal(history: pd.Series) -> bool:
    """Whether the change from one period to the next depends on the season, by an F test."""
    length = season_length(history.index)
    if length == 1 or len(history) < 2 * length:
        return False
    recent = history.to_numpy(float)[-_CYCLES * length :]
    return any(test.pvalue < _ALPHA for test in _tests(recent, length).values())


def _tests(values: Array, length: int) -> dict[str, Any]:
    """The F test of a pattern that adds to the level and, if it can, of one that multiplies it."""
    from scipy.stats import f_oneway

    steps = {"additive": np.diff(values)}
    if (values > 0).all():
        steps["multiplicative"] = np.diff(np.log(values))
    with warnings.catch_warnings(action="ignore"):  # about a pattern that repeats exactly
        return {
            kind: f_oneway(*(each[k::length] for k in range(length)))
            for kind, each in steps.items()
        }


@dataclass(frozen=True)
class Deseasonalised:
    """Takes any seasonal pattern out of the history, forecasts the rest, and puts it back."""

    forecaster: Forecaster

    def __call__(self, history: pd.Series, past: pd.DataFrame, future: pd.DataFrame) -> Array:
        if not is_seasonal(history):
            return self.forecaster(history, past, future)
        from statsmodels.tsa.seasonal import seasonal_decompose

        length = season_length(history.index)
        recent = history.to_numpy(float)[-_CYCLES * length :]
        tests = _tests(recent, length)
        kind = max(tests, key=lambda kind: tests[kind].statistic)
        cycle = seasonal_decompose(recent, kind, period=length).seasonal[-length:]
        before, after = (
            cycle[k % length] for k in (np.arange(-len(past), 0), np.arange(len(future)))
        )
        if kind == "multiplicative":
            return after * self.forecaster(history / before, past, future)
        return after + self.forecaster(history - before, past, future)
