import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from co2lib.data import DOWNLOADS
from co2lib.publish import settings
from co2lib.publish.results import carried

pytestmark = pytest.mark.usefixtures("tiny_book")


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def executions():
    return len(Path("executions").read_text()) if Path("executions").exists() else 0


def test_run_writes_its_results_and_harms_nothing_else(command):
    Path("out").mkdir()
    Path("out/mine.txt").write_text("mine")
    command("run", "tiny", "-p", "names=a, b", "-p", "optimizer=GWO", "--out", "out")
    assert {path.name for path in Path("out").glob("[!.]*")} == {
        *("tiny.ipynb", "tiny.html", "table-1.csv", "figure-1.png"),
        *("claims.csv", "parameters.json", "mine.txt"),
    }
    used = json.loads(Path("out/parameters.json").read_text())
    assert (used["names"], used["optimizer"]) == (["a", "b"], "gwo") and "numpy" in used["versions"]
    claim = pd.read_csv("out/claims.csv").iloc[0]
    assert claim[["paper", "ours", "verdict"]].tolist() == [0.9, 0.5, "not reproduced"]
    page = Path("out/tiny.html").read_text("utf-8")
    assert "<math" in page and 'href="#claim-rate"' in page and "An empty &lt;plot&gt;." in page

    before = contents("out")
    message = command("run", "tiny", "-p", "fail=true", "--out", "out", fails=True)
    assert "tiny, cell 6 failed with AssertionError: as asked" in message
    assert contents("out") == before

    command("run", "tiny", "-p", "seed=1", "--out", "out")
    assert Path("out/table-2.csv").exists() and not Path("out/table-1.csv").exists()
    assert Path("out/mine.txt").read_text() == "mine"


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("run tny", "Did you mean 'tiny'"),
        ("run tiny -p sed=1", "Did you mean 'seed'"),
        ("run tiny -p seed", "-p seed=0"),
        ("run tiny -p seed=1.5", "seed must be a whole number"),
        ("run tiny -p seed=-1", "seed must be at least 0"),
        ("run tiny -p rate=nan", "rate must be a finite number"),
        ("run tiny -p fail=maybe", "true or false"),
        ("run tiny -p split=randm", "Did you mean 'random'"),
        ("run tiny -p optimizer=egmpaa", "Did you mean 'egmpa'"),
        ("run tiny -p data=cemnt", "Did you mean 'cement'"),
        ("run tiny --offline -p data=flights", "needs a download"),
        ("run tiny --out _toc.yml/inside", "Cannot write"),
        ("build -p seed=1", "-p tiny.seed=1"),
        ("build -p tin.seed=1", "Did you mean 'tiny'"),
        ("verify", "holds no build"),
    ],
)
def test_mistakes_are_refused_before_any_work(command, arguments, message):
    assert message in command(*arguments.split(), fails=True)
    assert not executions()


@pytest.mark.parametrize(
    "text, value",
    [
        ("NO,1e-3", ["NO", "1e-3"]),
        ('["a", "b"]', ["a", "b"]),
        ("['a', 'b']", ["a", "b"]),
        ('"Korea, Rep.",b=c', ["Korea, Rep.", "b=c"]),
    ],
)
def test_lists_stay_lists_of_text(text, value):
    assert settings.resolve("tiny", "quick", False, [f"names={text}"]).values["names"] == value


def test_params_lists_types_defaults_and_meanings(command):
    assert command("params").split() == ["tiny", "Tiny"]
    assert "rate: float = 0.5 a share (0 to 1)" in " ".join(command("params", "tiny").split())


def test_missing_downloads_stop_the_build_unless_offline(command, monkeypatch):
    Path("book/profiles/paper.yml").write_text("tiny: {seed: 3, cec2020: official, data: flights}")
    monkeypatch.setenv("CO2LIB_DATA", str(Path.cwd()))
    for name, each in list(DOWNLOADS.items()):
        monkeypatch.setitem(DOWNLOADS, name, replace(each, url="http://127.0.0.1:1/closed"))
    message = command("build", "--profile", "paper", fails=True)
    assert all(word in message for word in ("Software.zip", "nonstop.csv", "--offline"))
    assert not executions()
    offline = settings.resolve("tiny", "paper", True, []).values
    assert (offline["seed"], offline["cec2020"], offline["data"]) == (3, "generated", "cement")


