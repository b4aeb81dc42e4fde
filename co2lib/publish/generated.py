"""Sections of the book's pages that are written from the code and from the chapters' results."""

import base64
import functools
import inspect
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape as html_escape
from importlib.metadata import entry_points

import click

from co2lib.data.catalogue import TABLES
from co2lib.data.downloads import DOWNLOADS
from co2lib.optimizers import optimizers
from co2lib.publish import record, results, settings, sources
from co2lib.report import claims
from co2lib.report.exhibits import wrapped


@dataclass
class Build:
    """The profile that is being built, and each chapter's files."""

    profile: str
    files: Callable[[str], dict[str, bytes]]

    def __post_init__(self) -> None:
        self.files = functools.cache(self.files)

    def claims(self) -> dict[str, list[claims.Claim]]:
        found = {c: results.read_claims(self.files(c)["claims.csv"]) for c in sources.chapters()}
        return {chapter: list(rows) for chapter, rows in found.items() if rows}


def scoreboard(build: Build) -> str:
    """Every chapter's verdicts, folded behind a tally."""
    recorded = {} if build.profile == "paper" else record.recorded()
    parts = []
    for chapter, rows in build.claims().items():
        full = recorded[chapter].claims if chapter in recorded else {}
        tally = f"<span>{_tally(rows)}</span>"
        if full:
            tally = f"<span>This build: {_tally(rows)}</span>"
            tally += f"<span>Recorded full run: {_tally(full.values())}</span>"
        table = claims.verdicts_html(rows, f"../notebooks/{chapter}.html", full)
        heading = f"<b>{html_escape(sources.Source.find(chapter).title)}</b>{tally}"
        parts.append(f'<details class="co2-score"><summary>{heading}</summary>{table}</details>')
    note = f"This site was built with the profile *{build.profile}*."
    if recorded:
        note += " Beside its verdicts stand those recorded from a run at the full protocols."
    return f"{wrapped(''.join(parts))}\n\n{note}"


def cover(build: Build) -> str:
    """The tournament's opening figure."""
    image = base64.b64encode(build.files("tournament")["cover.png"]).decode()
    caption = (
        f"All {len(optimizers())} optimizers, best first. The taller the stem, the worse a "
        "method gets when the optimum leaves the centre of the box, where the classical "
        "benchmarks put it."
    )
    picture = f'<img class="co2-cover" alt="{caption}" src="data:image/png;base64,{image}">'
    link = '<a href="../notebooks/tournament.html">The tournament</a>'
    return wrapped(f'{picture}<p class="co2-caption">{caption} {link}</p>') + "\n"


def optimizer_catalogue(_: Build) -> str:
    entries = optimizers().items()
    rows = [[f"[`{n}`](#{n})", each.title, each.cost, each.basis] for n, each in entries]
    parts = [_table(["Name", "Algorithm", "Evaluations per iteration", "Follows"], rows)]
    parts.append("## Sources and departures")
    for name, each in entries:
        options = ", ".join(f"`{key}={value}`" for key, value in each.options.items()) or "none"
        notes = inspect.getdoc(sys.modules[each.rule.__module__])
        facts = f"Options: {options}. Fewest agents: {each.fewest_agents}."
        parts.append(f"### {name}\n\n**{each.title}.** {notes}\n\n{facts}")
    return "\n\n".join(parts)


def parameter_lists(_: Build) -> str:
    parts = []
    for chapter in sources.chapters():
        run = settings.resolve(chapter, "paper", False, [])
        full = run.values
        items = [
            f"- `{each}`: {each.meaning}."
            + ("" if full.get(name) == each.default else f" **In `paper`: `{full[name]!r}`.**")
            for name, each in run.source.parameters.items()
        ]
        parts += [f"## {chapter}", "\n".join(items)]
    return "\n\n".join(parts)


def command_help(_: Build) -> str:
    (entry,) = entry_points(group="console_scripts", name="co2lib")
    main = entry.load()
    top = click.Context(main, info_name="co2lib", terminal_width=84, show_default=True)
    return "\n\n".join(
        f"### co2lib {name}\n\n```text\n{command.get_help(click.Context(command, top, name))}\n```"
        for name, command in main.commands.items()
    )


def table_credits(_: Build) -> str:
    return "\n".join(
        f"- `{name}`: {each.content}. **Credit:** {each.credit}. **Terms:** {each.terms}."
        for name, each in TABLES.items()
    )


def download_list(_: Build) -> str:
    rows = [[f"`{name}`", f"[{each.filename}]({each.url})"] for name, each in DOWNLOADS.items()]
    return _table(["Download", "Save it as"], rows)


SECTIONS = {
    each.__name__: each
    for each in (
        *(scoreboard, cover, optimizer_catalogue, parameter_lists),
        *(command_help, table_credits, download_list),
    )
}


def _tally(rows: Iterable[claims.Claim]) -> str:
    counts = Counter(claim["verdict"] for claim in rows)
    return " ".join(claims.badge(v, counts[v]) for v in claims.VERDICTS if counts[v])


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", r"\|") for c in line) + " |" for line in lines
    )
