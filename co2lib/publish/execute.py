"""Executing chapters, several at a time, and reusing identical earlier executions."""

import re
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import Any

import joblib
import nbformat
import numpy as np
import papermill
from nbformat import NotebookNode

from co2lib.base.cache import Cache, default_folder
from co2lib.base.checks import InputError
from co2lib.data.downloads import checksum
from co2lib.publish.kernel import KernelDied, Kernels
from co2lib.publish.settings import Values
from co2lib.report import parameters, sources
from co2lib.report.parameters import PAPER_DATA


class ChapterError(InputError):
    """A cell failed."""


def execute_all(book: Mapping[str, Values], say: Callable[[str], None]) -> dict[str, NotebookNode]:
    """Every chapter, reusing any identical earlier execution.

    Two run at a time, on half of the cores each, since much of a chapter cannot use more than one.
    """
    cache = Cache(default_folder() / "notebooks", "notebooks")
    keys = {chapter: _key(chapter, values) for chapter, values in book.items()}
    done = {
        chapter: nbformat.reads(entry["notebook"].tobytes().decode(), 4)
        for chapter, key in keys.items()
        if (entry := cache.get(key))
    }
    pending = [chapter for chapter in book if chapter not in done]
    say(f"Executing {len(pending)} of {len(book)} chapters")
    with _lanes(max(1, min(2, len(pending), joblib.cpu_count()))) as (pool, kernels):
        jobs = {
            pool.submit(_timed, kernels, chapter, book[chapter]): chapter for chapter in pending
        }
        for count, job in enumerate(as_completed(jobs), 1):
            chapter, (notebook, seconds) = jobs[job], job.result()
            text = nbformat.writes(notebook).encode()
            cache.put(keys[chapter], {"notebook": np.frombuffer(text, np.uint8)})
            done[chapter] = notebook
            say(f"[{count}/{len(pending)}] {chapter}: {seconds:.0f} s")
    return {chapter: done[chapter] for chapter in book}


def execute(chapter: str, values: Values) -> NotebookNode:
    """The executed notebook."""
    with _lanes(1) as (pool, kernels):
        return pool.submit(_execute, kernels, chapter, values, chapter).result()


@contextmanager
def _lanes(count: int) -> Iterator[tuple[ThreadPoolExecutor, Kernels]]:
    """Threads that wait for kernels, so that the main one is free to end them on Ctrl-C."""
    kernels = Kernels({"LOKY_MAX_CPU_COUNT": str(max(1, joblib.cpu_count() // count))})
    pool = ThreadPoolExecutor(count)
    try:
        yield pool, kernels
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        kernels.stop()
        pool.shutdown()


def _key(chapter: str, values: Values) -> str:
    files = [sources.notebook_path(chapter), *parameters.own_files(chapter, values).values()]
    return repr((chapter, values, [checksum(path) for path in files]))


def _timed(kernels: Kernels, chapter: str, values: Values) -> tuple[NotebookNode, float]:
    started = time.monotonic()
    return _execute(kernels, chapter, values), time.monotonic() - started


def _execute(kernels: Kernels, chapter: str, values: Values, progress: str = "") -> NotebookNode:
    notebook = nbformat.read(sources.notebook_path(chapter), as_version=4)
    numbers = {cell.id: number for number, cell in enumerate(notebook.cells, 1)}
    cells = {cell.source: cell.id for cell in notebook.cells}
    if "data" in parameters.own_files(chapter, values):
        notebook.cells = [c for c in notebook.cells if PAPER_DATA not in c.metadata.get("tags", ())]
    try:
        notebook = kernels.execute(notebook, values, progress)
    except papermill.PapermillExecutionError as error:
        number = numbers.get(cells.get(error.source), error.cell_index + 1)
        raise ChapterError(_failure(chapter, number, error)) from None
    except KernelDied as error:
        raise ChapterError(f"{chapter}: {error}") from None
    notebook.metadata.papermill.update(input_path=f"notebooks/{chapter}.ipynb")
    return notebook


def _failure(chapter: str, number: int, error: Any) -> str:
    if error.ename == "InputError":  # the reader's own input: the message says it all
        return f"{chapter}, cell {number}: {error.evalue}"
    trace = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(error.traceback))
    return f"{chapter}, cell {number} failed with {error.ename}: {error.evalue}\n{trace}"
