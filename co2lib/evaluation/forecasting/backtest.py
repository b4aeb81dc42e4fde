"""Backtesting: forecasts from past origins, beside what happened."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from co2lib.base.checks import InputError, check_integer, unknown
from co2lib.evaluation.experiment import experiment
from co2lib.evaluation.forecasting.baselines import BASELINES, Forecaster
from co2lib.evaluation.metrics import mean_change


def backtest(
    table: pd.DataFrame,
    target: str,
    forecasters: Mapping[Any, Forecaster] | None = None,
    *,
    origins: Iterable[Any],
    horizon: int = 1,
    drivers: Iterable[str] = (),
    n_jobs: int = 1,
    progress: bool = True,
) -> pd.DataFrame:
    """Forecast from each origin, with only the target's values up to that origin.

    Args:
        table: Indexed by time, in order.
        target: The column to forecast.
        forecasters: By label; `BASELINES` by default.
        origins: For each forecast, the last time that it may see.
        horizon: Steps ahead, as far as the table goes.
        drivers: Columns whose future values the forecasters are given.

    Returns:
        A row per model, origin and step, with the time, actual, forecast, and `scaled_error`, the
        absolute error over the history's mean absolute change. Its mean is the MASE.

    Examples:
        >>> table = pd.DataFrame({"co2": [1.0, 2, 4, 8]}, index=[2000, 2001, 2002, 2003])
        >>> backtest(table, "co2", origins=[2002]).set_index("model")["forecast"]["Drift"].item()
        5.5
    """
    drivers, origins, horizon = list(drivers), list(origins), check_integer("horizon", horizon, 1)
    for column in (target, *drivers):
        if column not in table:
            raise unknown("column", column, table.columns)
        if table[column].isna().any():
            raise InputError(f"{column!r} has no value at {table[column].isna().idxmax()}.")
    if not (table.index.is_monotonic_increasing and table.index.is_unique):
        raise InputError("The table's index must be its times, in order and each once.")
    ends = table.index.get_indexer(pd.Index(origins)) + 1
    for origin, end in zip(origins, ends):
        if not 2 <= end < len(table):
            raise InputError(f"The origin {origin} needs a row of the table on either side.")
    forecasters = forecasters or BASELINES
    return from_origins(forecasters, table, target, drivers, ends, horizon, n_jobs, progress)


def from_origins(
    forecasters: Mapping[Any, Forecaster],
    table: pd.DataFrame,
    target: Any,
    drivers: list[Any],
    ends: Iterable[int],
    horizon: int,
    n_jobs: int,
    progress: bool,
) -> pd.DataFrame:
    """The rows of a backtest, whose forecasts saw the first `end` rows, for each of the `ends`."""
    rows = np.arange(len(table))
    splits = {int(end): (rows[:end], rows[end : end + horizon]) for end in ends}
    options: dict[str, Any] = {"inputs": drivers, "n_jobs": n_jobs, "progress": progress}
    runs = experiment(
        forecasters, table, target, splits=splits, seeds=[None], **options
    ).predictions
    seen = runs["split"].to_numpy()
    columns = {
        "model": runs["model"],
        "origin": table.index[seen - 1],
        "step": table.index.get_indexer(pd.Index(runs["row"])) - seen + 1,
        "time": runs["row"],
        "actual": runs["actual"],
        "forecast": runs["predicted"],
    }
    return with_scaled_errors(pd.DataFrame(columns), table[target])


def with_scaled_errors(runs: pd.DataFrame, series: pd.Series) -> pd.DataFrame:
    """Add each absolute error over the series' mean absolute change up to the origin."""
    units = {origin: mean_change(series.loc[:origin]) for origin in runs["origin"].unique()}
    misses = (runs["actual"] - runs["forecast"]).abs()
    return runs.assign(scaled_error=misses / runs["origin"].map(units))
