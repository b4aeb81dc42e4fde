"""A file as a grid of text cells, whose index is the row numbers that a spreadsheet would show."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from co2lib.base.checks import InputError
from co2lib.data.reading.layout import is_value
from co2lib.data.reading.names import find, one_line
from co2lib.data.reading.notes import list_briefly, quoted
from co2lib.data.reading.numbers import cell_text, is_number

MAX_BYTES = 500_000_000  # of a text file, or of a workbook once unpacked
MAX_CELLS = 50_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 20_000
_SAMPLE_ROWS = 200
# Tried in order, after any byte-order mark. Statistical detectors mistake the UTF-8 of "CO₂".
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]


def read_cells(path: Path, sheet: str | None, notes: list[str]) -> tuple[pd.DataFrame, str]:
    """The cells, which are None past the end of a line, and a text file's delimiter."""
    if not path.is_file():
        raise InputError(f"There is no file {quoted(path)}.")
    _check_size(path.stat().st_size, MAX_BYTES, "bytes")
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {quoted(path.name)}: {error.strerror}.") from error
    if content.startswith(b"PK\x03\x04"):
        return _workbook_cells(content, sheet, notes), ""
    if sheet:
        raise InputError(f"{quoted(path.name)} is not an xlsx workbook, so it has no sheets.")
    decoded = UnicodeDammit(content, user_encodings=_ENCODINGS)
    text = decoded.unicode_markup or ""
    if "\0" in text or re.search(r"[\x01-\x08]", text[:100_000]):
        raise InputError(f"{quoted(path.name)} holds binary data. Save it as CSV UTF-8 or as xlsx.")
    if decoded.original_encoding in _ENCODINGS[1:]:
        notes.append("Read the text as Western European. If it looks wrong, save it as CSV UTF-8.")
    delimiter = _delimiter(text, "\t;,| " if path.suffix.lower() == ".txt" else "\t;,|")
    return _text_cells(text, delimiter), delimiter


def check_shape(rows: int, columns: int) -> None:
    _check_size(columns, MAX_COLUMNS, "columns")
    _check_size(rows * columns, MAX_CELLS, "cells")


def _check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(f"The table is past the limit of {limit:,} {unit}. Give a part of it.")


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _delimiter(text: str, choices: str) -> str:
    """The one that leaves most of the text as numbers and dates, or else makes most cells."""

    def merit(delimiter: str) -> tuple[int, int]:
        rows = islice(_rows(text[:100_000], delimiter), _SAMPLE_ROWS)
        cells = [cell.strip() for row in rows if len(row) > 1 for cell in row]
        return sum(len(cell) for cell in cells if is_value(cell)), len(cells) * (delimiter != " ")

    return max(choices, key=merit)


def _text_cells(text: str, delimiter: str) -> pd.DataFrame:
    _check_size(max(text.count("\n"), text.count("\r")), MAX_ROWS, "rows")
    _check_size(text.count(delimiter), MAX_CELLS, "cells")
    rows: list[tuple[str, ...]] = []
    seen: dict[str, str] = {}  # equal cells share one string, which saves most of the memory
    try:
        # The closing quotation mark shows whether one was left open: it then ends a cell.
        for row in _rows(text + '\n""', delimiter):
            cells = list(map(str.strip, row))
            rows.append(tuple(map(seen.setdefault, cells, cells)))
    except csv.Error as error:
        raise InputError(
            f"Row {len(rows) + 1} has an unclosed quotation mark, or a cell that is too long."
        ) from error
    if rows.pop() != ("",):
        raise InputError(f"Row {len(rows) + 1} has an unclosed quotation mark.")
    return _grid(rows)


def _workbook_cells(content: bytes, sheet: str | None, notes: list[str]) -> pd.DataFrame:
    from openpyxl.reader.excel import ExcelReader

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_size(sum(part.file_size for part in archive.infolist()), MAX_BYTES, "bytes")
        with warnings.catch_warnings(action="ignore"):  # about styles and other things unused
            reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
            reader.read()
            with closing(book := reader.wb):
                sheets = {each.title: each for each in book.worksheets}
                name = find(sheet, sheets, "sheet") if sheet else _only_table(sheets, notes)
                parts = {each.name: link.target for each, link in reader.parser.find_sheets()}
                grid = _grid(list(_sheet_rows(sheets[name]))).fillna("")
                return _unmerged(grid, reader.archive.read(parts[name]))
    except InputError:
        raise
    except Exception as error:  # a damaged archive can fail in the zip, XML or workbook layer
        raise InputError(f"The file is not a readable xlsx workbook: {one_line(error)}.") from error


def _sheet_rows(sheet: Any) -> Iterator[tuple[str, ...]]:
    sheet.reset_dimensions()  # some programs record the wrong ones
    count = 0
    for row in sheet.iter_rows(values_only=True):
        _check_size(count := count + len(row) + 1, MAX_CELLS, "cells")
        yield tuple(map(cell_text, row))


def _unmerged(grid: pd.DataFrame, xml: bytes) -> pd.DataFrame:
    """A cell that is merged over several rows, such as a panel's country, belongs to each of them.

    openpyxl lists merged cells only if it loads every sheet whole.
    """
    from openpyxl.utils import range_boundaries

    cells = grid.to_numpy(copy=True)
    for found in re.finditer(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""", xml):
        left, top, _, bottom = range_boundaries(found[1].decode())
        if top in grid.index and left <= grid.shape[1]:
            first, end = grid.index.searchsorted([top, bottom + 1])
            cells[first:end, left - 1] = cells[first, left - 1]
    return pd.DataFrame(cells, grid.index, dtype=object)


def _only_table(sheets: dict[str, Any], notes: list[str]) -> str:
    def has_numbers(name: str) -> bool:
        rows = islice(_sheet_rows(sheets[name]), _SAMPLE_ROWS)
        return sum(any(map(is_number, row)) for row in rows) > 1

    tables = list(islice(filter(has_numbers, sheets), 2)) or list(sheets)
    if len(tables) > 1:
        raise InputError(
            f"Choose a sheet of the workbook: {list_briefly(map(quoted, sheets), 12)}."
        )
    if len(sheets) > 1:
        notes.append(f"Read the sheet {quoted(tables[0])}, the only one with a table of numbers.")
    return tables[0]


def _grid(rows: list[tuple[str, ...]]) -> pd.DataFrame:
    numbers = [number for number, row in enumerate(rows, 1) if any(row)]
    if not numbers:
        raise InputError("The file or sheet is empty.")
    rows = [rows[number - 1] for number in numbers]
    check_shape(len(rows), width := max(map(len, rows)))
    grid = np.array([row + (None,) * (width - len(row)) for row in rows], object)
    return pd.DataFrame(grid, pd.Index(numbers, name="row"), dtype=object)
