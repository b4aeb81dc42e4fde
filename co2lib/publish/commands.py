"""What `co2lib run` and `co2lib build` do."""

import importlib.util
import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from co2lib.base.checks import InputError
from co2lib.publish import settings
from co2lib.publish.output import OutputFolder
from co2lib.publish.settings import Run


def run(
    notebook: str,
    profile: str,
    offline: bool,
    assignments: Iterable[str],
    out: Path,
    scheduler: str | None = None,
    only: Iterable[str] = (),
) -> Path:
    """Execute one notebook into `out`, and return its page."""
    planned = settings.resolve(notebook, profile, offline, assignments, only)
    folder = checked_folder(planned, out)
    prepare([planned], scheduler)
    from co2lib.publish import execute

    folder.publish(run_files(planned, execute.execute(planned)))
    return out / f"{planned.source.name}.html"


def build(
    profile: str,
    offline: bool,
    assignments: Iterable[str],
    out: Path,
    scheduler: str | None = None,
    say: Callable[[str], None] = print,
) -> Path:
    """Execute every chapter, render the site into `out`, and return its front page."""
    assignments = list(assignments)
    book = settings.resolve_book(profile, offline, assignments)
    folder = OutputFolder(out, "build", [path for each in book.values() for path in each.inputs])
    expected = [f"results/{c}/{name}" for c in book for name in book[c].source.expected_files]
    folder.check([*expected, "results/build.json", "html/**/*.html"])
    prepare(book.values(), scheduler)
    from co2lib.publish import execute, results, site

    notebooks = execute.execute_book(book, say)
    files = {
        f"results/{chapter}/{name}": content
        for chapter, notebook in notebooks.items()
        for name, content in results.result_files(chapter, notebook).items()
    }
    label = f"{profile}, offline" if offline and profile != "quick" else profile
    files["results/build.json"] = json.dumps({"profile": label, "changes": assignments}).encode()
    say("Rendering the site")
    rendered = site.render(notebooks, f"{label}, with changed parameters" if assignments else label)
    files |= {f"html/{name}": content for name, content in rendered.items()}
    folder.publish(files)
    return out / "html" / "index.html"


def checked_folder(planned: Run, out: Path) -> OutputFolder:
    """The folder for one run, once it is sure that writing there would harm nothing."""
    folder = OutputFolder(out, f"run {planned.source.name}", planned.inputs)
    folder.check([f"{planned.source.name}.html", *planned.source.expected_files])
    return folder


def run_files(planned: Run, notebook: Any) -> dict[str, bytes]:
    """What one run writes: its notebook, its exhibits and its page."""
    from co2lib.publish import page, results

    name = planned.source.name
    html = page.notebook_page(name, notebook)
    return results.result_files(name, notebook) | {f"{name}.html": html.encode()}


def prepare(runs: Iterable[Run], scheduler: str | None) -> None:
    """Check the downloads and the cluster, before any work."""
    settings.check_downloads(runs)
    if scheduler:
        _check_cluster(scheduler)
        os.environ["CO2LIB_SCHEDULER"] = scheduler  # the chapters' kernels inherit it
    # On a new machine this builds Matplotlib's font cache, whose notice would land in a cell.
    importlib.import_module("matplotlib.font_manager")


def _check_cluster(address: str) -> None:
    if not importlib.util.find_spec("distributed"):
        raise InputError('--scheduler needs Dask: pip install ".[dask]"')
    from distributed import Client

    try:
        Client(address, timeout=5).close()
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
