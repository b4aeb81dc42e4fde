"""Copied, renamed, downloaded and home-made notebooks, whole or in sections."""

import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from co2lib.publish.results import carried
from co2lib.publish.sections import cells_to_run
from co2lib.publish.sources import Source

TEMPLATE = Path(__file__).parents[2] / "book" / "template.ipynb"
pytestmark = pytest.mark.usefixtures("tiny_book")


def edited(source, target, old, new):
    notebook = nbformat.read(source, 4)
    (cell,) = [c for c in notebook.cells if "parameters" in c.metadata.get("tags", ())]
    assert old in cell.source
    cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, target)


def test_a_copy_has_its_own_parameters_and_its_originals_profile(command):
    new = "seed = 10 * 2  # the seed (0 to 99)\nwidth: int = 1  # a new one (1 to 5)"
    edited("notebooks/tiny.ipynb", "mine.ipynb", "seed: int = 0  # the seed (0 to 99)", new)
    assert "at most 5" in command("run", "mine.ipynb", "-p", "width=6", fails=True)
    command("run", "mine.ipynb", "-p", "width=2", "--profile", "paper")
    used = json.loads(Path("_build/runs/mine/parameters.json").read_text())
    assert (used["seed"], used["width"], used["rate"]) == (20, 2, 0.9)


def test_a_downloaded_notebook_obeys_what_its_reader_sets(command):
    command("build", "-p", "tiny.rate=0.7", "-p", "tiny.names=é")
    edited("_build/html/_sources/notebooks/tiny.ipynb", "tiny (1).ipynb", "int = 0", "int = 42")
    run_all = [sys.executable, "-m", "papermill", "tiny (1).ipynb", "done.ipynb"]
    subprocess.run(run_all, check=True, capture_output=True)
    used = json.loads(carried(nbformat.read("done.ipynb", 4))["parameters.json"])
    assert (used["seed"], used["rate"], used["names"]) == (42, 0.7, ["é"])


def test_a_notebook_that_knows_nothing_of_the_book_runs(command):
    cells = [
        new_code_cell("size = 2", metadata={"tags": ["parameters"]}),
        new_code_cell("size * 111"),
    ]
    nbformat.write(new_notebook(cells=cells), "plain.ipynb")
    command("run", "plain.ipynb", "-p", "size=3", "--out", "out")
    assert "333" in Path("out/plain.html").read_text("utf-8")
    Path("broken.ipynb").write_text("not JSON")
    assert "not a Jupyter notebook" in command("run", "broken.ipynb", fails=True)


def test_a_section_brings_the_cells_that_it_needs_and_no_others():
    def heading(name):
        return new_markdown_cell(name, metadata={"tags": [f"section:{name}"]})

    code = ["base = 1", "figure = 'first'", "def f():\n    return base", "unused = f()"]
    cells = [
        new_code_cell("import math"),
        heading("one"),
        *map(new_code_cell, code),
        heading("two"),
    ]
    cells += [new_code_cell("%time figure = 2\nfigure = f()\nfigure"), heading("three")]
    cells += [new_code_cell("pass"), new_code_cell("pass", metadata={"tags": ["always"]})]
    nbformat.write(new_notebook(cells=cells), "sections.ipynb")
    assert cells_to_run(Source.find("sections.ipynb"), ("two",)) == [0, 2, 4, 6, 7, 10]


def test_the_template_for_a_sixth_paper_runs(command):
    command("run", TEMPLATE, "-p", "repeats=2", "--out", "all")
    claims = pd.read_csv("all/claims.csv").set_index("id")
    assert list(claims.index) == ["benchmark", "rmse", "best", "fair-naive"]
    command("run", TEMPLATE, "-p", "target=coal_ej", "--only", "fair-test", "--out", "own")
    assert pd.read_csv("own/claims.csv")["id"].tolist() == ["fair-naive"]
    page = Path("own/template.html").read_text("utf-8")
    assert "<title>A sixth paper: coal_ej in china_energy</title>" in page
    assert "Only fair-test ran" in page and not Path("own/table-1.csv").exists()
