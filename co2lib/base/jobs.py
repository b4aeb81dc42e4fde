"""Independent jobs on all cores, or on a Dask cluster, with a progress bar."""

import functools
import multiprocessing
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import joblib
from tqdm import tqdm

Key = TypeVar("Key")
Result = TypeVar("Result")


def run_jobs(
    function: Callable[..., Result],
    jobs: Iterable[tuple[Any, ...]],
    *,
    n_jobs: int | None = -1,
    progress: bool = True,
    label: str = "",
) -> list[Result]:
    """`[function(*job) for job in jobs]`, through joblib."""
    results = dict(finished_jobs(function, dict(enumerate(jobs)), n_jobs, progress, label))
    return [results[k] for k in range(len(results))]


def finished_jobs(
    function: Callable[..., Result],
    jobs: Mapping[Key, tuple[Any, ...]],
    n_jobs: int | None = -1,
    progress: bool = True,
    label: str = "",
) -> Iterator[tuple[Key, Result]]:
    """Each job's key and result, as soon as it has one."""
    parallel = joblib.Parallel(1 if len(jobs) < 2 else n_jobs, return_as="generator_unordered")
    tasks = (task(_keyed, key, function, job) for key, job in jobs.items())
    with replacing_workers_quietly(), progress_bar(len(jobs), label, progress) as bar:
        with _hiding_ctrl_c_from_new_workers():
            pairs = parallel(tasks)
        for pair in pairs:
            yield pair
            bar.update()


def task(function: Callable[..., Any], *arguments: Any) -> Any:
    """A call for `joblib.Parallel`, whose worker ends with this process, however that ends."""
    return joblib.delayed(_supervised)(os.getpid(), function, arguments)


def _keyed(key: Key, function: Callable[..., Result], job: tuple[Any, ...]) -> tuple[Key, Result]:
    return key, function(*job)


def _supervised(sender: int, function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
    if type(multiprocessing.current_process()).__name__ == "LokyProcess" and os.getpid() != sender:
        _follow(sender)
    return function(*arguments)


@functools.cache
def _follow(parent: int) -> None:
    """Exit when the parent has gone, and leave Ctrl-C to it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # on Windows, a process keeps its parent's number
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _hiding_ctrl_c_from_new_workers() -> Iterator[None]:
    """A process inherits an ignored signal. Otherwise each worker prints its own traceback."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


@contextmanager
def replacing_workers_quietly() -> Iterator[None]:
    """joblib replaces a worker that grows, as one does by importing torch, and warns of it.

    Where warnings are errors, that one kills joblib's own thread, and the jobs never finish.
    """
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
        yield


@contextmanager
def progress_bar(total: int, label: str = "", show: bool = True) -> Iterator[tqdm]:
    """A bar that appears after a second, in a terminal or a notebook, and leaves no trace."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    line = _NotebookLine() if show and hasattr(shell, "kernel") else None
    hidden = None if show and not line else not show  # None: unless stderr is a terminal
    try:
        with tqdm(total=total, desc=label, file=line, disable=hidden, leave=False, delay=1) as bar:
            yield bar
    finally:
        if line:
            line.clear()


class _NotebookLine:
    """One line of output that is rewritten in place, where stderr would pile up."""

    def __init__(self) -> None:
        self.handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import Pretty, display

        if not text.strip():
            return
        if self.handle:
            self.handle.update(Pretty(text.strip()))
        else:
            self.handle = display(Pretty(text.strip()), display_id=True)

    def flush(self) -> None:
        pass

    def clear(self) -> None:
        if self.handle:
            self.handle.update({"text/html": ""}, raw=True)