def test_cells_about_the_papers_data_are_left_out_on_a_readers_file(command):
    Path("mine.csv").write_text("a\n1\n")
    command("run", "tiny", "-p", "data=mine.csv", "--out", "out")
    assert "It is 0.9" not in Path("out/tiny.ipynb").read_text("utf-8")
    plain = ["notebooks/tiny.ipynb", "plain.ipynb", "-p", "data", "mine.csv"]
    subprocess.run([sys.executable, "-m", "papermill", *plain], check=True, capture_output=True)
    files = carried(nbformat.read("plain.ipynb", 4))
    assert b'your data, another reading",not testable' in files["claims.csv"]
    assert files["table-1.csv"] == Path("out/table-1.csv").read_bytes()


def test_build_reuse_warnings_and_verify(command):
    command("build", "--profile", "paper")
    assert "tiny.html#claim-rate" in Path("_build/html/book/index.html").read_text("utf-8")
    assert "colab" not in Path("_build/html/notebooks/tiny.html").read_text("utf-8")
    assert "1 of 1 claims agree" in command("verify", "--record")
    command("build", "--profile", "paper")  # pages may cite the record, so it runs again

    before = contents("_build/html")
    Path("book/index.md").write_text("# Front\n\n[broken](nowhere.md)\n")
    assert "nowhere" in command("build", "--profile", "paper", fails=True)
    assert contents("_build/html") == before and executions() == 2

    claims = Path("_build/results/tiny/claims.csv")
    original = claims.read_bytes()
    for ours, fails in [(0.895, False), (0.95, True)]:
        pd.read_csv(claims).assign(ours=ours).to_csv(claims, index=False)
        assert ("tiny.rate" in command("verify", fails=fails)) == fails
    claims.write_bytes(original)

    Path("book/index.md").write_text("# Front\n\n<!-- generated: findings -->\n")
    config = Path("_config.yml").read_text("utf-8")
    Path("_config.yml").write_text(
        config.replace('  url: ""', "  url: https://github.com/a/b"), "utf-8"
    )
    command("build")
    assert executions() == 3
    front = Path("_build/html/book/index.html").read_text("utf-8")
    assert "It <em>is</em>." in front and "Recorded:" in front and "not reproduced" not in front
    page = Path("_build/html/notebooks/tiny.html").read_text("utf-8")
    assert page.count(".co2-scroll {") == 0
    assert "github/a/b/blob/main/notebooks/tiny.ipynb" in page and "mybinder.org" in page
    assert "was built with 'quick'" in command("verify", fails=True)


def test_plain_jupyter_book_executes_and_builds():
    jupyter_book = Path(sys.executable).with_name("jupyter-book")
    subprocess.run([jupyter_book, "build", ".", "-W"], check=True, capture_output=True)
    assert "It is 0.9" in Path("_build/html/book/index.html").read_text("utf-8")
    assert 'alt="Figure 1, regenerated. An empty &lt;plot&gt;."' in Path(
        "_build/html/notebooks/tiny.html"
    ).read_text("utf-8")


def test_a_chapter_uses_the_cluster_it_is_given(command, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setenv("CO2LIB_SCHEDULER", "")  # so that the command's setting is undone
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **local) as cluster:
        command("run", "tiny", "-p", "rate=1", "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 0


@pytest.mark.parametrize(
    "recorded, built, agrees",
    [
        ((25.6, 25.32, 26.06), 25.27, True),
        ((25.6, 25.32, 26.06), 30, False),
        ((4, 4, 4), 5, True),
        ((4, 4, 4), 9, False),
    ],
)
def test_verify_allows_for_another_processor(command, recorded, built, agrees):
    def build(verdict, *numbers):
        claim = dict(zip(["id", "verdict", "ours", "low", "high"], ["a", verdict, *numbers]))
        pd.DataFrame([claim]).to_csv(results / "tiny/claims.csv", index=False)

    (results := Path("_build/results")).joinpath("tiny").mkdir(parents=True)
    (results / "build.json").write_text('{"profile": "paper", "changes": []}')
    (results / "tiny/parameters.json").write_text('{"versions": {}}')
    build("holds", *recorded)
    command("verify", "--record")
    build("holds", built, built, built)
    assert ("tiny.a" not in command("verify", fails=not agrees)) == agrees
    build("inconclusive", built, built, built)
    assert ("tiny.a" not in command("verify", fails=not agrees)) == agrees
    build("does not hold", *recorded)
    assert "tiny.a" in command("verify", fails=True)


def test_every_output_carries_its_styles_and_a_page_has_them_once(command):
    command("run", "tiny", "--out", "out")
    cells = nbformat.read("out/tiny.ipynb", 4).cells
    shown = [o.data.get("text/html", "") for c in cells for o in c.get("outputs", ())]
    assert all("<style>" in html for html in shown if "co2-" in html) and len(shown) > 4
    assert Path("out/tiny.html").read_text("utf-8").count("<style>") == 1
