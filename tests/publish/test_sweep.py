import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from co2lib.publish.grid import parse_grid, points
from co2lib.publish.sources import Source
from co2lib.report.claims import COLUMNS

pytestmark = pytest.mark.usefixtures("tiny_book")


def executions():
    return len(Path("executions").read_text()) if Path("executions").exists() else 0


def test_a_sweep_lists_failures_keeps_the_rest_and_resumes(command):
    arguments = "sweep", "tiny", "-g", "rate=0.5,0.9", "-g", "fail=no,yes", "--out", "out"
    shown = command(*arguments, fails=True)
    assert "[4/4]" in shown and shown.count("AssertionError: as asked") == 2
    rows = pd.read_csv("out/sweep.csv")
    assert list(rows) == ["rate", "fail", *COLUMNS]
    assert rows[["rate", "ours", "verdict"]].to_numpy().tolist() == [
        [0.5, 0.5, "not reproduced"],
        [0.9, 0.9, "reproduced"],
    ]
    page = Path("out/sweep.html").read_text("utf-8")
    assert "changes for 1 of 1 claims" in page and "as asked" in page and "<img" in page
    first, second = sorted(Path("out").glob("*/parameters.json"))
    assert json.loads(second.read_text())["rate"] == 0.9

    first.unlink()
    shutil.rmtree("_build/cache", ignore_errors=True)
    assert "Running 3 of 4" in command(*arguments, fails=True) and executions() == 4 + 3
    assert pd.read_csv("out/sweep.csv").equals(rows)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("-g sed=1,2", "Did you mean 'seed'"),
        ("-g seed=0,100", "at most 99"),
        ("-g seed=0..1.5", "whole number"),
        ("-g seed=3..1", "Write 1..3"),
        ("-g seed=1,1", "each once"),
        ("-g seed=", "at least one value"),
        ("-g seed=1 -g seed=2", "given twice"),
        ("-g seed=1 -p seed=2", "given twice"),
        ("-g optimizer=de,psoo", "Did you mean 'pso'"),
        ("-g data=cement,flights --offline", "needs a download"),
        ("-g seed=0..99 -g names=1..11", "1,100 points, and the limit is 1,000"),
        ("-g seed=0..99999999999999", "the limit is 1,000"),
        ("-g seed=1 --only experiment", "Unknown section"),
    ],
)
def test_the_whole_grid_is_checked_before_any_work(command, arguments, message):
    assert message in command("sweep", "tiny", *arguments.split(), "--out", "out", fails=True)
    assert not executions() and not Path("out").exists()


def test_each_point_gets_a_safe_folder_of_its_own():
    grid = parse_grid(Source.find("tiny"), ['names=../a,"a,b",A,a,a/b,a_b', "seed=0..1"], [])
    assert grid["names"][1] == ["a", "b"]
    names = list(points(grid))
    assert len({name.lower() for name in names}) == 12 and not any("/" in name for name in names)
    assert list(points({"rate": [0.01], "seed": [2]})) == ["rate=0.01,seed=2"]
