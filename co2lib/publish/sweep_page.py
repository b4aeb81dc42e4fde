"""A sweep's page: how each claim's number and verdict move with each parameter."""

import base64
from collections import Counter, defaultdict
from collections.abc import Mapping
from html import escape
from typing import Any
from urllib.parse import quote

import numpy as np

from co2lib import plots
from co2lib.publish.grid import Grid, as_text
from co2lib.publish.page import document
from co2lib.publish.settings import Run
from co2lib.report.claims import Claim, badge, verdict_badge
from co2lib.report.exhibits import wrapped
from co2lib.report.readings_view import verdict_look
from co2lib.report.text import format_number

Points = Mapping[str, Mapping[str, Any]]
_MOST_TICKS = 8


def page(
    base: Run,
    grid: Grid,
    points: Points,
    claims: Mapping[str, list[Any]],
    failures: Mapping[str, str],
) -> str:
    """Claims whose verdict changes come first."""
    by_id: dict[str, dict[str, Claim]] = defaultdict(dict)
    for name, found in claims.items():
        for claim in found:
            by_id[claim["id"]][name] = claim
    moving = [key for key, at in by_id.items() if len({c["verdict"] for c in at.values()}) > 1]
    ordered = [by_id[key] for key in dict.fromkeys([*moving, *by_id])]
    links = {name: quote(f"{name}/{base.source.name}.html") for name in points}

    title = f"A sweep of {base.source.name}"
    axes = "; ".join(f"{key}: {', '.join(map(as_text, values))}" for key, values in grid.items())
    changed = [
        f"{key} = {as_text(value)}"
        for key, value in base.values.items()
        if key not in grid and value != base.source.parameters[key].default
    ]
    facts = [
        f"{len(points) - len(failures)} of {len(points)} points ran, over {axes}.",
        f"Every point has {', '.join(changed)}." if changed else "",
        f"Only these sections ran: {', '.join(base.only)}." if base.only else "",
        f"The verdict changes for {len(moving)} of {len(by_id)} claims.",
    ]
    parts = [
        f'<h1>{escape(title)}</h1><p>{escape(" ".join(facts))} <a href="sweep.csv">CSV</a></p>'
    ]
    if failures:
        items = "".join(f"<li><b>{escape(k)}</b>: {escape(v)}</li>" for k, v in failures.items())
        parts.append(f"<h2>Failed points</h2><ul>{items}</ul>")
    parts.append(_overview(ordered))
    parts += [_section(at, grid, points, links) for at in ordered]
    items = "".join(
        f'<li><a href="{links[k]}">{escape(k)}</a></li>' for k in links if k not in failures
    )
    parts.append(f"<h2>Each point's own page</h2><ul>{items}</ul>")
    return document(title, wrapped("".join(parts)))


def _overview(claims: list[dict[str, Claim]]) -> str:
    rows = []
    for at in claims:
        first = next(iter(at.values()))
        counts = Counter(claim["verdict"] for claim in at.values())
        link = f'<a href="#claim-{quote(first["id"])}">{escape(first["claim"])}</a>'
        tally = " ".join(badge(verdict, f"× {count}") for verdict, count in counts.items())
        rows.append(f"<tr><td>{link}</td><td>{tally}</td></tr>")
    head = "<tr><th>Claim</th><th>Points</th></tr>"
    return f'<table class="co2-verdicts">{head}{"".join(rows)}</table>' if rows else ""


def _section(at: dict[str, Claim], grid: Grid, points: Points, links: Mapping[str, str]) -> str:
    first = next(iter(at.values()))
    image = base64.b64encode(plots.png(_chart(at, grid, points))).decode()
    rows = "".join(
        f'<tr><td><a href="{links[name]}#claim-{quote(claim["id"])}">{escape(name)}</a><br>'
        f"{escape(claim['evidence'])}</td><td>{format_number(claim['ours'])}</td>"
        f"<td>{verdict_badge(claim)}</td></tr>"
        for name, claim in at.items()
    )
    return (
        f'<h2 id="claim-{quote(first["id"])}">{escape(first["claim"])}</h2>'
        f'<img alt="The claim at each value of each parameter" src="data:image/png;base64,{image}">'
        "<details><summary>Point by point</summary>"
        f'<table class="co2-verdicts">{rows}</table></details>'
    )


def _chart(at: dict[str, Claim], grid: Grid, points: Points) -> Any:
    """A panel per parameter, and a mark per point. Without numbers, the marks show verdicts."""
    verdicts = np.array([claim["verdict"] for claim in at.values()])
    heights = np.array([claim["ours"] for claim in at.values()], float)
    numbered, paper = np.isfinite(heights).any(), next(iter(at.values()))["paper"]
    if not numbered:
        kinds, heights = np.unique(verdicts, return_inverse=True)
    figure, _ = plots.figure(len(grid), height=2.3, sharey=True)
    for axes, (key, values) in zip(figure.axes, grid.items()):
        places = np.array([values.index(points[name][key]) for name in at], float)
        for place in np.unique(places):  # side by side, so that equal results all show
            here = places == place
            places[here] += np.linspace(-0.25, 0.25, here.sum() + 2)[1:-1]
        for verdict in dict.fromkeys(verdicts):
            marker, colour = verdict_look(verdict)
            chosen = verdicts == verdict
            axes.plot(places[chosen], heights[chosen], marker, color=colour, ms=6, label=verdict)
        if numbered and np.isfinite(paper):
            axes.axhline(paper, color=plots.GREY, linestyle="--", label="the paper's number")
        ticks = range(0, len(values), -(-len(values) // _MOST_TICKS))
        axes.set_xticks(ticks, [plots.plain(as_text(values[k])[-18:]) for k in ticks])
        axes.set(xlabel=plots.plain(key), xlim=(-0.5, len(values) - 0.5))
    if numbered:
        figure.axes[0].set_ylabel("Our number")
    else:
        figure.axes[0].set(
            yticks=range(len(kinds)), yticklabels=kinds, ylim=(-0.5, len(kinds) - 0.5)
        )
    plots.legend(figure)
    return figure
