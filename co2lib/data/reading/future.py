"""Check a table of the drivers' future values, and join it to the series."""

import pandas as pd

from co2lib.base.checks import InputError
from co2lib.data.reading.names import find, simplified
from co2lib.data.reading.notes import list_briefly, quoted
from co2lib.data.reading.numbers import as_floats, as_text, stray_text
from co2lib.data.reading.time_series import by_time, time_series


def with_future(
    table: pd.DataFrame,
    target: str,
    time: str | None,
    future: pd.DataFrame | None,
    horizon: int,
    shortest: int,
    notes: list[str],
) -> tuple[pd.Series, pd.DataFrame]:
    """The target's history, and the drivers over both that history and the horizon."""
    if not isinstance(table, pd.DataFrame) or not isinstance(future, pd.DataFrame | None):
        raise InputError("The table and the future must be DataFrames, as read_table returns.")
    plan = pd.DataFrame() if future is None else _plan(future, target, time, notes)
    names = [find(name, table.columns, "driver") for name in plan.columns]
    series = time_series(table, target, names, time, shortest)
    notes.extend(series.attrs.pop("notes"))
    times = _following(series.index, horizon)
    ahead = pd.DataFrame(index=times) if future is None else _over(plan, times, notes)
    return series.iloc[:, -1], pd.concat([series.iloc[:, :-1], ahead.set_axis(names, axis=1)])


def _plan(future: pd.DataFrame, target: str, time: str | None, notes: list[str]) -> pd.DataFrame:
    """The drivers in the table of the future, by time."""
    try:
        rows, drivers = by_time(future, time, notes, future=True), {}
        for name, column in rows.items():
            numeric = pd.api.types.is_numeric_dtype(column)
            if simplified(name) == simplified(target):
                notes.append(f"Ignored the future's {quoted(name)}: it is what we forecast.")
            elif (
                numeric or stray_text(as_text(column)) or as_text(column).str.contains(r"\d").all()
            ):
                drivers[name] = as_floats(column, notes)
            else:
                notes.append(f"Ignored the future's {quoted(name)}, which is text.")
    except InputError as error:
        raise InputError(f"In the future: {error}") from error
    if not drivers:
        raise InputError("The future has no drivers. Give it a column of numbers for each.")
    return pd.DataFrame(drivers)


def _over(plan: pd.DataFrame, times: pd.Index, notes: list[str]) -> pd.DataFrame:
    """The plan's rows for those times."""
    if len(plan) == 1 and isinstance(plan.index, pd.PeriodIndex):  # one date shows no spacing
        periods = isinstance(times, pd.PeriodIndex)
        plan = plan.set_axis(plan.index.asfreq(times.freq) if periods else plan.index.year)
    if lacking := [
        time for time in times if plan.index.dtype != times.dtype or time not in plan.index
    ]:
        raise InputError(
            f"The future has no row for {list_briefly(lacking)}. With a horizon of {len(times)}, "
            f"it must run from {times[0]} to {times[-1]}."
        )
    if len(plan) > len(times):
        notes.append(f"Used the future's rows for {times[0]} to {times[-1]} only.")
    plan = plan.loc[times]
    for name, column in plan.items():
        if column.hasnans:
            raise InputError(
                f"The future's {quoted(name)} has no value at {column.isna().idxmax()}."
            )
    return plan


def following_inputs(series: pd.DataFrame, future: pd.DataFrame, time: str | None) -> pd.DataFrame:
    """The inputs of a checked series, whose target is last, in the periods that follow it."""
    notes: list[str] = []
    *inputs, target = series.columns
    plan = _plan(future, target, time, notes)
    try:
        plan = plan[[find(name, plan.columns, "input") for name in inputs]].set_axis(inputs, axis=1)
    except InputError as error:
        raise InputError(f"The future needs every input. {error}") from error
    comparable = plan.index.dtype == series.index.dtype
    horizon = max(1, (plan.index > series.index[-1]).sum()) if comparable else len(plan)
    ahead = _over(plan, _following(series.index, horizon), notes).rename_axis(series.index.name)
    ahead.attrs = {"notes": notes}
    return ahead


def _following(times: pd.Index, horizon: int) -> pd.Index:
    return pd.Index([times[-1] + k for k in range(1, horizon + 1)], name=times.name)
