"""The tables that a chapter reads, with their credits and checksums."""

from collections.abc import Mapping
from html import escape
from typing import Any

import pandas as pd

from co2lib import data
from co2lib.base.cache import LIBRARY
from co2lib.data.catalogue import TABLES, table_path
from co2lib.data.downloads import checksum
from co2lib.data.reading.future import following_inputs
from co2lib.data.reading.names import simplified
from co2lib.report import exhibits
from co2lib.report.parameters import Parameter, own_files
from co2lib.report.text import filename


class ChapterData:
    """The part of `Chapter` that reads what the parameters name."""

    def __init__(
        self,
        name: str,
        declared: Mapping[str, Parameter],
        parameters: dict[str, Any],
        target: str | None,
    ) -> None:
        self.name, self.parameters = name, parameters
        self._files = own_files(declared, parameters)
        self.reads_file = "data" in self._files
        other_columns = target is not None and (
            simplified(parameters.get("target", target)) != simplified(target)
            or any(parameters.get(key) for key in ("inputs", "where", "time"))
        )
        self.own_data = self.reads_file or other_columns
        self.periods = "periods" if self.own_data else "years"
        self._checksums = {path.name: checksum(path) for path in self._files.values()}
        self._credits = {f"your file {path.name}": "" for path in self._files.values()}

    @property
    def subject(self) -> str:
        """A reader's data in a few words, such as "co2 in panel.csv, country=India", or else ""."""
        if not self.own_data:
            return ""
        given = self.parameters
        source = self._files["data"].name if self.reads_file else given.get("data", self.name)
        place = ", ".join(filter(None, [source, given.get("sheet"), *given.get("where", ())]))
        return f"{given['target']} in {place}" if given.get("target") else place

    def load(self, name: str) -> pd.DataFrame:
        """`co2lib.load`, with the table's credit and checksum recorded on the page."""
        self._credit(name)
        return data.load(name)

    def read(self) -> pd.DataFrame:
        """The table that the parameters `data`, `sheet`, `where` and `decimal` name."""
        if not self.reads_file:
            self._credit(self.parameters["data"])
        path = self._files.get("data") or table_path(self.parameters["data"])
        options = {key: self.parameters.get(key) or None for key in ("sheet", "where", "decimal")}
        return _showing_notes(data.read_table(path, **options))

    def series(self, table: pd.DataFrame, shortest: int, **options: Any) -> pd.DataFrame:
        """The parameters' `inputs` (or all other numbers), then `target`, indexed by `time`."""
        inputs, time = (self.parameters.get(key) or None for key in ("inputs", "time"))
        series = data.time_series(
            table, self.parameters["target"], inputs, time, shortest, **options
        )
        return _showing_notes(series)

    def read_future(self) -> pd.DataFrame | None:
        """The file that the parameter `future` names, if it names one."""
        if "future" not in self._files:
            return None
        decimal = self.parameters.get("decimal") or None
        return _showing_notes(data.read_table(self._files["future"], decimal=decimal))

    def future(self, series: pd.DataFrame) -> pd.DataFrame | None:
        """From that file, the inputs of a `series` in the periods that follow it."""
        if (plan := self.read_future()) is None:
            return None
        return _showing_notes(following_inputs(series, plan, self.parameters.get("time") or None))

    def printed(self, name: str, index: int = 1) -> pd.DataFrame:
        """One of the paper's tables as it printed it. Its first `index` columns are the index."""
        path = LIBRARY / "data" / "printed" / self.name / f"{filename(name)}.csv"
        return pd.read_csv(path, index_col=list(range(index)))

    def _credit(self, name: str) -> None:
        if name not in self._checksums:
            self._checksums[name] = checksum(table_path(name))
            self._credits[TABLES[name].content] = TABLES[name].credit


def _showing_notes(table: pd.DataFrame) -> pd.DataFrame:
    for note in table.attrs.pop("notes", ()):
        exhibits.note(escape(note))
    return table
