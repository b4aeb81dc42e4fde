"""Commands in awkward surroundings, and how they end."""

import functools
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import psutil
import pytest

pytestmark = pytest.mark.usefixtures("tiny_book")
CO2LIB = [sys.executable, "-m", "co2lib"]
ENDLESS = """\
import os, pathlib
from co2lib.base.jobs import run_jobs

def spin():
    pathlib.Path(f"worker-{os.getpid()}").touch()
    while True:
        pass

run_jobs(spin, [(), ()], n_jobs=2)"""


def replace_work(source):
    notebook = nbformat.read("notebooks/tiny.ipynb", 4)
    notebook.cells[2:] = [nbformat.v4.new_code_cell(source)]
    nbformat.write(notebook, "notebooks/tiny.ipynb")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("how", ["run, Ctrl-C", "build, kill", "script, kill -9"])
def test_an_ending_leaves_no_worker_and_no_traceback(how):
    replace_work(ENDLESS)
    commands = {"run": [*CO2LIB, "run", "tiny"], "build": [*CO2LIB, "build"]}
    command = commands.get(how.split(",")[0], [sys.executable, "-c", ENDLESS])
    # A shell's background job ignores Ctrl-C, and its children would inherit that.
    as_typed = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    how_started = {"start_new_session": True, "preexec_fn": as_typed}
    with subprocess.Popen(command, stderr=subprocess.PIPE, **how_started) as job:
        try:
            wait_until(lambda: len(list(Path().glob("worker-*"))) == 2)
            family = psutil.Process(job.pid).children(recursive=True)
            if how.endswith("Ctrl-C"):
                os.killpg(job.pid, signal.SIGINT)  # a terminal signals the whole group
            else:
                job.send_signal(signal.SIGKILL if how.endswith("-9") else signal.SIGTERM)
            errors = job.communicate(timeout=30)[1]
        finally:
            job.kill()
    wait_until(lambda: not any(map(is_running, family)), 10)
    if not how.startswith("script"):
        assert (job.returncode, errors) == (130, b"Interrupted.\n")


def test_a_pipe_without_unicode_is_no_fault():
    Path("series.csv").write_text(
        "year,CO₂\n" + "".join(f"20{k},{k}\n" for k in range(10, 25)), "utf-8"
    )
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [*CO2LIB, "forecast", "series.csv", "--target", "co2"]
    assert (
        b"2029" in subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    )


def test_a_registered_python3_kernel_is_not_used(command, monkeypatch):
    Path("kernels/python3").mkdir(parents=True)
    specification = {"argv": ["false"], "display_name": "Another Python", "language": "python"}
    Path("kernels/python3/kernel.json").write_text(json.dumps(specification))
    monkeypatch.setenv("JUPYTER_PATH", str(Path.cwd()))
    replace_work(f"import sys\nassert sys.executable == {sys.executable!r}")
    assert "tiny.html" in command("run", "tiny")


def test_a_dead_kernels_last_words_are_shown(command, monkeypatch):
    Path("ipykernel_launcher.py").write_text("raise SystemExit('no such library')")
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()))
    message = command("run", "tiny", fails=True)
    assert "no such library" in message and message.count("\n") == 1


def test_an_unusable_cache_costs_no_result(command, monkeypatch):
    monkeypatch.setenv("CO2LIB_CACHE", str(Path("_toc.yml", "inside a file").absolute()))
    assert "Going on without the cache" in command("build")
    assert Path("_build/results/tiny/claims.csv").exists()


def test_the_library_works_where_numba_can_keep_nothing():
    code = """
import pathlib, tempfile
def refuse(*_, **__):
    raise PermissionError
tempfile.TemporaryFile = refuse  # how numba tries each folder for its cache
from co2lib.base.compiling import cos
import numpy as np
print(cos(np.zeros(1)))"""
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"[1.]"]


def test_a_mac_gets_one_openmp_thread_before_anything_loads_it():
    code = "import sys; sys.platform = 'darwin'; import co2lib"
    code += "; import os; print(os.environ['OMP_NUM_THREADS'])"
    environment = {k: v for k, v in os.environ.items() if k != "OMP_NUM_THREADS"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).strip() == b"1"
