"""The fair protocol, run from the notebook's own source."""

import ast
import json
from pathlib import Path

import joblib
import pytest

import co2lib

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "lwssa_mlp.ipynb"


@pytest.fixture(scope="module")
def notebook():
    """Its imports, parameters and functions, with none of its experiments run."""
    cells = json.loads(NOTEBOOK.read_text("utf-8"))["cells"]
    code = ast.parse(
        "\n".join(
            "".join(c["source"]) for c in cells if c["cell_type"] == "code" and c["id"] != "install"
        )
    )
    kept = ast.Import | ast.ImportFrom | ast.AnnAssign | ast.FunctionDef
    code.body = [statement for statement in code.body if isinstance(statement, kept)]
    namespace = {}
    exec(compile(code, NOTEBOOK.name, "exec"), namespace)
    namespace.update(population=6, training_iterations=3)
    return namespace


def fingerprint(notebook, table, kind):
    """A hash of everything fitted: scales, chosen inputs, coefficients and weights."""
    train, _ = notebook["fair_rows"](table, kind, 0)
    return joblib.hash(notebook["fair_models"](train, 0))


@pytest.fixture
def table():
    return co2lib.load("thailand").set_index("year").iloc[:, 11::-1].astype(float)


def changed(table, years):
    table = table.copy()
    table.loc[years] *= -3
    return table


def test_changing_the_test_years_changes_nothing_that_is_fitted(notebook, table):
    train, test = notebook["fair_rows"](table, "last", 0)
    assert (train.index.year.max(), list(test.index)) == (2011, list(range(2012, 2019)))
    before = fingerprint(notebook, table, "last")
    assert fingerprint(notebook, changed(table, test.index), "last") == before
    assert fingerprint(notebook, changed(table, [2011]), "last") != before


def test_years_held_out_after_interpolating_do_leak(notebook, table):
    train, test = notebook["fair_rows"](table, "years", 0)
    held = test.index.year.unique()
    assert not train.index.year.isin(held).any()
    before = fingerprint(notebook, table, "years")
    assert fingerprint(notebook, changed(table, held), "years") != before
