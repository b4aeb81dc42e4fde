"""Drawing a chapter's readings: one chart of all, and controls that pick one."""

import json
import textwrap
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np

from co2lib import plots
from co2lib.report.claims import OUTCOMES, Claim, verdict_badge
from co2lib.report.judge import CONTRADICTED, INCONCLUSIVE, SUPPORTED
from co2lib.report.readings import as_typed, reading_of

_LOOKS = {
    SUPPORTED: ("o", plots.PALETTE[0]),
    CONTRADICTED: ("X", plots.ACCENT),
    INCONCLUSIVE: ("D", plots.GREY),
}
_MOST_PANELS = 4
_AXES = {"ratio": ("Error ratio", 1), "share": ("Share of reruns", 0.5)}

# The handler is an attribute, so that it works in any number of copies on one page.
_SHOW_CHOSEN = (
    "const chosen = JSON.stringify([...this.querySelectorAll('select')].map(s => s.value));"
    "for (const part of this.querySelectorAll('[data-reading]'))"
    " part.hidden = part.dataset.reading != chosen"
)
_ENABLE = "document.querySelectorAll('.co2-readings fieldset').forEach(f => f.hidden = false)"


def verdict_look(verdict: str) -> tuple[str, str]:
    """The marker and the colour of a verdict in a chart."""
    return _LOOKS.get(OUTCOMES.get(verdict, verdict), ("s", plots.INK))


def chart(rows: Sequence[Claim], titles: Mapping[str, str]) -> Any:
    """A line per reading and a panel per claim, with the effect, its interval and the verdict."""
    readings = list(dict.fromkeys(map(_values, rows)))
    titles = dict(list(titles.items())[:_MOST_PANELS])
    height = 1.9 + 0.19 * len(readings)
    figure, _ = plots.figure(len(titles), len(titles), height=height, sharey=True)
    for axes, (key, title) in zip(figure.axes, titles.items()):
        own = [row for row in rows if row["id"] == key]
        for row in own:
            place, (marker, colour) = readings.index(_values(row)), verdict_look(row["verdict"])
            axes.plot([row["low"], row["high"]], [place, place], color=colour, linewidth=1.2)
            axes.plot(row["ours"], place, marker, color=colour, ms=5, label=row["verdict"])
        label, mark = _AXES.get(own[0]["scale"], ("Our number", own[0]["paper"]))
        if np.isfinite(mark):
            axes.axvline(mark, color=plots.GREY, linestyle="--", linewidth=1)
        _fit_axis(axes, np.array([[row["ours"], row["low"], row["high"]] for row in own]), mark)
        axes.axhspan(-0.5, 0.5, color=plots.GREY, alpha=0.15, linewidth=0)
        axes.set_title(plots.plain(textwrap.fill(title, 66 // len(titles))), size=8.5)
        axes.set(xlabel=label, ylim=(len(readings) - 0.5, -0.5))
        axes.grid(False, axis="y")
        plots.tidy_ticks(axes.xaxis)
        if axes.get_xscale() == "linear":
            axes.locator_params("x", nbins=3)
    figure.axes[0].set_yticks(range(len(readings)), [", ".join(each) for each in readings], size=8)
    figure.axes[0].set_ylabel(plots.plain(", ".join(reading_of(rows[0]))))
    plots.legend(figure)
    return figure


def picker(rows: Sequence[Claim], titles: Mapping[str, str], source: str) -> str:
    """A menu per fork over the chosen reading's results. Without scripts, the main one shows."""
    readings = list(dict.fromkeys(map(_values, rows)))
    menus = []
    for name, values in zip(reading_of(rows[0]), zip(*readings)):
        options = "".join(f"<option>{escape(value)}</option>" for value in dict.fromkeys(values))
        menus.append(f'<label>{escape(name)} <select autocomplete="off">{options}</select></label>')
    parts = []
    for reading in readings:
        own = [row for row in rows if _values(row) == reading and row["id"] in titles]
        lines = "".join(
            f'<tr><td>{escape(titles[row["id"]])}<br><span class="co2-evidence">'
            f"{escape(row['evidence'])}</span></td><td>{verdict_badge(row)}</td></tr>"
            for row in own
        )
        key = escape(json.dumps(reading, separators=(",", ":"), ensure_ascii=False))
        parts.append(
            f'<div data-reading="{key}"{"" if reading == readings[0] else " hidden"}>'
            f'<table class="co2-verdicts">{lines}</table>'
            f'<p class="co2-caption">{escape(source)} To run this reading yourself:</p>'
            f'<code class="co2-command">{escape(own[0]["command"])}</code></div>'
        )
    return (
        f'<div class="co2-readings" onchange="{escape(_SHOW_CHOSEN)}">'
        f"<fieldset hidden><legend>Pick a reading</legend>{''.join(menus)}</fieldset>"
        f'<div aria-live="polite">{"".join(parts)}</div></div><script>{_ENABLE}</script>'
    )


def _fit_axis(axes: Any, effects: Any, mark: float) -> None:
    """An interval far wider than the effects' own range runs off the panel, or it would hide it."""
    if (effects > 0).all() and effects.max() > 10 * effects.min():
        axes.set_xscale("log")
    elif (span := np.ptp(shown := np.append(effects[:, 0], mark))) > 0 and np.ptp(
        effects
    ) > 8 * span:
        axes.set_xlim(shown.min() - span / 2, shown.max() + span / 2)


def _values(row: Claim) -> tuple[str, ...]:
    return tuple(map(as_typed, reading_of(row).values()))
