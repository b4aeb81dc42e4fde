"""No command replaces a file that is not its own."""

import errno
import json
import os
import shutil
from pathlib import Path

import pytest

from co2lib.publish.output import MANIFEST, OutputFolder

pytestmark = pytest.mark.usefixtures("tiny_book")
SERIES = "year,co2\n" + "".join(f"{2000 + k},{k * k}\n" for k in range(15))


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def refused(command, *arguments):
    before = contents(".")
    message = command(*arguments, fails=True)
    assert message.count("\n") == 1 and contents(".") == before  # so no chapter ran, either
    return message


@pytest.mark.parametrize(
    "arguments, name",
    [
        *[("run tiny", name) for name in ("tiny.ipynb", "tiny.html", "claims.csv", "table-1.csv")],
        ("build", "results/tiny/figure-1.png"),
        ("build", "html/index.html"),
        ("forecast series.csv --target co2", "backtest.csv"),
    ],
)
def test_a_users_file_is_named_before_any_work(command, arguments, name):
    Path("series.csv").write_text(SERIES)
    Path("out", name).parent.mkdir(parents=True)
    Path("out", name).write_text("mine")
    assert str(Path("out", name)) in refused(command, *arguments.split(), "--out", "out")


def test_a_command_never_replaces_its_own_input(command):
    Path("series.csv").write_text(SERIES)
    command("forecast", "series.csv", "--target", "co2", "--out", "out")
    again = ["forecast", "out/../out/forecast.csv", "--target", "forecast", "--out", "out"]
    assert "forecast.csv: it is this command's input" in refused(command, *again)
    assert "tiny.ipynb" in refused(command, "run", "tiny", "--out", "notebooks")


def test_another_chapters_results_and_edited_results_are_kept(command):
    shutil.copy("notebooks/tiny.ipynb", "notebooks/other.ipynb")
    command("run", "tiny", "--out", "out")
    assert "claims.csv: it belongs to `co2lib run tiny`" in refused(
        command, "run", "other", "--out", "out"
    )
    Path("out/tiny.ipynb").write_text("my notes")
    assert "tiny.ipynb: it has been changed" in refused(command, "run", "tiny", "--out", "out")


def test_a_name_that_could_not_be_foreseen_is_refused_too():
    Path("mine.csv").write_text("mine")
    with pytest.raises(ValueError, match="mine.csv: co2lib did not write it"):
        OutputFolder(Path(), "test").publish({"new.csv": b"", "mine.csv": b""})
    assert Path("mine.csv").read_text() == "mine" and not Path("new.csv").exists()


def test_a_file_list_of_format_1_is_understood():
    Path("out").mkdir()
    for name in "abc":
        Path("out", name).write_text("old")
    Path("out", MANIFEST).write_text(json.dumps({"test": ["a", "b"], "other": ["c"]}))
    OutputFolder(Path("out"), "test").publish({"a": b"new"})
    OutputFolder(Path("out"), "other").publish({"c": b"new"})
    assert {path.name: path.read_text() for path in Path("out").glob("?")} == {
        "a": "new",
        "c": "new",
    }


@pytest.mark.parametrize("text", ["", "[]", "3", '{"run tiny": 3}', '{"format": 2}'])
def test_a_damaged_file_list_is_named(command, text):
    Path("out").mkdir()
    Path("out", MANIFEST).write_text(text)
    assert f"{MANIFEST} is damaged" in refused(command, "run", "tiny", "--out", "out")


def test_a_full_disk_is_one_line_and_changes_nothing(command, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    Path("series.csv").write_text(SERIES)
    arguments = "forecast", "series.csv", "--target", "co2", "--out", "out"
    command(*arguments)
    monkeypatch.setattr(Path, "write_bytes", full)
    assert "Cannot write to out: No space left" in refused(command, *arguments)


def test_an_interruption_while_moving_files_still_finishes_the_move(monkeypatch):
    folder, calls = OutputFolder(Path("out"), "test"), []
    folder.publish({"a": b"old", "b": b"old"})

    def interrupted(source, target):
        calls.append(target)
        if len(calls) == 2:
            raise KeyboardInterrupt
        os.replace(source, target)  # noqa: PTH105

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        folder.publish({"a": b"new", "b": b"new"})
    assert Path("out/a").read_bytes() == Path("out/b").read_bytes() == b"new"
