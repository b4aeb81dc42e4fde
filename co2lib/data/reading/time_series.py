"""A table as a checked time series."""

import datetime
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from co2lib.base.checks import InputError
from co2lib.data.reading.names import find, one_line, simplified
from co2lib.data.reading.notes import announce, list_briefly, quoted
from co2lib.data.reading.numbers import as_floats, as_text, is_missing, stray_text
from co2lib.data.reading.times import SUBANNUAL, TIME_NAMES, YEAR, steps, time_index

_ENTITY_NAMES = ("country", "country name", "entity")
_SAVED_INDEX = re.compile(r"index|level_0|unnamed: 0|column 1")  # what row numbers get called
_COVERAGE = 0.8  # an input that nobody asked for may not cost more than a fifth of the series


def time_series(
    table: pd.DataFrame,
    target: str,
    inputs: Sequence[str] | None = (),
    time: str | None = None,
    shortest: int = 2,
    gaps: bool = False,
) -> pd.DataFrame:
    """Check a table as a time series: the inputs, then the target, indexed by years or periods.

    What was left out is in `attrs["notes"]`, and comes as `DataNote` warnings.

    Args:
        table: A row per period, in any order.
        target: The column to predict. Names match whatever their case and spacing.
        inputs: Other columns. `None` takes all numeric ones that cover most of the target's span.
        time: The time column, if it is not obvious.
        shortest: The fewest periods to accept.
        gaps: Whether inputs may have empty cells. The target never may.

    Examples:
        >>> time_series(pd.DataFrame({"Year": [2021, 2020], "CO₂": [5, 4]}), "co2").to_dict()
        {'CO₂': {2020: 4.0, 2021: 5.0}}
    """
    notes: list[str] = []
    target = find(target, table.columns)
    table = by_time(table, time, notes)
    if target not in table:
        raise InputError(f"{quoted(target)} is the time column, so it cannot be the target.")
    values = as_floats(table[target], notes)
    if inputs is None:
        inputs = _usable_inputs(table.drop(columns=target), values.notna(), gaps, notes)
    inputs = [inputs] if isinstance(inputs, str) else inputs
    names = list(dict.fromkeys(find(name, table.columns) for name in inputs))
    if target in names:
        raise InputError(f"{quoted(target)} is the target, so it cannot be an input too.")
    series = pd.concat([*(as_floats(table[name], notes) for name in names), values], axis=1)
    series = series.loc[_span(series[[target]] if gaps else series, notes)]
    if len(series) < shortest:
        raise InputError(
            f"The series is too short: {quoted(target)} has {len(series)} usable periods "
            f"({series.index[0]} to {series.index[-1]}), and at least {shortest} are needed."
        )
    series.attrs = {"notes": notes}
    announce(notes)
    return series


def by_time(
    table: pd.DataFrame, time: str | None, notes: list[str], future: bool = False
) -> pd.DataFrame:
    """The table indexed by its times, in order and each once. A plan has `future` times."""
    if table.empty:
        raise InputError("The table has no rows.")
    labelled = any(table.index.names) or table.index.dtype.kind in "MO"
    if labelled or (not time and _index_holds_years(table, future)):
        names = [name or "time" for name in table.index.names]
        table = table.rename_axis(names).reset_index(drop=any(name in table for name in names))
    cells, used = _time_cells(table, time)
    table = table.drop(columns=used)
    if (undated := cells.map(is_missing).to_numpy(bool)).any():
        before = cells.iloc[: undated.argmax()]
        place = f"the row after {quoted(before.iloc[-1])}" if len(before) else "the first row"
        raise InputError(f"{quoted(cells.name)} is empty in {place}.")
    table = table.set_axis(time_index(cells, notes))
    _check_one_series(table)
    return table.sort_index()


def _index_holds_years(table: pd.DataFrame, future: bool) -> bool:
    """Whether an unnamed index is of years. The row numbers of a filtered table can look alike."""
    if "notes" in table.attrs or not all(YEAR.fullmatch(str(label)) for label in table.index):
        return False  # `read_table` leaves notes, and only ever numbers its rows
    if any(
        simplified(name) in TIME_NAMES or _holds_times(column) for name, column in table.items()
    ):
        return False
    return future or table.index.max() <= datetime.date.today().year


def _holds_times(column: pd.Series) -> bool:
    cells = as_text(column.dropna().iloc[:50])
    return len(cells) > 0 and all(YEAR.fullmatch(c) or SUBANNUAL.fullmatch(c) for c in cells)


