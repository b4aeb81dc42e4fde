"""The real chapters, at tiny budgets: with other parameters, and on a reader's file."""

import json
import re
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import papermill
import pytest

from co2lib.publish import commands
from co2lib.report import parameters, sources

pytestmark = pytest.mark.book
TINY = {
    "egmpa_svr": "runs=2 iterations=3 dim=4 repeats=2 population=6 tuning_iterations=1",
    "lwssa_mlp": "runs=2 iterations=3 ablation_iterations=3 repeats=2 training_iterations=3 "
    "population=6",
    "issa_bp": "runs=2 iterations=5 dim=4 repeats=2 population=8 tuning_iterations=2 resamples=4",
    "acgrime_xgboost": "runs=2 iterations=3 tuning_population=4 tuning_iterations=1 repeats=2 "
    "fair_repeats=2 fair_evals=5",
    "nioa_dprnn": "repeats=2 runs=2 tuning_iterations=1 epochs=2",
}
TARGET = "<i>CO₂</i> $x^{ *t*"


def run(chapter, out, *changes):
    commands.run(chapter, "quick", False, [*TINY[chapter].split(), *changes], out)
    cells = nbformat.read(out / f"{chapter}.ipynb", 4).cells
    assert not [o.text for c in cells for o in c.get("outputs", ()) if o.get("name") == "stderr"]
    return {path.name: path.read_bytes() for path in out.glob("table-?.csv")}


@pytest.mark.parametrize("chapter", sources.chapters())
def test_a_notebook_is_clean_and_uses_every_parameter(chapter):
    cells = nbformat.read(sources.notebook_path(chapter), 4).cells
    assert not any(cell.get("outputs") for cell in cells)
    assert len(sources.tagged(chapter, "solution")) >= 3
    code = [c.source for c in cells if c.cell_type == "code"][1:]
    assert set(papermill.inspect_notebook(sources.notebook_path(chapter))) == set(
        parameters.declared(chapter)
    )
    assert len(sources.tagged(chapter, "install")) == 1
    implied = {"chapter.read(": "data sheet where", "chapter.series(": "target inputs time"}
    text = " ".join([*code, *(names for call, names in implied.items() if call in "".join(code))])
    for name, parameter in parameters.declared(chapter).items():
        assert parameter.meaning and parameter.checked(parameter.default) == parameter.default
        assert re.search(rf"\b{name}\b", text), name


def test_the_same_parameters_give_the_same_tables(tmp_path, monkeypatch):
    first = run("egmpa_svr", tmp_path / "first", "seed=7")
    monkeypatch.setenv("CO2LIB_CACHE", str(tmp_path / "cold"))
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert run("egmpa_svr", tmp_path / "again", "seed=7") == first and len(first) == 5
    other = run("egmpa_svr", tmp_path / "other", "seed=8")
    assert all(other[f"table-{k}.csv"] != first[f"table-{k}.csv"] for k in (2, 4, 5))


@pytest.mark.parametrize("chapter", TINY)
def test_a_chapter_runs_on_a_readers_file(chapter, tmp_path, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    use = np.random.default_rng(0).uniform(1, 3, (3, 45)).cumsum(axis=1)
    columns = {"Year": range(1971, 2016), "Coal use": use[0], "=Oil": use[1], "Gas": use[2]}
    table = pd.DataFrame(columns | {TARGET: [3, 2, 1] @ use + np.sin(use[0])})
    panel = pd.concat([table.assign(Country="Here"), (table // 1).assign(Country="There")])
    panel.to_csv(tmp_path / "mine.csv", sep=";", decimal=",", index=False)
    own = [f"data={tmp_path / 'mine.csv'}", f"target={TARGET}", "where=country=Here"]

    assert run(chapter, tmp_path / "out", *own, "inputs=coal use,=Oil,Gas", "optimizer=pso")
    claims = pd.read_csv(tmp_path / "out" / "claims.csv")
    assert len(claims) and claims["verdict"].str.contains("hold").all()
    assert claims["basis"].str.startswith("your data").all()
    assert "<i>CO₂" not in Path(tmp_path, "out", f"{chapter}.html").read_text("utf-8")
    used = json.loads((tmp_path / "out" / "parameters.json").read_text("utf-8"))
    assert "mine.csv" in used["data_checksums"]
