"""From a profile and a command line to checked runs of notebooks, before any work."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from co2lib.base.cache import source_digest
from co2lib.base.checks import InputError, unknown
from co2lib.data.downloads import DOWNLOADS, checksum, fetch
from co2lib.publish import sources
from co2lib.publish.sections import checked_sections
from co2lib.publish.sources import Source
from co2lib.report.parameters import Parameter, own_files
from co2lib.report.recorded import book_root, record_path


@dataclass(frozen=True)
class Run:
    """A notebook, its parameters' values, and the sections to run (or none, for all)."""

    source: Source
    values: dict[str, Any]
    only: tuple[str, ...] = ()

    @property
    def own_files(self) -> dict[str, Path]:
        return own_files(self.source.parameters, self.values)

    @property
    def inputs(self) -> list[Path]:
        return [self.source.path, *self.own_files.values()]

    @property
    def identity(self) -> str:
        """Text that changes with anything that we know to change the results."""
        files = [*self.own_files.values(), record_path()]
        data = [checksum(path) for path in files if path.exists()]
        return repr(
            (self.source.name, self.source.text, self.values, self.only, data, source_digest())
        )

    @property
    def downloads(self) -> set[str]:
        return set(filter(None, (_download(name, value) for name, value in self.values.items())))

    def changed(self, values: dict[str, Any], offline: bool) -> "Run":
        for name, value in values.items():
            if offline and _download(name, value):
                raise InputError(f"{name}={value} needs a download, which --offline rules out.")
        return Run(self.source, self.values | values, self.only)


def resolve(
    notebook: str, profile: str, offline: bool, assignments: Iterable[str], only: Iterable[str] = ()
) -> Run:
    """Every parameter's value: its default, then the profile's, then that of a NAME=VALUE."""
    source = Source.find(notebook)
    values = {name: p.default for name, p in source.parameters.items() if p.default is not None}
    path = book_root() / "book" / "profiles" / f"{profile}.yml"
    profiles = yaml.safe_load(path.read_text("utf-8")) or {}
    for name, value in profiles.get(source.name, profiles.get(source.original, {})).items():
        if name not in source.parameters:
            raise unknown(f"parameter of {source.name} in {path.name}", name, source.parameters)
        if not (offline and _download(name, value)):
            values[name] = value
    given = {
        p.name: p.parse(text) for p, text in (split_assignment(source, a) for a in assignments)
    }
    values = {name: source.parameters[name].checked(v) for name, v in (values | given).items()}
    return Run(source, values, checked_sections(source, only)).changed(given, offline)


def split_assignment(source: Source, assignment: str) -> tuple[Parameter, str]:
    """The parameter that NAME=TEXT names, and the text."""
    name, equals, text = assignment.partition("=")
    if name not in source.parameters:
        raise unknown(f"parameter of {source.name}", name, source.parameters)
    if not equals:
        raise InputError(f"Give a value, as in -p {name}={source.parameters[name].default}")
    return source.parameters[name], text


def resolve_book(profile: str, offline: bool, assignments: Iterable[str]) -> dict[str, Run]:
    """The same for every chapter, from assignments written CHAPTER.NAME=VALUE."""
    own: dict[str, list[str]] = {chapter: [] for chapter in sources.chapters()}
    for assignment in assignments:
        chapter, dot, rest = assignment.partition(".")
        if not dot or "=" in chapter:
            raise InputError(f"Name the chapter, as in -p {list(own)[-1]}.{assignment}")
        if chapter not in own:
            raise unknown("chapter", chapter, own)
        own[chapter].append(rest)
    return {chapter: resolve(chapter, profile, offline, own[chapter]) for chapter in own}


def check_downloads(runs: Iterable[Run]) -> None:
    """Fetch and verify what these runs need, or say what to do about all that is missing."""
    missing = []
    for name in sorted({name for run in runs for name in run.downloads}):
        try:
            if DOWNLOADS[name].folder:
                from co2lib.problems import problem

                problem(f"{name}/f1")
            else:
                fetch(name)
        except InputError as error:
            missing.append(str(error))
    if missing:
        raise InputError("\n".join(missing))


def _download(name: str, value: Any) -> str | None:
    """What a value needs: `data=flights`, `cec2020=official` and `countries=true` each a file."""
    wanted = name if value == "official" or value is True else value if name == "data" else None
    return wanted if isinstance(wanted, str) and wanted in DOWNLOADS else None
