"""A chapter's link to its page."""

import ast
import inspect
import json
import os
import textwrap
import warnings
from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import matplotlib as mpl
import pandas as pd
from IPython import get_ipython
from IPython.display import Markdown, display

from co2lib import data, plots
from co2lib.base.cache import LIBRARY, CacheWarning, default_folder, versions
from co2lib.data.catalogue import TABLES, table_path
from co2lib.data.downloads import checksum
from co2lib.report import claims, exhibits, parameters, sources
from co2lib.report.judge import Judgement
from co2lib.report.tables import Format, to_csv, to_html
from co2lib.report.text import filename


class Chapter:
    """Checks a notebook's parameters, and shows its tables, figures and claims.

    Args:
        name: The notebook's name.
        namespace: The notebook's `globals()`, which hold its parameters.

    Attributes:
        own_data: Whether `data` is a reader's file. Cells tagged `paper-data` are then skipped.
        cache: The folder to pass to `compare` and to searches.
    """

    def __init__(self, name: str, namespace: dict[str, Any]) -> None:
        self.name, self._declared = name, parameters.declared(name)
        self.parameters = {
            key: each.checked(namespace.get(key, each.default))
            for key, each in self._declared.items()
        }
        namespace.update(self.parameters)
        own = parameters.own_files(name, self.parameters)
        self.own_data = "data" in own
        self.cache = default_folder() / "results"
        self._checksums = {path.name: checksum(path) for path in own.values()}
        self._credits = {f"your file {path.name}": "" for path in own.values()}
        self._claims: dict[str, claims.Claim] = {}
        self._kept: dict[str, str] = {}
        self._slots: dict[str, Any] = {}
        mpl.rcParams.update(plots.STYLE)
        _skip_cells(sources.tagged(name, parameters.PAPER_DATA) if self.own_data else [])
        _join_cluster()
        warnings.filterwarnings("ignore", "IProgress not found")  # tqdm's wish for widgets
        warnings.filterwarnings("ignore", category=CacheWarning)  # about the machine, not the run
        self._slots["setting"] = exhibits.placeholder()

    def load(self, name: str) -> pd.DataFrame:
        """`co2lib.load`, with the table's credit and checksum recorded on the page."""
        self._credit(name)
        return data.load(name)

    def read(self) -> pd.DataFrame:
        """The table that the parameters `data`, `sheet` and `where` name: ours, or a reader's."""
        given = self.parameters
        path = given["data"] if self.own_data else table_path(given["data"])
        if not self.own_data:
            self._credit(given["data"])
        table = data.read_table(path, sheet=given["sheet"] or None, where=given["where"] or None)
        return self._reporting_notes(table)

    def series(self, table: pd.DataFrame, shortest: int, **options: Any) -> pd.DataFrame:
        """The parameters' `inputs` (or all other numbers), then `target`, indexed by `time`."""
        target, inputs, time = (self.parameters[key] for key in ("target", "inputs", "time"))
        series = data.time_series(table, target, inputs or None, time or None, shortest, **options)
        return self._reporting_notes(series)

    def printed(self, name: str, index: int = 1) -> pd.DataFrame:
        """One of the paper's tables as it printed it. Its first `index` columns are the index."""
        path = LIBRARY / "data" / "printed" / self.name / f"{filename(name)}.csv"
        return pd.read_csv(path, index_col=list(range(index)))

    def say(self, *sentences: str) -> None:
        """A computed paragraph of Markdown. Pass a reader's own text through `escape` first."""
        display(Markdown(" ".join(filter(None, sentences))))

    def source(self, *functions: Callable[..., Any]) -> None:
        """Library code as it runs, without its decorators."""
        texts = []
        for function in functions:
            code = textwrap.dedent(inspect.getsource(getattr(function, "py_func", function)))
            texts.append("\n".join(code.splitlines()[ast.parse(code).body[0].lineno - 1 :]))
        display(Markdown("```python\n" + "\n\n\n".join(texts) + "\n```"))

    def table(
        self,
        frame: pd.DataFrame | pd.Series,
        name: str,
        caption: str,
        formats: Format | Mapping[Any, Format] = 4,
        *,
        bold: pd.DataFrame | None = None,
        fold: bool = False,
    ) -> None:
        """Show and save a table. `name` is the paper's, such as "Table 2", or a word of our own.

        `formats` is a number of significant digits, a string such as "{:.2f}", or either by column.
        `bold` marks cells, and `fold` puts a long table behind its caption.
        """
        exhibits.show_table(pd.DataFrame(frame), name, caption, formats, bold, fold)

    def figure(self, figure: Any, name: str, caption: str) -> None:
        """Show and save a figure. The caption, plain text, is also its alternative text."""
        exhibits.show_figure(figure, name, caption, self._slots.pop(f"figure {name}", None))

    def reserve(self, name: str) -> None:
        """Keep this place for the figure of that name, which a later cell computes."""
        waiting = exhibits.placeholder("This figure appears once the chapter has run.")
        self._slots[f"figure {name}"] = waiting, exhibits.placeholder()

    def keep(self, frame: pd.DataFrame, name: str) -> None:
        """Save raw results without showing them."""
        self._kept[f"{filename(name)}.csv"] = to_csv(frame)

    def claim(
        self, key: str, text: str, judgement: Judgement, basis: str, cut: bool = False
    ) -> None:
        """Show a verdict. `basis`, one of `claims.BASES`, says how near the data are to a paper's.

        `key` is a short, stable name, and `cut` says that the budget was below the paper's.
        """
        self._claims[key] = claims.claim_row(key, text, judgement, basis, cut)
        exhibits.show(claims.claim_html(self._claims[key]))

    def verdicts(self) -> None:
        """Keep this place for the table of all verdicts, which `finish` fills in."""
        self._slots["verdicts"] = exhibits.placeholder("Verdicts appear once the chapter has run.")

    def finish(self, budget: str) -> None:
        """The last call: fill in the verdicts, and say what the page ran on. `budget` is prose."""
        rows = list(self._claims.values())
        if slot := self._slots.get("verdicts"):
            exhibits.show(claims.verdicts_html(rows), slot=slot)
        record = self.parameters | {"versions": versions(), "data_checksums": self._checksums}
        files = self._kept | {
            "claims.csv": to_csv(pd.DataFrame(rows, columns=claims.COLUMNS)),
            "parameters.json": json.dumps(record, indent=2, ensure_ascii=False) + "\n",
        }
        exhibits.show(self._setting(budget), files, self._slots["setting"])

    def _credit(self, name: str) -> None:
        if name not in self._checksums:
            self._checksums[name] = checksum(table_path(name))
            self._credits[TABLES[name].content] = TABLES[name].credit

    def _reporting_notes(self, table: pd.DataFrame) -> pd.DataFrame:
        for note in table.attrs.pop("notes", ()):
            exhibits.show(f'<p class="co2-setting">{escape(note)}</p>')
        return table

    def _setting(self, budget: str) -> str:
        values = [(str(self.parameters[key]), each.meaning) for key, each in self._declared.items()]
        table = pd.DataFrame(values, list(self._declared), ["value", "meaning"])
        credits = "".join(
            f"<p>{escape(k)}: {escape(v)}.</p>" for k, v in self._credits.items() if v
        )
        used = f"<b>Data:</b> {escape('; '.join(self._credits))}.<br>" if self._credits else ""
        return (
            f'<div class="co2-setting">{used}<b>This run:</b> {escape(budget)}<details>'
            f"<summary>{'Credits and parameters' if credits else 'Parameters'}</summary>"
            f'{credits}<div class="co2-scroll">{to_html(table)}</div>'
            "</details></div>"
        )


class _Skipper:
    def __init__(self, cells: list[str]) -> None:
        self.cells = {cell.strip() for cell in cells}

    def __call__(self, lines: list[str]) -> list[str]:
        return [] if "".join(lines).strip() in self.cells else lines


def _skip_cells(cells: list[str]) -> None:
    """A kernel never sees tags, so Run All and plain papermill know such cells by their source."""
    if shell := get_ipython():
        transformers = shell.input_transformers_cleanup
        transformers[:] = [each for each in transformers if not isinstance(each, _Skipper)]
        transformers.insert(0, _Skipper(cells))


def _join_cluster() -> None:
    if address := os.environ.get("CO2LIB_SCHEDULER"):
        import joblib
        from distributed import Client

        joblib.parallel_config(backend="dask", client=Client(address))
