"""What `co2lib sweep` does: run a notebook at every point of a grid, and gather its claims."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from co2lib.publish import commands, settings
from co2lib.publish.grid import as_text, parse_grid, points
from co2lib.publish.output import OutputFolder
from co2lib.publish.settings import Run

_STAMP = ".co2lib-run"  # in a point's folder: a digest of what it ran, so that a sweep resumes
_MOST_LANES = 8  # each is a kernel of up to a gigabyte; further cores go to their workers


def sweep(
    notebook: str,
    axes: Iterable[str],
    profile: str,
    offline: bool,
    assignments: Iterable[str],
    out: Path,
    scheduler: str | None = None,
    only: Iterable[str] = (),
    say: Callable[[str], None] = print,
) -> dict[str, str]:
    """Write a folder per point, `sweep.csv` and `sweep.html`. Return the failed points' errors."""
    assignments = list(assignments)
    base = settings.resolve(notebook, profile, offline, assignments, only)
    grid = parse_grid(base.source, axes, assignments)
    values = points(grid)
    runs = {name: base.changed(point, offline) for name, point in values.items()}
    inputs = {path for run in runs.values() for path in run.inputs}
    summary = OutputFolder(out, f"sweep {base.source.name}", inputs)
    summary.check(["sweep.csv", "sweep.html"])
    folders = {name: commands.checked_folder(run, out / name) for name, run in runs.items()}
    commands.prepare(runs.values(), scheduler)

    # Seeds change last: points that run together then share no fits, and later ones find them kept.
    order = sorted(runs, key=lambda name: grid.get("seed", [None]).index(values[name].get("seed")))
    pending = {name: runs[name] for name in order if not _is_done(runs[name], folders[name])}
    say(f"Running {len(pending)} of {len(runs)} points")
    failures = _run_all(pending, folders, say)

    from co2lib.publish import sweep_page

    finished = {name: point for name, point in values.items() if name not in failures}
    claims = _claims(out, finished)
    page = sweep_page.page(base, grid, values, claims, failures)
    summary.publish({"sweep.csv": _csv(claims, finished, list(grid)), "sweep.html": page.encode()})
    return failures


def _run_all(
    runs: Mapping[str, Run], folders: Mapping[str, OutputFolder], say: Callable[[str], None]
) -> dict[str, str]:
    from co2lib.publish.execute import ChapterError, execute_each

    failures, stamps = {}, {name: _stamp(run) for name, run in runs.items()}
    with closing(execute_each(runs, _MOST_LANES)) as outcomes:
        for count, (name, outcome, seconds) in enumerate(outcomes, 1):
            if isinstance(outcome, ChapterError):
                failures[name] = str(outcome).splitlines()[0]
            else:
                folders[name].publish(
                    commands.run_files(runs[name], outcome) | {_STAMP: stamps[name]}
                )
            ending = "failed" if name in failures else f"{seconds:.0f} s"
            say(f"[{count}/{len(runs)}] {name}: {ending}")
    return failures


def _stamp(run: Run) -> bytes:
    return hashlib.sha256(run.identity.encode()).hexdigest().encode()


def _is_done(run: Run, folder: OutputFolder) -> bool:
    return folder.is_whole(_STAMP) and (folder.path / _STAMP).read_bytes() == _stamp(run)


def _claims(out: Path, names: Iterable[str]) -> dict[str, list[dict[str, Any]]]:
    from co2lib.publish.results import read_claims

    files = {name: out / name / "claims.csv" for name in names}
    return {name: read_claims(file.read_bytes()) for name, file in files.items() if file.exists()}


def _csv(claims: Mapping[str, list[Any]], values: Mapping[str, Any], swept: list[str]) -> bytes:
    import pandas as pd

    from co2lib.report.claims import COLUMNS
    from co2lib.report.tables import to_csv

    rows = [
        [as_text(v) if isinstance(v, list) else v for v in values[name].values()]
        + [claim[column] for column in COLUMNS]
        for name, found in claims.items()
        for claim in found
    ]
    return to_csv(pd.DataFrame(rows, columns=[*swept, *COLUMNS])).encode()
