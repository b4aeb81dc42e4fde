"""Read a user's CSV or Excel file."""

import functools
import os
from pathlib import Path

import pandas as pd

from co2lib.base.checks import unknown
from co2lib.data.reading.cells import check_shape, read_cells
from co2lib.data.reading.filters import Conditions, Where, conditions, matching
from co2lib.data.reading.layout import find_table, times_across
from co2lib.data.reading.names import distinct, one_line, simplified
from co2lib.data.reading.notes import announce, list_briefly, quoted
from co2lib.data.reading.numbers import evident_mark, typed


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    where: Where = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read a user's CSV or Excel file into a DataFrame of numbers and text.

    A table with years across its columns is turned: it gets a `year` column, and a column for each
    of its rows. What was skipped or assumed is in `attrs["notes"]` and in `DataNote` warnings.

    Args:
        path: The file.
        sheet: The sheet, if a workbook has more than one table.
        where: The rows to keep: `{"country": "India"}`, or `["country=India", "year>=1960"]`.
        decimal: "." or ",", for a column in which every number fits both, as 1.234 does.

    Examples:
        >>> _ = Path("plants.csv").write_text("Plant;CO2\\nNorth;987,5\\nSouth;310,2")
        >>> co2lib.read_table("plants.csv", where="plant=North")["CO2"].tolist()
        [987.5]
    """
    if decimal not in (None, ".", ","):
        raise unknown("decimal mark", decimal, ["'.'", "','"])
    notes: list[str] = []
    wanted = conditions(where)
    grid, delimiter = read_cells(Path(path).expanduser(), sheet, notes)
    everything = find_table(grid, notes)

    @functools.cache
    def usual_mark() -> str | None:
        return decimal or evident_mark(everything) or ("." if delimiter == "," else None)

    times = times_across(everything.columns)
    cells = _turned(everything, times, wanted, notes) if times else matching(everything, wanted)
    columns = {name: typed(column, usual_mark, notes) for name, column in cells.items()}
    table = pd.DataFrame(columns).reset_index(drop=True)
    table.attrs["notes"] = list(dict.fromkeys(notes))
    announce(table.attrs["notes"])
    return table


def _turned(
    cells: pd.DataFrame, times: dict[int, str], wanted: Conditions, notes: list[str]
) -> pd.DataFrame:
    """A table with times across its columns as one with a row per time."""
    time = "year" if all(map(str.isdigit, times.values())) else "period"
    on_time = {key: values for key, values in wanted.items() if simplified(key[0]) == time}
    cells = matching(cells, {key: wanted[key] for key in wanted if key not in on_time})
    check_shape(len(times), len(cells))
    extra = [name for k, name in enumerate(cells.columns) if k > min(times) and k not in times]
    if extra:
        left_out = list_briefly(map(quoted, extra))
        notes.append(f"Left out the columns that do not continue the times: {left_out}.")
    names = [time, *_row_names(cells.iloc[:, : min(times)])]
    names = [time, *distinct(names, ["", *(f"row {row}" for row in cells.index)])[1:]]
    turned = cells.iloc[:, list(times)].T.set_axis(names[1:], axis=1).set_axis(list(times.values()))
    columns = list_briefly(map(quoted, names[1:]))
    notes.append(f"The times run across, so each row became a column: {columns}.")
    return matching(pd.concat([turned.index.to_series(name=time), turned], axis=1), on_time)


def _row_names(labels: pd.DataFrame) -> list[str]:
    """The first label that tells the rows apart, or else all that vary."""
    if not labels.shape[1]:
        return ["value"] * len(labels)
    columns = [column for _, column in labels.items()]
    unique = [column for column in columns if column.is_unique]
    chosen = unique[:1] or [column for column in columns if column.nunique() > 1] or columns[:1]
    return [one_line(" / ".join(parts)) for parts in zip(*chosen)]
