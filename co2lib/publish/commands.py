"""What `co2lib run` and `co2lib build` do."""

import importlib.util
import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from co2lib.base.checks import InputError
from co2lib.publish import results, settings
from co2lib.publish.output import OutputFolder
from co2lib.report import parameters, sources

Say = Callable[[str], None]


def run(
    chapter: str,
    profile: str,
    offline: bool,
    assignments: Iterable[str],
    out: Path,
    scheduler: str | None = None,
) -> Path:
    """Execute one chapter into `out`, and return its page."""
    values = settings.resolve(chapter, profile, offline, assignments)
    inputs = [sources.notebook_path(chapter), *parameters.own_files(chapter, values).values()]
    folder = OutputFolder(out, f"run {chapter}", inputs)
    folder.check([f"{chapter}.html", *results.expected_files(chapter)])
    _prepare([values], scheduler)
    from co2lib.publish import execute, page

    notebook = execute.execute(chapter, values)
    html = page.notebook_page(sources.title(chapter), notebook)
    files = results.result_files(chapter, notebook) | {f"{chapter}.html": html.encode()}
    folder.publish(files)
    return out / f"{chapter}.html"


def build(
    profile: str,
    offline: bool,
    assignments: Iterable[str],
    out: Path,
    scheduler: str | None = None,
    say: Say = print,
) -> Path:
    """Execute every chapter, render the site into `out`, and return its front page."""
    assignments = list(assignments)
    book = settings.resolve_book(profile, offline, assignments)
    inputs = [
        path for c, values in book.items() for path in parameters.own_files(c, values).values()
    ]
    folder = OutputFolder(out, "build", inputs)
    expected = [f"results/{c}/{name}" for c in book for name in results.expected_files(c)]
    folder.check([*expected, "results/build.json", "html/**/*.html"])
    _prepare(book.values(), scheduler)
    from co2lib.publish import execute, site

    notebooks = execute.execute_all(book, say)
    files = {
        f"results/{chapter}/{name}": content
        for chapter, notebook in notebooks.items()
        for name, content in results.result_files(chapter, notebook).items()
    }
    label = profile + ", offline" * (offline and profile != "quick")
    files["results/build.json"] = json.dumps({"profile": label, "changes": assignments}).encode()
    say("Rendering the site")
    rendered = site.render(notebooks, label + ", with changed parameters" * bool(assignments))
    files |= {f"html/{name}": content for name, content in rendered.items()}
    folder.publish(files)
    return out / "html" / "index.html"


def _prepare(chapters: Iterable[settings.Values], scheduler: str | None) -> None:
    settings.check_downloads(chapters)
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
