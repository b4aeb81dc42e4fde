"""A forecast that is chosen, and given its intervals, by a backtest."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy.linalg  # noqa: F401 (its BLAS must be loaded before its threads can be limited)
from threadpoolctl import threadpool_limits

from co2lib.base.checks import InputError, check_integer, check_number, unknown
from co2lib.base.compiling import Array
from co2lib.data.reading.future import with_future
from co2lib.data.reading.notes import announce, list_briefly
from co2lib.evaluation.forecasting.backtest import from_origins, with_scaled_errors
from co2lib.evaluation.forecasting.baselines import Forecaster, Recursive, naive
from co2lib.evaluation.forecasting.combining import combine, half_widths
from co2lib.evaluation.forecasting.forecasters import SIMPLE, WITH_DRIVERS, paper_forecasters
from co2lib.evaluation.forecasting.result import COMBINATION, Forecast
from co2lib.evaluation.forecasting.seasons import Deseasonalised, is_seasonal, season_length

MAX_HORIZON = 500
MAX_HISTORY = 1000
_FEWEST_ORIGINS = 4
_SURPRISE = 3  # times the largest earlier change
_FIRST_ORIGIN = {"simple": 6, "own": 8, "all": 15}  # the rows that each kind needs for a fit


def forecast(
    table: pd.DataFrame,
    target: str,
    *,
    time: str | None = None,
    horizon: int = 5,
    future: pd.DataFrame | None = None,
    level: float = 0.8,
    candidates: str | Mapping[str, Any] = "simple",
    seed: int = 0,
    origins: int = 24,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Forecast:
    """Backtest some candidates from rolling origins, and forecast with a weighted mean of them.

    Args:
        table: A row per year, quarter, month, week or day, as from `read_table`.
        target: The column to forecast.
        time: The time column, if it is not obvious.
        horizon: Periods ahead, at most as many as the series has.
        future: The time column and the drivers' values over the horizon. It names the drivers.
        level: The share of outcomes that the intervals should hold.
        candidates: "simple", or "all" to add the five papers' methods, or your own to add by label:
            scikit-learn regressors (given the drivers and three lags) or forecasters.
        seed: Seeds the papers' methods. The simple ones draw nothing.
        origins: The most origins to backtest from.
        n_jobs: Workers. By default all cores for "all", and otherwise one.
        progress: Whether to show a bar.

    Examples:
        >>> co2lib.forecast(co2lib.load("cement"), "india_mt", horizon=2).table["time"].tolist()
        [2025, 2026]
    """
    horizon, level = (
        check_integer("horizon", horizon, 1, MAX_HORIZON),
        check_number("level", level, 0.01, 0.99),
    )
    origins, seed = (
        check_integer("origins", origins, _FEWEST_ORIGINS, 1000),
        check_integer("seed", seed),
    )
    kind = "own" if isinstance(candidates, Mapping) else candidates
    if not isinstance(candidates, Mapping) and kind not in ("simple", "all"):
        raise unknown("candidates", candidates, ["simple", "all"])
    first = _FIRST_ORIGIN[str(kind)]
    notes: list[str] = []
    shortest = first + _FEWEST_ORIGINS
    history, drivers = with_future(table, target, time, future, horizon, shortest, notes)
    if horizon > len(history):
        raise InputError(
            f"A horizon of {horizon} is longer than the series' {len(history)} periods."
        )
    if len(history) > MAX_HISTORY:
        history, drivers = history.iloc[-MAX_HISTORY:], drivers.iloc[-MAX_HISTORY - horizon :]
        notes.append(f"Used the last {MAX_HISTORY:,} periods, from {history.index[0]}.")
    if abs(history.diff().iloc[-1]) > _SURPRISE * history.diff().abs().iloc[:-1].max() > 0:
        notes.append(
            f"The last value, {history.iloc[-1]:g} at {history.index[-1]}, is a far larger jump "
            "than any before. If it is a placeholder or a part of a period, leave it out."
        )
    if is_seasonal(history):
        notes.append("The series is seasonal. Methods without drivers forecast around its pattern.")
        first = max(first, min(2 * season_length(history.index), len(history) - _FEWEST_ORIGINS))

    forecasters = _forecasters(candidates, bool(drivers.shape[1]), seed)
    ends = _ends(len(history), first, horizon, origins)
    n_jobs = n_jobs or (-1 if kind == "all" else 1)
    runs = _backtested(forecasters, history, drivers, ends, n_jobs, progress)
    result = _combined(history, drivers.index[-horizon:], ends, runs, level, notes)
    announce(result.notes)
    result.notes[:0] = table.attrs.get("notes", [])
    return result


def _forecasters(
    candidates: str | Mapping[str, Any], has_drivers: bool, seed: int
) -> dict[str, Forecaster]:
    added: dict[str, Forecaster] = {}
    if isinstance(candidates, Mapping):
        for label, each in candidates.items():
            if label in (*SIMPLE, *WITH_DRIVERS, COMBINATION):
                raise InputError(f"The label {label!r} is taken by a built-in candidate.")
            if not (hasattr(each, "fit") or callable(each)):
                raise InputError(f"The candidate {label!r} is not a regressor or a forecaster.")
            added[label] = Recursive(each) if hasattr(each, "fit") else each
    elif candidates == "all":
        added = {label: _Guarded(each) for label, each in paper_forecasters(seed).items()}
    alone = {label: _Guarded(each) for label, each in SIMPLE.items()} | (
        {} if has_drivers else added
    )
    driven = WITH_DRIVERS | added if has_drivers else {}
    return {label: Deseasonalised(each) for label, each in alone.items()} | driven


@dataclass(frozen=True)
class _Guarded:
    """A built-in method that a degenerate history defeats drops out, and the others carry on."""

    forecaster: Forecaster

    def __call__(self, history: pd.Series, past: pd.DataFrame, future: pd.DataFrame) -> Array:
        if history.nunique() == 1:
            return naive(history, past, future)
        try:
            with np.errstate(all="ignore"):
                return self.forecaster(history, past, future)
        except (ValueError, np.linalg.LinAlgError):
            return np.full(len(future), np.nan)


def _ends(length: int, first: int, horizon: int, origins: int) -> Array:
    """The rows seen from each origin. A long horizon spreads them out, to overlap less."""
    stride = max(1, min(math.ceil(horizon / 6), (length - first) // origins))
    return np.arange(length, first - 1, -stride)[: origins + 1][::-1]


def _backtested(
    forecasters: dict[str, Forecaster],
    history: pd.Series,
    drivers: pd.DataFrame,
    ends: Array,
    n_jobs: int,
    progress: bool,
) -> dict[str, pd.DataFrame]:
    """Each candidate's forecasts from every origin, the present too. Unknown actuals are NaN."""
    table, horizon = drivers.join(history), len(drivers) - len(history)
    # Last first: joblib restarts a worker that grows, as one does by importing torch midway.
    backwards = dict(reversed(forecasters.items()))
    with threadpool_limits(1, "blas"):  # threads slow such small fits
        runs = from_origins(
            backwards, table, history.name, list(drivers), ends, horizon, n_jobs, progress
        )
    return {label: runs[runs["model"] == label] for label in forecasters}


