"""What `co2lib forecast` does."""

import base64
from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from co2lib.data.reading.names import one_line
from co2lib.data.reading.read_table import read_table
from co2lib.evaluation.forecasting.forecast import Forecast, forecast
from co2lib.plots import png
from co2lib.publish import page
from co2lib.publish.output import OutputFolder
from co2lib.report.exhibits import wrapped
from co2lib.report.tables import to_csv, to_html
from co2lib.report.text import format_number

_RANKING: dict[str, Any] = {"MASE": "{:.2f}", "weight": "{:.0%}"}
_RANKING_NOTE = (
    "Each candidate forecast from the same past origins. MASE is its mean absolute error in units "
    "of the series' average change, and MAE in the series' own. Weights favour recent accuracy."
)


def run(
    file: Path,
    where: Sequence[str],
    sheet: str | None,
    decimal: str | None,
    future: Path | None,
    out: Path,
    **options: Any,
) -> str:
    """Forecast a column of a file into `out`, and return the text to print."""
    folder = OutputFolder(out, "forecast", filter(None, [file.expanduser(), future]))
    folder.check(["forecast.csv", "backtest.csv", "forecast.png", "forecast.html"])
    table = read_table(file, sheet=sheet, where=where, decimal=decimal)
    plan = read_table(future, decimal=decimal) if future else None
    if plan is not None:
        table.attrs["notes"] += [f"In the future: {note}" for note in plan.attrs["notes"]]
    result = forecast(table, future=plan, **options)
    chart = png(result.plot())
    source = ", ".join(filter(None, [file.name, sheet, *where]))
    files = {
        "forecast.csv": to_csv(result.table).encode(),
        "backtest.csv": to_csv(result.backtest).encode(),
        "forecast.png": chart,
        "forecast.html": _page(result, source, chart).encode(),
    }
    folder.publish(files)
    return f"{_text(result)}\n\nOpen {out / 'forecast.html'}"


def _number_format(result: Forecast) -> Callable[[float], str]:
    """Five digits of the largest value, without an exponent where it can be read without one."""
    largest = result.table.iloc[:, 1:].abs().max(axis=None)
    if not 1e-3 <= largest < 1e15:
        return format_number
    decimals = max(0, 4 - int(f"{largest:e}".partition("e")[2]))
    return f"{{:,.{decimals}f}}".format


def _tables(result: Forecast) -> tuple[pd.DataFrame, pd.DataFrame]:
    return result.table.astype({"time": str}).set_index("time"), result.backtest


def _text(result: Forecast) -> str:
    table, ranking = _tables(result)
    formats = {"MASE": "{:.2f}".format, "MAE": _number_format(result), "weight": "{:.0%}".format}
    parts = [
        "\n".join(f"Note: {note}" for note in result.notes),
        one_line(result.history.name),
        table.reset_index().to_string(index=False, float_format=_number_format(result)),
        ranking.rename_axis(None).to_string(formatters=formats, na_rep="-"),
        "\n".join(result.summary()),
    ]
    return "\n\n".join(filter(None, parts))


def _page(result: Forecast, source: str, chart: bytes) -> str:
    table, ranking = _tables(result)
    times, numbers = result.history.index, _number_format(result)
    title = f"Forecast of {result.history.name}"
    notes = "".join(f"<li>{escape(note)}</li>" for note in result.notes)
    body = (
        f"<h1>{escape(title)}</h1><p>From {escape(source)}: {times[0]} to {times[-1]}.</p>"
        f'<img alt="The series, its forecast and the interval around it" '
        f'src="data:image/png;base64,{base64.b64encode(chart).decode()}">'
        f"<p>{escape(' '.join(result.summary()))}</p>"
        f'<div class="co2-scroll">{to_html(table, numbers)}</div>'
        f"<h2>The backtest</h2><p>{_RANKING_NOTE}</p>"
        f'<div class="co2-scroll">{to_html(ranking, _RANKING | {"MAE": numbers})}</div>'
    )
    if notes:
        body += f"<h2>Notes on the data</h2><ul>{notes}</ul>"
    return page.document(title, wrapped(body))
