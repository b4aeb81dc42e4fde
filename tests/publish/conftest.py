import shutil
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from co2lib import cli

REPOSITORY = Path(__file__).parents[2]
PARAMETERS = """\
seed: int = 0  # the seed (0 to 99)
rate: float = 0.5  # a share (0 to 1)
fail: bool = False  # whether a cell raises
names: list[str] = ["NO"]  # any words
split: str = "last"  # the split (one of: last, random)
optimizer: str = "de"  # the optimizer (any optimizer)
data: str = "cement"  # the table (a file, or: cement, flights)
cec2020: str = "generated"  # the instance (one of: generated, official)"""
WORK = """\
import pandas as pd
import co2lib
from co2lib import plots
from co2lib.report import Chapter, Protocol, judge

chapter = Chapter("tiny", globals())
chapter.verdicts()
with open("executions", "a") as log:
    log.write("x")
result = co2lib.compare([optimizer, "random"], "classic/f1", runs=3, iterations=3, seed=seed, n_jobs=2 if rate == 1 else 1)
chapter.table(result.summary(), f"Table {seed + 1}", "Results.")
chapter.figure(plots.figure()[0], "Figure 1", "An empty <plot>.")"""

CLAIM = """\
full = Protocol(forks={"rate": [0.9, 0.5]}, settled=["rate"], basis="same data")
judgement = judge.number(0.9, [rate - 0.01, rate - 0.01, rate, rate, rate + seed])
chapter.claim("rate", "It is 0.9", judgement, full, primary=True)"""


@pytest.fixture
def tiny_book(tmp_path, monkeypatch):
    """A book of one small chapter, with the real configuration, as the current folder."""
    shutil.copytree(REPOSITORY / "book" / "_static", tmp_path / "book" / "_static")
    shutil.copy(REPOSITORY / "_config.yml", tmp_path)
    texts = {
        "_toc.yml": "format: jb-book\nroot: book/index\nparts: [{chapters: [{file: notebooks/tiny}]}]",
        "book/index.md": "# Front\n\n<!-- generated: findings -->\n",
        "book/references.bib": "",
        "book/profiles/quick.yml": "{}",
        "book/profiles/paper.yml": "tiny: {rate: 0.9}",
    }
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    cells = [
        new_markdown_cell("# Tiny\n\n$x^2$"),
        new_markdown_cell("It *is*.", metadata={"tags": ["answer"]}),
        new_code_cell(PARAMETERS, metadata={"tags": ["parameters"]}),
        new_code_cell(WORK),
        new_code_cell(CLAIM, metadata={"tags": ["paper-data"]}),
        new_code_cell('assert not fail, "as asked"'),
        new_code_cell('chapter.finish("three runs.")'),
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    (tmp_path / "notebooks").mkdir()
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, tmp_path / "notebooks" / "tiny.ipynb")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CO2LIB_CACHE", str(tmp_path / "_build" / "cache"))
    return tmp_path


@pytest.fixture(scope="session")
def command():
    def invoke(*arguments, fails=False):
        result = CliRunner().invoke(cli.main, list(map(str, arguments)), catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.output

    return invoke
