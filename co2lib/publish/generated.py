"""Sections of the book's pages that are written from the code and from the chapters' results."""

import base64
import functools
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import entry_points

import click

from co2lib.data.catalogue import TABLES
from co2lib.data.downloads import DOWNLOADS
from co2lib.optimizers import optimizers
from co2lib.publish import results, settings, sources
from co2lib.report import claims
from co2lib.report.exhibits import wrapped
from co2lib.report.recorded import recorded_claims


@dataclass
class Build:
    """The profile that is being built, and each chapter's files."""

    profile: str
    files: Callable[[str], dict[str, bytes]]

    def __post_init__(self) -> None:
        self.files = functools.cache(self.files)


def findings(build: Build) -> str:
    """For each chapter with a cell tagged `answer`: that answer, and its primary claims."""
    parts = []
    for chapter in sources.chapters():
        source = sources.Source.find(chapter)
        for answer in source.tagged("answer"):
            rows = results.read_claims(build.files(chapter)["claims.csv"])
            primary, page = [row for row in rows if row["primary"]], f"../notebooks/{chapter}"
            table = claims.claims_table(primary, recorded_claims(chapter), f"{page}.html")
            parts += [f"## [{source.title}]({page}.ipynb)", answer, wrapped(table)]
    parts.append(f"This site was built with the profile *{build.profile}*.")
    return "\n\n".join(parts)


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
        *(findings, cover, optimizer_catalogue, parameter_lists),
        *(command_help, table_credits, download_list),
    )
}


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", r"\|") for c in line) + " |" for line in lines
    )
