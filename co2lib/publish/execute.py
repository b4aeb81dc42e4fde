"""Executing notebooks, several at a time, and reusing identical earlier executions."""

import re
import time
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from typing import Any

import joblib
import nbformat
import numpy as np
import papermill
from nbformat import NotebookNode

from co2lib.base.cache import Cache, default_folder
from co2lib.base.checks import InputError
from co2lib.publish import editing
from co2lib.publish.kernel import KernelDied, Kernels
from co2lib.publish.settings import Run

Say = Callable[[str], None]


class ChapterError(InputError):
    """A cell failed."""


Outcome = tuple[str, NotebookNode | ChapterError, float]


def execute(run: Run) -> NotebookNode:
    """The executed notebook."""
    [(_, outcome, _)] = execute_each({run.source.name: run}, lanes=1)
    if isinstance(outcome, ChapterError):
        raise outcome
    return outcome


def execute_book(book: Mapping[str, Run], say: Say) -> dict[str, NotebookNode]:
    """Every chapter, reusing any identical earlier execution.

    Two run at a time, on half of the cores each, since much of a chapter cannot use more than one.
    """
    cache = Cache(default_folder() / "notebooks", "notebooks")
    keys = {chapter: run.identity for chapter, run in book.items()}
    done = {
        chapter: nbformat.reads(entry["notebook"].tobytes().decode(), 4)
        for chapter, key in keys.items()
        if (entry := cache.get(key))
    }
    pending = {chapter: run for chapter, run in book.items() if chapter not in done}
    say(f"Executing {len(pending)} of {len(book)} chapters")
    with closing(execute_each(pending, lanes=2)) as outcomes:
        for count, (chapter, outcome, seconds) in enumerate(outcomes, 1):
            if isinstance(outcome, ChapterError):
                raise outcome
            text = nbformat.writes(outcome).encode()
            cache.put(keys[chapter], {"notebook": np.frombuffer(text, np.uint8)})
            done[chapter] = outcome
            say(f"[{count}/{len(pending)}] {chapter}: {seconds:.0f} s")
    return {chapter: done[chapter] for chapter in book}


def execute_each(runs: Mapping[str, Run], lanes: int) -> Generator[Outcome, None, None]:
    """Yield each run's label, its notebook or `ChapterError`, and its seconds, as it ends.

    Threads wait for the kernels, so that the main one is free to end them on Ctrl-C.
    """
    lanes = max(1, min(lanes, len(runs), joblib.cpu_count()))
    limits = {"LOKY_MAX_CPU_COUNT": str(joblib.cpu_count() // lanes)}
    if lanes > 1:  # threads that spin while another kernel has their core slow both sixfold
        limits |= dict.fromkeys(["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"], "1")
    kernels = Kernels(limits)

    def timed(label: str) -> Outcome:
        started = time.monotonic()
        outcome = _outcome(kernels, runs[label], label if len(runs) == 1 else "")
        return label, outcome, time.monotonic() - started

    pool = ThreadPoolExecutor(lanes)
    try:
        for job in as_completed(pool.submit(timed, label) for label in runs):
            yield job.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        kernels.stop()
        pool.shutdown()


def _outcome(kernels: Kernels, run: Run, progress: str) -> NotebookNode | ChapterError:
    name, notebook = run.source.name, editing.prepared(run)
    numbers = {cell.source: cell.metadata.get("co2lib_cell") for cell in notebook.cells}
    try:
        notebook = kernels.execute(notebook, run.values, progress)
    except papermill.PapermillExecutionError as error:
        return ChapterError(_failure(name, numbers.get(error.source, error.cell_index + 1), error))
    except KernelDied as error:
        return ChapterError(f"{name}: {error}")
    notebook.metadata.papermill.update(input_path=f"{name}.ipynb")
    return editing.finished(notebook)


def _failure(chapter: str, number: int, error: Any) -> str:
    if error.ename == "InputError":  # the reader's own input: the message says it all
        return f"{chapter}, cell {number}: {error.evalue}"
    trace = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(error.traceback))
    return f"{chapter}, cell {number} failed with {error.ename}: {error.evalue}\n{trace}"
