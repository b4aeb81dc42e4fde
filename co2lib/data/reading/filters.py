"""Filter rows by the option `where`."""

import operator
import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from co2lib.base.checks import InputError, unknown
from co2lib.data.reading.names import find, one_line, simplified
from co2lib.data.reading.notes import quoted
from co2lib.data.reading.numbers import cell_text, is_missing

Where = Mapping[str, object] | Sequence[str] | str | None
Conditions = dict[tuple[str, str], list[str]]  # the values for each column and sign
_ISO_TIME = re.compile(r"[12]\d{3}(-?Q[1-4]|-\d\d(-\d\d( [\d:]{8})?)?)?")


def conditions(where: Where) -> Conditions:
    if isinstance(where, Mapping):
        return {
            (name, "="): [cell_text(each) for each in pd.Series(values, dtype=object)] or [""]
            for name, values in where.items()
        }
    found: Conditions = {}
    for text in [where] if isinstance(where, str) else where or ():
        if not (parts := re.fullmatch(r"(.+?)([<>]=|=)=?(.*)", str(text), re.DOTALL)):
            raise InputError(
                f"Write {quoted(text)} as COLUMN=VALUE, COLUMN>=VALUE or COLUMN<=VALUE."
            )
        found.setdefault((parts[1].strip(), parts[2]), []).append(parts[3].strip())
    return found


def matching(cells: pd.DataFrame, wanted: Conditions) -> pd.DataFrame:
    """The rows that meet every condition. Several values for one column are alternatives."""
    for (name, sign), values in wanted.items():
        column = cells[find(name, cells.columns)]
        words = pd.Series(column.unique(), dtype=object)
        kept = [
            _equal(words, value, name) if sign == "=" else _beyond(words, sign, value, name)
            for value in values
        ]
        cells = cells[column.isin(pd.concat(kept))]
    return cells


def _equal(words: pd.Series, value: str, name: str) -> pd.Series:
    found = words[(words.map(simplified) == simplified(value)) | (_number(words) == _number(value))]
    if found.empty:
        raise unknown(one_line(name), value, map(one_line, filter(None, words[:5000])))
    return found


def _beyond(words: pd.Series, sign: str, value: str, name: str) -> pd.Series:
    """The words that are at least, or at most, a number or a date."""
    words = words[~words.map(is_missing).astype(bool)]
    compare, edge = (operator.ge, "start_time") if sign == ">=" else (operator.le, "end_time")
    if pd.notna(_number(value)) and _number(words).notna().all():
        found = words[compare(_number(words), _number(value))]
    elif all(_ISO_TIME.fullmatch(word) for word in (value, *words)):
        try:
            bound = getattr(pd.Period(value), edge)
            found = words[[compare(pd.Period(word).start_time, bound) for word in words]]
        except ValueError as error:
            raise InputError(f"Cannot compare {quoted(name)} with {value}: {error}.") from error
    else:
        raise InputError(
            f"{sign} needs {quoted(value)} and all of {quoted(name)} to be numbers, "
            "or times written like 2020Q1, 2020-01 or 2020-01-31."
        )
    if found.empty:
        raise InputError(f"No row has {quoted(name)} {sign} {value}.")
    return found


def _number(text: Any) -> Any:
    return pd.to_numeric(text, errors="coerce")
