"""Parse numbers from text, with any decimal mark and thousands separator."""

import re
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from co2lib.base.checks import InputError
from co2lib.data.reading.notes import list_briefly, quoted

_MARKS = "n/a #n/a n.a. n.a n.d. nan <na> null - -- – — . .. ... … : ?"
MISSING_TEXT = {"", *_MARKS.split()}
MISSING = MISSING_TEXT | {"na", "none"}  # among words, NA may be Namibia
_SPACERS = " \u00a0\u2009\u202f'’"
_UNIT = re.compile(r"[%$€£¥₹]")
_CODE = re.compile(r"0\d+")


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    mark = f"[{thousands}{_SPACERS}]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{mark}\d{{3}})+|[1-9]\d?(?:{mark}\d\d)+{mark}\d{{3}}"
    fraction = rf"[{decimal}]\d+"
    return re.compile(rf"[-+−]?(?:(?:{whole})(?:{fraction}|\.)?|{fraction})(?:[eE][-+]?\d+)?")


_WRITTEN = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PYTHON = {
    ".": str.maketrans("−", "-", "," + _SPACERS),
    ",": str.maketrans("−,", "-.", "." + _SPACERS),
}


def is_number(cell: str) -> bool:
    return bool(_WRITTEN["."].fullmatch(cell) or _WRITTEN[","].fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def decimal_marks(words: Iterable[str]) -> set[str]:
    """The decimal marks under which every word is a number or missing."""
    words = [word for word in words if not is_missing(word)]
    return {mark for mark, pattern in _WRITTEN.items() if all(map(pattern.fullmatch, words))}


def evident_mark(cells: pd.DataFrame) -> str | None:
    """The decimal mark of the columns that leave no doubt, if they agree."""
    found = [decimal_marks(column.unique()) for _, column in cells.items()]
    certain = {marks.pop() for marks in found if len(marks) == 1}
    return certain.pop() if len(certain) == 1 else None


def typed(cells: pd.Series, usual_mark: Callable[[], str | None], notes: list[str]) -> pd.Series:
    """A column of text as numbers if all of it is numbers, and otherwise as text.

    `usual_mark` is asked for the decimal mark where the column fits both, as 1,234 does.
    """
    codes, words = pd.factorize(cells.to_numpy(object))
    marks = decimal_marks(words)
    if not marks or any(map(_CODE.fullmatch, words)):
        if not marks and (fault := stray_text(cells)):
            notes.append(f"{fault}, so it is read as text.")
        texts = np.array([np.nan if w.lower() in MISSING_TEXT else w for w in words], object)
        return pd.Series(texts[codes], cells.index, name=cells.name)
    if gaps := [quoted(word) for word in words if word and is_missing(word)]:
        notes.append(f"Read {list_briefly(gaps)} as empty.")
    mark = _decimal_mark(cells.name, words, marks, usual_mark, notes)
    return pd.Series(_values(words, mark)[codes], cells.index, name=cells.name)


def as_floats(column: pd.Series, notes: list[str]) -> pd.Series:
    """Any column as finite floats or NaN. One sign of a unit, such as %, may be on its numbers."""
    if not pd.api.types.is_numeric_dtype(column):
        cells = as_text(column)
        if len(units := set(_UNIT.findall("".join(cells)))) == 1:
            notes.append(f"Read {quoted(column.name)} without its {units.pop()} signs.")
            cells = cells.str.replace(_UNIT, "", regex=True).str.strip()
        if not (marks := decimal_marks(cells)):
            raise InputError(f"{stray_text(cells) or f'{quoted(column.name)} holds text'}.")
        mark = _decimal_mark(column.name, cells, marks, lambda: None, notes)
        column = pd.Series(_values(cells, mark), column.index, name=column.name)
    column = column.astype(float)
    if (huge := column.abs() > 1e100).any():
        raise InputError(f"{quoted(column.name)} is infinite or too large at {huge.idxmax()}.")
    return column


def as_text(column: pd.Series) -> pd.Series:
    """Any column as the cells that a file would hold."""
    return column.astype(object).map(cell_text).astype(object)


def cell_text(value: object) -> str:
    """A value as text. A float is written so that its point cannot pass for a thousands mark."""
    if isinstance(value, float) and value == value:
        text = repr(float(value)).removesuffix(".0")
        return text + "0" if re.fullmatch(r"-?\d{1,3}\.\d{3}", text) else text
    return "" if value is None or pd.isna(value) is True else str(value).strip()


def stray_text(cells: pd.Series) -> str | None:
    """What keeps a column that is mostly numbers from being numbers."""
    words = [word for word in cells.unique() if not is_missing(word)]
    fits = max(([bool(p.fullmatch(word)) for word in words] for p in _WRITTEN.values()), key=sum)
    strays = cells.isin([word for word, fit in zip(words, fits) if not fit])
    if not strays.any() or strays.sum() > cells.isin(words).sum() / 2:
        return None
    word, place = cells[strays].iloc[0], cells.index[strays][0]
    kind = "another decimal mark" if is_number(word) else "text among its numbers"
    where = f"in row {place}" if cells.index.name == "row" else f"at {place}"
    return f"{quoted(cells.name)} has {kind}: {quoted(word)} {where}"


def _decimal_mark(
    name: object,
    words: Iterable[str],
    marks: set[str],
    usual_mark: Callable[[], str | None],
    notes: list[str],
) -> str:
    if len(marks) == 1:
        return next(iter(marks))
    doubtful = next((w for w in words if ("," in w or "." in w) and not is_missing(w)), None)
    if doubtful is None:
        return "."
    point, comma = (f"{_values([doubtful], mark)[0]:g}" for mark in ".,")
    if not (mark := usual_mark()):
        raise InputError(
            f"{quoted(doubtful)} in {quoted(name)} could be {point} or {comma}. Name the decimal "
            "mark with the option decimal, or write one value in full, like 1234.0."
        )
    if "," in doubtful or mark == ",":
        notes.append(
            f"Read {quoted(doubtful)} in {quoted(name)} as {point if mark == '.' else comma}."
        )
    return mark


def _values(words: Iterable[str], mark: str) -> np.ndarray:
    table = _TO_PYTHON[mark]
    texts = ["nan" if is_missing(word) else word.translate(table) for word in words]
    try:
        return np.array([int(text) for text in texts], np.int64)
    except (ValueError, OverflowError):
        return np.array([float(text) for text in texts])
