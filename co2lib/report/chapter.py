"""Check a notebook's parameters, and show its tables, figures and verdicts."""

import ast
import inspect
import json
import os
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

import matplotlib as mpl
import pandas as pd
from IPython.display import Markdown, display

from co2lib import plots
from co2lib.base.cache import CacheWarning, default_folder, versions
from co2lib.base.checks import InputError
from co2lib.report import claims, exhibits, readings_view
from co2lib.report.chapter_data import ChapterData
from co2lib.report.judge import Judgement
from co2lib.report.ledger import JudgedUnder, Ledger
from co2lib.report.live import LiveNotebook
from co2lib.report.protocol import YOUR_DATA, Protocol
from co2lib.report.readings import reading_of
from co2lib.report.recorded import recorded_claims, recorded_rows
from co2lib.report.tables import Format, beside, to_csv, to_html
from co2lib.report.text import filename, list_in_words


@dataclass
class _Page:
    """What the cells have shown so far. It outlives a second run of the cell that sets up."""

    ledger: Ledger
    files: dict[str, str] = field(default_factory=dict)
    slots: dict[str, Any] = field(default_factory=dict)


class Chapter(ChapterData):
    """Check a notebook's parameters, and show its tables, figures and verdicts.

    The parameters come from the cells that have run. If one changes, the results computed so far
    move into the dictionary `earlier_results`, so that no cell can show them under the new value.

    Args:
        name: The folder in `co2lib/data/printed/` with the paper's tables, if there are any.
        namespace: The notebook's `globals()`.
        basis: How near the bundled data are to the paper's, such as "same data" or "stand-in".
        target: The paper's target. With another, or with `inputs`, `where` or `time` set, a run is
            on the reader's own data.
        optimizer: The paper's optimizer. With another, none of its claims is testable.

    Attributes:
        parameters: Every parameter's checked value.
        own_data: Whether the run is on a reader's file, or on other rows or columns than the paper.
        reads_file: Whether `data` is a reader's file.
        periods: The word for rows in time: "years", or on a reader's data "periods".
        cache: The folder to pass to `experiment`, `compare` and searches.

    Examples:
        As three cells of a notebook:

        >>> seed: int = 0  # the seed (0 to 99)
        >>> chapter = Chapter("mine", globals())
        >>> chapter.parameters
        {'seed': 0}
    """

    def __init__(
        self,
        name: str,
        namespace: dict[str, Any],
        *,
        basis: str = "bundled data",
        target: str | None = None,
        optimizer: str | None = None,
    ) -> None:
        live = LiveNotebook.current()
        live.check()
        self._namespace, self._declared = namespace, live.parameters()
        values = {key: each.checked(namespace[key]) for key, each in self._declared.items()}
        namespace.update(values)  # in their usual spelling: "GWO" becomes "gwo"
        super().__init__(name, self._declared, deepcopy(values), target)
        self.basis = YOUR_DATA if self.own_data else basis
        self._stated = {"optimizer": optimizer} if optimizer else {}
        self.cache = default_folder() / "results"
        self._page = _Page(Ledger(name))
        if earlier := live.chapter:
            if self._checksums.items() <= earlier._checksums.items():
                self._page, self._credits = earlier._page, earlier._credits
                self._checksums = earlier._checksums
            else:
                live.set_aside("Your file")
        live.chapter, live.changes = self, self._changed_parameters
        _prepare_kernel()
        self._page.slots["setting"] = exhibits.placeholder(self.subject and f"On {self.subject}.")

    def on_paper_data(self) -> bool:
        """Whether the paper's own data are in use. If not, say that the cell does not apply."""
        if self.own_data:
            exhibits.note(
                "This part is about the paper's own data, so it is left out.", skipped=True
            )
        return not self.own_data

    def say(self, *sentences: str) -> None:
        """Show a computed paragraph of Markdown. Pass a reader's own text through `escape`."""
        display(Markdown(" ".join(filter(None, sentences))))

    def source(self, *functions: Callable[..., Any]) -> None:
        """Show library code as it runs, without its decorators."""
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
        paper: pd.DataFrame | bool = False,
        below: bool = False,
        bold: pd.DataFrame | None = None,
        fold: bool = False,
    ) -> None:
        """Show and save a table.

        Args:
            frame: Our numbers.
            name: The paper's, such as "Table 2", or a word of our own. It names the file.
            caption: Plain text.
            formats: Significant digits, a string such as "{:.2f}", or either by column.
            paper: The paper's numbers, or True for `printed(name)`. They go next to each of our
                columns, unless the run is on a reader's data.
            below: Put them under each of our rows instead.
            bold: True in the cells to mark.
            fold: Put a long table behind its caption.
        """
        self._check_current()
        frame = pd.DataFrame(frame)
        if paper is not False and not self.own_data:
            frame = beside(frame, self.printed(name) if paper is True else paper, 0 if below else 1)
        exhibits.show_table(frame, name, caption, formats, bold, fold)

    def figure(self, figure: Any, name: str, caption: str) -> None:
        """Show and save a figure. The caption, plain text, is also its alternative text."""
        self._check_current()
        exhibits.show_figure(figure, name, caption, self._page.slots.get(f"figure {name}"))

    def reserve(self, name: str) -> None:
        """Keep this place for the figure of that name, which a later cell computes."""
        waiting = exhibits.placeholder("This figure appears once its section has run.")
        self._page.slots[f"figure {name}"] = waiting, exhibits.placeholder()

    def keep(self, frame: pd.DataFrame, name: str) -> None:
        """Save raw results without showing them."""
        self._check_current()
        self._page.files[f"{filename(name)}.csv"] = to_csv(frame)

    def claim(
        self,
        key: str,
        text: str,
        judgement: Judgement,
        protocol: Protocol | None = None,
        *,
        primary: bool = False,
    ) -> None:
        """Show and record the verdict on one of the paper's claims.

        A run that falls short of the full protocol shows the recorded verdict, with its own numbers
        beside it. `claims.csv` always has the run's own.

        Args:
            key: A short name that stays the same from run to run.
            text: The claim in the paper's own terms, as a sentence without its full stop.
            judgement: From a function of `co2lib.report.judge`.
            protocol: The settings that the verdict belongs to.
            primary: Whether it is one of the abstract's, which summaries show.
        """
        self._judge(claims.Statement(key, text, protocol or Protocol(), primary, False), judgement)

    def question(
        self,
        key: str,
        text: str,
        judgement: Judgement,
        protocol: Protocol | None = None,
        *,
        primary: bool = False,
    ) -> None:
        """Like `claim`, for a question of our own. It *holds*, *does not hold* or is open."""
        self._judge(claims.Statement(key, text, protocol or Protocol(), primary, True), judgement)

    def cite(self, chapter: str, *keys: str) -> None:
        """Show recorded verdicts of another chapter, labelled as recorded."""
        recorded = recorded_claims(chapter)
        found = [recorded[key] for key in keys if key in recorded]
        if html := claims.citation_html(found, f"{chapter}.html"):
            exhibits.show(html)
        else:
            exhibits.note(f"There is no recorded run of {escape(chapter)} to cite.")

    def readings(
        self, judged_under: JudgedUnder, compute: bool, sections: Sequence[str] = ("experiment",)
    ) -> None:
        """Show some claims under every combination of their protocols' forks.

        Args:
            judged_under: Takes each fork as a keyword, and returns judgements by claim. A claim on
                which the open readings disagree becomes inconclusive.
            compute: Whether to run them all. If not, the recorded ones are shown.
            sections: Those that the command for one reading must run.
        """
        self._check_current()
        ledger, source = self._page.ledger, "Computed in this run."
        if compute:
            rows = ledger.judge_readings(judged_under, self.parameters, sections)
            self.keep(pd.DataFrame(rows), "readings")
        else:
            rows, source = [*recorded_rows("readings", self.name)], "Recorded at the full protocol."
        shown = {row["id"] for row in rows}
        primary_first = sorted(ledger.statements.values(), key=lambda each: not each.primary)
        titles = {each.key: each.text for each in primary_first if each.key in shown}
        if not titles:
            exhibits.note("No readings are recorded. Set all_readings to compute them.")
            return
        caption = (
            f"The claims under each reading of {list_in_words(reading_of(rows[0]))}, with the main "
            "one shaded. A line is an interval, and the dashes mark the paper's number or a tie. "
            + source
        )
        self.figure(readings_view.chart(rows, titles), "all readings", caption)
        exhibits.show(readings_view.picker(rows, titles, source))

    def verdicts(self) -> None:
        """Keep this place for the primary claims and the folded others, which `finish` fills in."""
        self._page.slots["verdicts"] = exhibits.placeholder(
            "Verdicts appear once the chapter has run."
        )

    def finish(self, budget: str) -> None:
        """The last call: fill in the verdicts, and say what the page ran on. `budget` is prose."""
        self._check_current()
        if slot := self._page.slots.get("verdicts"):
            exhibits.show(self._page.ledger.summary(), slot=slot, summary=True)
        record = self.parameters | {"versions": versions(), "data_checksums": self._checksums}
        files = self._page.files | {
            "claims.csv": to_csv(self._page.ledger.table()),
            "parameters.json": json.dumps(record, indent=2, ensure_ascii=False, default=str) + "\n",
        }
        setting = self._page.slots["setting"]
        exhibits.show(self._setting(budget), files, setting, subject=self.subject)

    def _judge(self, statement: claims.Statement, judgement: Judgement) -> None:
        self._check_current()
        given = statement.protocol
        basis = self.basis if self.own_data else given.basis or self.basis
        protocol = replace(given, basis=basis, stated={**self._stated, **given.stated})
        self._page.ledger.add(replace(statement, protocol=protocol), judgement, self.parameters)

    def _changed_parameters(self) -> list[str]:
        def is_same(name: str) -> bool:
            value, before = self._namespace.get(name), self.parameters[name]
            try:
                return repr(value) == repr(before) or self._declared[name].checked(value) == before
            except (ValueError, TypeError):
                return False

        return [name for name in self.parameters if not is_same(name)]

    def _check_current(self) -> None:
        if changed := self._changed_parameters():
            raise InputError(f"{changed[0]} has changed. Run the chapter again from the top.")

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
            f'{credits}<div class="co2-scroll">{to_html(table) if values else ""}</div>'
            "</details></div>"
        )


def _prepare_kernel() -> None:
    mpl.rcParams.update(plots.STYLE)
    warnings.filterwarnings("ignore", "IProgress not found")  # tqdm's wish for widgets
    warnings.filterwarnings("ignore", category=CacheWarning)  # about the machine, not the run
    if address := os.environ.get("CO2LIB_SCHEDULER"):
        import joblib
        from distributed import Client

        joblib.parallel_config(backend="dask", client=Client(address))