def _combined(
    history: pd.Series,
    times: pd.Index,
    ends: Array,
    tried: dict[str, pd.DataFrame],
    level: float,
    notes: list[str],
) -> Forecast:
    """Combine the forecasts, and build prediction intervals."""
    paths = {
        label: rows["forecast"].to_numpy().reshape(len(ends), -1) for label, rows in tried.items()
    }
    if failed := [label for label, path in paths.items() if not np.isfinite(path).all()]:
        notes.append(
            f"Left out for giving no finite forecast from some origin: {list_briefly(failed)}."
        )
    paths = {label: path for label, path in paths.items() if label not in failed}
    combination = combine(history.to_numpy(), ends, np.array([*paths.values()]), list(paths))
    middle = combination.forecasts[-1]
    reach = combination.unit * half_widths(combination.errors, level)
    table = pd.DataFrame({"forecast": middle, "lower": middle - reach, "upper": middle + reach})
    if history.min() >= 0 > table["lower"].min():
        table = table.clip(lower=0)
        notes.append("The series has never been negative, so the forecast is cut off at zero.")
    table.insert(0, "time", times)

    combined = tried["Naive"].assign(model=COMBINATION, forecast=combination.forecasts.ravel())
    parts = [*(tried[label] for label in paths), with_scaled_errors(combined, history)]
    runs = pd.concat(parts).dropna(subset="actual", ignore_index=True)
    errors = runs.assign(MASE=runs["scaled_error"], MAE=(runs["actual"] - runs["forecast"]).abs())
    ranking = errors.groupby("model", sort=False)[["MASE", "MAE"]].mean().rename_axis("candidate")
    ranking["weight"] = pd.Series(combination.weights, list(paths))
    ranking = ranking.sort_values(["MASE", "MAE"], kind="stable")
    own = pd.DataFrame({label: path[-1] for label, path in paths.items()}, times)
    return Forecast(table, ranking, own, runs, history, level, notes)
