"""Readings from the notebook to the record, and back to the command that runs one."""

import json
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from co2lib.report.recorded import recorded_claims

TEMPLATE = Path(__file__).parents[2] / "book" / "template.ipynb"
pytestmark = pytest.mark.usefixtures("tiny_book")


def test_a_readings_command_gives_its_numbers_and_the_record_stands_in_for_them(command):
    shutil.copy(TEMPLATE, "notebooks")
    Path("_toc.yml").write_text(Path("_toc.yml").read_text().replace("tiny", "template"))
    command("run", "template", "-p", "all_readings=true", "--out", "_build/results/template")
    rows = pd.read_csv("_build/results/template/readings.csv")
    assert rows["validation"].tolist() == [6, 6, 3, 3]

    last = rows.iloc[-1]
    command(*shlex.split(last["command"])[1:])
    again = pd.read_csv("results/template-reading/claims.csv").set_index("id").loc[last["id"]]
    assert again[["verdict", "evidence"]].equals(last[["verdict", "evidence"]].rename(again.name))

    Path("_build/results/build.json").write_text('{"profile": "paper", "changes": []}')
    command("verify", "--record")
    command("run", "template", "--only", "readings", "--out", "quick")
    page = Path("quick/template.html").read_text("utf-8")
    assert page.count("data-reading=") == 2 and "Recorded at the full protocol" in page
    assert not Path("quick/readings.csv").exists()


def test_a_record_of_format_1_can_be_compared_with_and_stops_no_run(command):
    claim = {"id": "rate", "verdict": "not reproduced", "ours": 0.5, "low": 0.49, "high": 0.5}
    Path("book/recorded.json").write_text(json.dumps({"claims": {"tiny": [claim]}}))
    command("run", "tiny", "--out", "out")
    assert "1 of 1 claims agree" in command("diff", "book/recorded.json", "out")
    assert not recorded_claims("tiny")
