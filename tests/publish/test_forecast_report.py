import pandas as pd
import pytest
from click.testing import CliRunner

from co2lib.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::co2lib.data.reading.notes.DataNote")
NAME = "=<b>$x^$</b> 排放"
ROWS = "".join(
    f"{c};{2000 + k};{k * k % 7};{2 * (k * k % 7) + 1},5\n" for c in "AB" for k in range(12)
)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text(f"<i>Title</i>\nsite;year;x;{NAME}\n{ROWS}", "utf-8")
    (tmp_path / "plan.csv").write_text("year,x\n2012,20\n2013,30\n")
    return lambda *options: CliRunner().invoke(main, ["forecast", *options, "--out", "out"])


def test_the_command_prints_and_writes_and_text_stays_text(run, tmp_path):
    options = ["--where", "site=a", "--future", "plan.csv", "--horizon", "2"]
    result = run("table.csv", "--target", NAME, *options)
    assert result.exit_code == 0, result.output
    for shown in ("Skipped row 1", "41.500", "Regression on changes", "backtest errors"):
        assert shown in result.stdout
    saved = pd.read_csv(tmp_path / "out/forecast.csv")
    assert saved["time"].tolist() == [2012, 2013]
    assert saved["forecast"].tolist() == pytest.approx([41.5, 61.5])
    assert (tmp_path / "out/forecast.png").read_bytes().startswith(b"\x89PNG")
    page = (tmp_path / "out/forecast.html").read_text("utf-8")
    assert "&lt;b&gt;$x^$" in page and "&lt;i&gt;Title" in page
    assert "<b>" not in page and "<i>" not in page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["table.csv", "--target", "x"], "several series"),
        (["table.csv", "--target", "co2"], "Unknown column 'co2'"),
        (["plan.csv", "--target", "x"], "too short"),
        (["absent.csv", "--target", "x"], "no file"),
    ],
)
def test_a_fault_is_one_line_and_writes_nothing(run, tmp_path, options, message):
    result = run(*options)
    assert result.exit_code == 1
    assert message in result.stderr and result.output.count("\n") == 1
    assert not (tmp_path / "out").exists()
