"""Finding the table among a file's titles, units, totals and footnotes."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import pandas as pd

from co2lib.base.checks import InputError
from co2lib.data.reading.names import distinct, one_line, simplified
from co2lib.data.reading.notes import list_briefly, quoted
from co2lib.data.reading.numbers import is_missing, is_number
from co2lib.data.reading.times import SUBANNUAL, TIME_NAMES, YEAR

Row = Sequence[str | None]
_MARGIN = 200  # rows at either end in which a header or a footnote is looked for
_FOOTNOTE = re.compile(r"(sources?|notes?|last updated)\b.*:|[*©†]|# ", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?totals?:?|sum|average|mean", re.IGNORECASE)


def is_value(cell: str | None) -> bool:
    """Whether a cell is a number or a time."""
    return bool(cell and (is_number(cell) or SUBANNUAL.fullmatch(cell)))


def find_table(grid: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The rows of data, still as text, under their column names."""
    top = _header_position(grid.iloc[:_MARGIN].to_numpy().tolist())
    header, body = grid.iloc[top].tolist(), grid.iloc[top + 1 :]
    _report(grid.iloc[:top], "above the header", notes)
    across = bool(times_across(header))
    if not across and _starts_with_units(body):
        _report(body.iloc[:1], "as units", notes)
        body = body.iloc[1:]
    end = _end_of_data(body, keep_totals=across)
    _report(body.iloc[end:], "below the data", notes)
    body = body.iloc[:end]
    if body.empty:
        raise InputError(f"There are no rows of data under the header in row {grid.index[top]}.")
    _check_lengths(header, body)
    used = [k for k, name in enumerate(header) if name or (name == "" and body[k].any())]
    names = [one_line(header[k]) for k in used]
    names = names if across else distinct(names, (f"column {k + 1}" for k in used))
    return _with_labels_repeated(body[used].fillna("").set_axis(names, axis=1), notes)


def times_across(header: Iterable[str | None]) -> dict[int, str]:
    """The times in a header that runs through them, by position."""
    cells = [cell or "" for cell in header]
    years = {k: found[1] for k, cell in enumerate(cells) if (found := YEAR.fullmatch(cell))}
    others = {k: cell for k, cell in enumerate(cells) if SUBANNUAL.fullmatch(cell)}
    times = max(years, others, key=len)
    if len(set(times.values())) < 3 or any(simplified(cell) in TIME_NAMES for cell in cells[1:]):
        return {}
    # Growth rates and shares often follow the last year, under years that came before.
    last = max({time: k for k, time in reversed(times.items())}.values())
    return {k: time for k, time in times.items() if k <= last}


def _is_label(cell: str | None) -> bool:
    return bool(cell and not is_value(cell) and not is_missing(cell))


def _header_position(rows: list[Row]) -> int:
    """The first row that names the most columns of the data."""
    numeric = [k for k, row in enumerate(rows) if any(map(is_value, row))]
    if not numeric:
        return 0
    filled = {j for k in numeric for j, cell in enumerate(rows[k]) if cell}
    [(width, _)] = Counter(rows[k].count(None) for k in numeric).most_common(1)

    def names(row: Row) -> set[str | None]:
        labels = {row[j] for j in filled if _is_label(row[j])}
        return labels | set(times_across(row).values())

    def names_time(row: Row) -> bool:
        return any(simplified(cell) in TIME_NAMES for cell in row)

    def merit(k: int) -> tuple[float, bool]:
        bonus = 1.5 * (names_time(rows[k]) and k not in numeric)
        return len(names(rows[k])) + bonus, rows[k].count(None) == width

    best = max(range(max(numeric[-1], 1)), key=merit)
    row = rows[best]
    if not (names_time(row) or times_across(row)) and sum(map(is_value, row)) >= len(names(row)):
        raise InputError("The table has no header. Put a row of column names above the data.")
    return best


def _starts_with_units(body: pd.DataFrame) -> bool:
    if len(body) < 2 or any(map(is_value, first := body.iloc[0].tolist())):
        return False
    above_values = [cell for cell, below in zip(first, body.iloc[1]) if is_value(below)]
    return bool(above_values) and (not first[0] or any(map(_is_label, above_values)))


def _end_of_data(body: pd.DataFrame, keep_totals: bool) -> int:
    tail = body.iloc[-_MARGIN:].to_numpy().tolist()
    numeric = [row for row in tail if any(map(is_value, row))]
    end = len(body)
    for row in reversed(tail if numeric else []):
        first, *rest = (cell for cell in row if cell)
        prose = not any(map(is_value, row)) and (
            not rest or is_value(numeric[0][0]) or row.count(None) != numeric[0].count(None)
        )
        total = _TOTAL.fullmatch(first) and (body[row.index(first)] == first).sum() == 1
        if not (prose or _FOOTNOTE.match(first) or (total and not keep_totals)):
            break
        end -= 1
    return end


def _with_labels_repeated(cells: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Fill in a panel that names each group on its first row only, as a pivot table does."""
    outline, starts = 0, pd.Series(False, cells.index)
    for _, column in cells.items():
        filled = column.ne("")
        repeats = filled & column.eq(column.shift())
        if filled.all() or not filled.iloc[0] or repeats.any() or (starts & ~filled).any():
            break
        outline, starts = outline + 1, filled
    if not 0 < outline < cells.shape[1] or starts.mean() > 0.5:
        return cells
    # The next column must tell a group's rows apart, and come round again in other groups.
    key = cells.iloc[:, outline]
    within = pd.concat([starts.cumsum(), key], axis=1).duplicated().any()
    if key.eq("").any() or within or key.is_unique:
        return cells
    cells = cells.copy()
    for k in range(outline):
        column = cells.iloc[:, k]
        cells.iloc[:, k] = column[column.ne("")].reindex(cells.index, method="ffill")
    names = list_briefly(map(quoted, cells.columns[:outline]))
    notes.append(f"Repeated each label in {names} down the empty cells below it.")
    return cells


def _check_lengths(header: Row, body: pd.DataFrame) -> None:
    """A line with too few or too many cells may have its values under the wrong names."""
    last_name = max(k for k, name in enumerate(header) if name)
    width = len(header) - header.count(None)
    faulty = body[last_name].isna() | body.iloc[:, width:].fillna("").ne("").any(axis=1)
    if faulty.any():
        row = faulty.idxmax()
        raise InputError(
            f"Row {row} has {body.loc[row].count()} cells, but the header has {width}. "
            "Is a separator missing, or is there one inside a value without quotation marks?"
        )


def _report(rows: pd.DataFrame, why: str, notes: list[str]) -> None:
    if len(rows):
        starts = [quoted(next(filter(None, row))) for row in rows.to_numpy()]
        first, last = rows.index[[0, -1]]
        place = f"row {first}" if first == last else f"rows {first} to {last}"
        notes.append(f"Skipped {place} {why}: {list_briefly(starts, 2)}.")
