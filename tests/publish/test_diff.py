import json
import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("tiny_book")
# An output folder as version 0.1.0 wrote it.
RELEASED = {
    "claims.csv": "id,claim,paper,ours,low,high,basis,verdict,evidence\n"
    'rate,It is 0.9,0.9,0.5,0.49,0.5,same data,not reproduced,"Paper 0.9; ours 0.5000."\n',
    "parameters.json": json.dumps({"seed": 0, "rate": 0.5, "versions": {"co2lib": "0.1.0"}}),
    "table-9.csv": "model,RMSE,search (s)\nA,1.5,0.31\nB,2.5,0.32\n",
    "table-9-runs.csv": "seed,RMSE\n0,1.5\n",
    "tiny.ipynb": "{}",
    "tiny.html": "",
}


@pytest.fixture
def released():
    Path("old").mkdir()
    for name, text in RELEASED.items():
        Path("old", name).write_text(text)
    Path("old/.co2lib-files.json").write_text(json.dumps({"run tiny": sorted(RELEASED)}))


def test_a_released_folder_can_be_compared_with_and_run_into(command, released):
    command("run", "tiny", "-p", "rate=0.9", "--out", "new")
    shown = command("diff", "old", "new", fails=True)
    assert "tiny: rate: 0.5 -> 0.9" in shown and "table-9.csv: only in the first" in shown
    assert "tiny.rate: not reproduced at 0.5000 (0.4900 to 0.5000) -> reproduced at 0.9000" in shown
    command("run", "tiny", "-p", "rate=0.9", "--out", "old")
    assert command("diff", "old", "new") == "1 of 1 claims agree. 1 of 1 tables agree.\n"


@pytest.mark.parametrize(
    "before, after, message",
    [
        ("0.31", "0.99", ""),
        ("2.5", "2.5000000000001", ""),
        ("2.5", "2.6", "1 of 4 cells differ, such as B, RMSE: 2.500 -> 2.600"),
        ("B,", "C,", "'B' -> 'C'"),
        ("B,2.5,0.32\n", "", "has other rows or columns"),
    ],
)
def test_tables_are_compared_cell_by_cell_but_for_timings(
    command, released, before, after, message
):
    shutil.copytree("old", "build/results/tiny")
    shutil.copytree("old", "build/results/another")
    Path("build/results/tiny/table-9.csv").write_text(
        RELEASED["table-9.csv"].replace(before, after)
    )
    assert message in command("diff", "old", "build", fails=bool(message))


@pytest.mark.parametrize(
    "other, message", [("notebooks", "no claims.csv"), ("_toc.yml", "does not hold")]
)
def test_a_folder_without_results_is_named(command, released, other, message):
    assert message in command("diff", "old", other, fails=True)