def _time_cells(table: pd.DataFrame, time: str | None) -> tuple[pd.Series, list[Any]]:
    """The times as text, and the columns that they came from."""
    known = {simplified(name): name for name in table.columns}
    name = find(time, table.columns) if time else _time_column(table, known)
    column = table[name]
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.end_time.dt.date
    cells = as_text(column)
    for part, prefix in (("month", "-"), ("quarter", "Q")):
        if part in known and "year" in known and simplified(name) in ("year", part):
            years, parts = as_text(table[known["year"]]), as_text(table[known[part]])
            if not parts.str.contains(r"\d{4}").any():
                cells = (years + prefix + parts.str.lstrip("Qq")).rename(known[part])
                return cells, [known["year"], known[part]]
    return cells, [name]


def _time_column(table: pd.DataFrame, known: dict[str, Any]) -> Any:
    named = [known[name] for name in TIME_NAMES if name in known]
    if named:
        return next((name for name in named if _holds_times(table[name])), named[0])
    found = [name for name, column in table.items() if _holds_times(column)]
    leads = found[:1] == [table.columns[0]] and not _SAVED_INDEX.fullmatch(simplified(found[0]))
    if len(found) == 1 or leads:
        return found[0]
    choices = list_briefly(map(quoted, found or table.columns), 12)
    raise InputError(
        f"Which column holds the time? Name one of {choices} with the option time, or name the "
        "table's index if that does."
    )


def _check_one_series(table: pd.DataFrame) -> None:
    repeated = table.index.duplicated(keep=False)
    for name, column in table.select_dtypes(exclude="number").items():
        separates = (
            repeated.mean() > 0.5 and column[table.index == table.index[repeated][0]].nunique() > 1
        )
        if (separates or simplified(name) in _ENTITY_NAMES) and column.map(
            simplified
        ).nunique() > 1:
            example = quoted(f"{one_line(name)}={column.dropna().iloc[0]}")
            raise InputError(
                f"The table holds several series: {quoted(name)} has {column.nunique():,} values. "
                f"Keep one with the option where, such as {example}."
            )
    if repeated.any():
        times = table.index[repeated].unique()
        raise InputError(
            f"{quoted(table.index.name)} repeats {list_briefly(times)}. Keep one row for each."
        )


def _usable_inputs(
    table: pd.DataFrame, needed: pd.Series, gaps: bool, notes: list[str]
) -> list[Any]:
    usable, text, sparse = [], [], []
    for name, column in table.items():
        present = column[needed].notna()
        if not pd.api.types.is_numeric_dtype(column) and not stray_text(as_text(column)):
            text.append(quoted(name))
        elif not present.any() or (present.mean() < _COVERAGE and not gaps):
            sparse.append(quoted(name))
        else:
            usable.append(name)
    for names, reason in ((text, "as text"), (sparse, "for their empty cells")):
        if names:
            notes.append(f"Columns left out of the inputs {reason}: {list_briefly(names)}.")
    return usable


def _span(series: pd.DataFrame, notes: list[str]) -> pd.Index:
    """The times from the first complete row to the last, with nothing missing in between."""
    empty = series.isna()
    complete = np.flatnonzero(~empty.any(axis=1))
    if not len(complete):
        raise InputError(f"{quoted(empty.sum().idxmax())} has no values for these rows.")
    start, stop = complete[0], complete[-1] + 1
    for end in (empty.iloc[:start], empty.iloc[stop:]):
        if len(end):
            names = list_briefly(map(quoted, end.columns[end.any()]))
            notes.append(f"Left out {_stretch(end.index[0], end.index[-1])}: no value for {names}.")
    empty = empty.iloc[start:stop]
    times, advice = empty.index, "Fill the gap, or keep later rows with the option where"
    holes = np.flatnonzero(np.diff(steps(times)) > 1)
    if len(holes):
        lacking = list_briefly(_stretch(times[k] + 1, times[k + 1] - 1) for k in holes)
        fault, resumes = f"{quoted(times.name)} has no row for {lacking}", times[holes[-1] + 1]
    elif empty.any(axis=None):
        name = empty.any().idxmax()
        lacks = times[empty[name]]
        fault, resumes = f"{quoted(name)} has no value at {list_briefly(lacks)}", lacks[-1] + 1
    else:
        return times
    raise InputError(f"{fault}. {advice}, such as {quoted(f'{times.name}>={resumes}')}.")


def _stretch(first: Any, last: Any) -> str:
    return str(first) if first == last else f"{first} to {last}"
