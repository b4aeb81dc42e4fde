"""`Forecast`: the table, summary and fan chart that `forecast` returns."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from co2lib.data.reading.notes import list_briefly
from co2lib.evaluation.forecasting.forecasters import SIMPLE, WITH_DRIVERS

COMBINATION = "Combination"
_SHOWN = 60  # periods of history in a chart


@dataclass(frozen=True, repr=False)
class Forecast:
    """A forecast, with its prediction intervals and the backtest behind it.

    Attributes:
        table: A row per future period: time, forecast, lower, upper.
        backtest: The candidates and their combination, best first: MASE, MAE and weight.
        candidates: Each candidate's own forecast, by time.
        runs: Every backtest forecast: model, origin, step, time, actual, forecast, scaled_error.
        history: The series that was forecast.
        level: The share of outcomes that the intervals aim to hold.
        notes: What was skipped, trimmed or assumed.

    Examples:
        >>> line = pd.DataFrame({"year": range(2000, 2020), "co2": range(20)})
        >>> co2lib.forecast(line, "co2", horizon=2).candidates["Drift"].to_dict()
        {2020: 20.0, 2021: 21.0}
    """

    table: pd.DataFrame
    backtest: pd.DataFrame
    candidates: pd.DataFrame
    runs: pd.DataFrame
    history: pd.Series
    level: float
    notes: list[str]

    def summary(self) -> list[str]:
        """What the forecast is made of and how far to trust it, as plain sentences."""
        shares = self.backtest["weight"].sort_values(ascending=False, kind="stable")
        parts = [f"{name} ({share:.0%})" for name, share in shares.items() if share >= 0.005]
        own = self.runs[self.runs["model"] == COMBINATION]
        origins, reach = own["origin"].unique(), own["step"].max()
        sentences = [
            f"The forecast is made of {list_briefly(parts, 6)}.",
            f"Its {100 * self.level:g}% intervals rest on {len(own)} backtest errors from "
            f"{len(origins)} origins, {origins[0]} to {origins[-1]}.",
        ]
        if len(origins) < 10 or len(own) * (1 - self.level) < 2:
            sentences.append("That is few, so take the intervals as rough.")
        if reach < len(self.table):
            sentences.append(f"No backtest reaches beyond {reach} steps: the rest is extrapolated.")
        return sentences + self._against_simple()

    def plot(self) -> Any:
        """A fan chart, as a Matplotlib figure."""
        from co2lib import plots

        past = self.history.iloc[-max(_SHOWN, 3 * len(self.table)) :]
        figure, axes = plots.figure()
        plots.lines(axes, past.to_frame("Actual"), str(past.name))
        times = plots.positions([past.index[-1], *self.table["time"]])
        middle, lower, upper = ([past.iloc[-1], *self.table[k]] for k in self.table.columns[1:])
        label = f"{100 * self.level:g}% interval"
        axes.plot(times, middle, color=plots.ACCENT, linewidth=2.2, label="Forecast")
        axes.fill_between(times, lower, upper, color=plots.ACCENT, alpha=0.2, lw=0, label=label)
        plots.legend(figure)
        return figure

    def __repr__(self) -> str:
        return "\n".join([self.table.to_string(index=False), *self.summary()])

    def _against_simple(self) -> list[str]:
        errors = self.backtest["MASE"].drop(COMBINATION)
        is_simple = errors.index.isin([*SIMPLE, *WITH_DRIVERS])
        if is_simple.all():
            return []
        simple, others = errors[is_simple], errors[~is_simple]
        best = f"{simple.index[0]} (MASE {simple.iloc[0]:.2f})"
        losers, winners = others[others > simple.iloc[0]], others[others < simple.iloc[0]]
        return [
            f"The best simple method, {best}, {verb} "
            + list_briefly((f"{name} ({error:.2f})" for name, error in group.items()), 8)
            + "."
            for verb, group in (("beats", losers), ("loses to", winners))
            if len(group)
        ]
