"""Frames as HTML for a page, and as CSV for a spreadsheet."""

import re
from collections.abc import Callable, Mapping
from html import escape
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from co2lib.report.text import format_number

Format = str | int | Callable[[Any], str]  # "{:.2f}", a number of significant digits, or a function


def beside(ours: pd.DataFrame, paper: pd.DataFrame, axis: int = 1) -> pd.DataFrame:
    """Our values with the paper's next to each column (or, with `axis=0`, under each row)."""
    if axis == 0:
        return beside(ours.T, paper.dropna(how="all").T).T
    paper = paper.reindex(ours.index)
    columns = {
        (*(name if isinstance(name, tuple) else (name,)), source): frame[name]
        for name in ours.columns
        for source, frame in (("ours", ours), ("paper", paper))
        if name in frame.columns
    }
    names = [*ours.columns.names, "source" if any(ours.columns.names) else None]
    return pd.DataFrame(columns).rename_axis(columns=names)


def over_seeds(samples: pd.DataFrame) -> pd.DataFrame:
    """For a frame with a row per seed, each column's median and range.

    Examples:
        >>> over_seeds(pd.DataFrame({"a": [1.0, 2, 6]})).loc["a"].to_dict()
        {'median': 2.0, 'lowest': 1.0, 'highest': 6.0}
    """
    return samples.agg(["median", "min", "max"]).T.set_axis(["median", "lowest", "highest"], axis=1)


def to_html(
    frame: pd.DataFrame,
    formats: Format | Mapping[Any, Format] = 4,
    bold: pd.DataFrame | None = None,
) -> str:
    """`formats` is one for all columns, or a mapping from a column's name or its first level."""

    def column_format(name: Any) -> Format:
        if not isinstance(formats, Mapping):
            return formats
        return formats.get(name, formats.get(name[0], 4) if isinstance(name, tuple) else 4)

    unlabelled = _unlabelled(frame)
    if frame.index.nlevels == frame.columns.nlevels == 1 and frame.index.name:
        # The index's name goes in the corner, not on a row of its own.
        frame = frame.rename_axis(index=None, columns=frame.index.name)
    for axis in (0, 1):  # Styler can escape an axis's names only from pandas 3
        names = [escape(str(name)) if name else None for name in frame.axes[axis].names]
        frame = frame.rename_axis(names, axis=axis)
    styler = frame.style.set_uuid("").set_table_attributes('class="co2-table"')
    styler.cell_ids = False
    for axis in (0, 1):
        styler.format_index(lambda label: escape(str(label)), axis=axis)
    styler.format({name: _formatter(column_format(name)) for name in frame.columns})
    if unlabelled:
        styler.hide()
    classes = frame.map(lambda value: "text" if isinstance(value, str) else "").astype(object)
    if bold is not None:
        classes += np.where(bold.reindex_like(frame).eq(True), " best", "")
    classes.loc[_from_paper(frame.index), :] += " paper"
    classes.loc[:, _from_paper(frame.columns)] += " paper"
    html = styler.set_td_classes(classes).to_html(max_rows=len(frame), max_columns=frame.shape[1])
    for k in np.flatnonzero(classes.map(lambda names: "text" in names).all()):
        html = html.replace(f'col_heading level0 col{k}"', 'col_heading text"')
    return re.sub(r' id="T_[^"]*"|<style.*?</style>|(?<=>)\s+(?=<)', "", html, flags=re.DOTALL)


def to_csv(frame: pd.DataFrame) -> str:
    """One header row, and no text that a spreadsheet would run as a formula."""
    flat = frame.set_axis([_header(name) for name in frame.columns], axis=1)
    if not _unlabelled(flat):
        names = [str(name or "name") for name in flat.index.names]
        flat = flat.rename_axis(names).reset_index(allow_duplicates=True)
    flat = flat.rename(columns=_inert).map(_inert)
    return flat.to_csv(index=False, lineterminator="\n")


def _formatter(how: Format) -> Callable[[Any], str]:
    def cell(value: Any) -> str:
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        if not isinstance(value, Real):
            return "–" if value is None or value is pd.NA else escape(str(value))
        if isinstance(how, int) or pd.isna(value):
            return format_number(value, how if isinstance(how, int) else 4)
        return escape((how.format(value) if isinstance(how, str) else how(value)).replace("-", "−"))

    return cell


def _unlabelled(frame: pd.DataFrame) -> bool:
    """Whether the index only counts the rows."""
    index = frame.index
    return isinstance(index, pd.RangeIndex) and index.name is None and index.start == 0


def _from_paper(labels: pd.Index) -> Any:
    return labels.get_level_values(-1).astype(str).str.lower() == "paper"


def _header(name: Any) -> str:
    return " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)


def _inert(value: Any) -> Any:
    formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if formula else value
