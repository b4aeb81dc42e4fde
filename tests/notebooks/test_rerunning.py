"""The real chapters at tiny budgets, run as a student would run them."""

import json

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from co2lib.publish import sources
from co2lib.publish.results import carried
from co2lib.report.recorded import recorded_claims

pytestmark = pytest.mark.book
PAPERS = ["egmpa_svr", "lwssa_mlp", "issa_bp", "acgrime_xgboost", "nioa_dprnn"]
TIMED = {"issa_bp": {"table-10.csv"}, "nioa_dprnn": {"table-6.csv"}}


def tables(folder):
    return {path.name: path.read_bytes() for path in folder.glob("table-?.csv")}


@pytest.mark.parametrize("chapter", sources.chapters())
def test_every_cell_can_run_twice(chapter, run_tiny):
    def doubled(cells):
        for cell in cells:
            yield cell
            if cell.cell_type == "code" and "parameters" not in cell.metadata.get("tags", ()):
                yield new_code_cell(cell.source, metadata={"tags": ["again"]})

    out = run_tiny(chapter, edit=lambda cells: list(doubled(cells)))
    cells = nbformat.read(out / "my copy.ipynb", 4).cells
    again = [cell for cell in cells if "again" in cell.metadata.get("tags", ())]
    first, second = (
        carried(new_notebook(cells=each)) for each in ([c for c in cells if c not in again], again)
    )
    shown = {name for name in first if name.endswith(".csv")} - TIMED.get(chapter, set())
    assert shown and not [name for name in shown if first[name] != second[name]]

    # These budgets have two repeats, which can refute no paper.
    if (out / "claims.csv").exists():
        assert "not reproduced" not in pd.read_csv(out / "claims.csv")["verdict"].tolist()


def test_the_same_parameters_give_the_same_tables(run_tiny, tmp_path, monkeypatch):
    only = ["benchmark", "experiment"]
    first = tables(run_tiny("egmpa_svr", "seed=7", only=only, out="first"))
    other = tables(run_tiny("egmpa_svr", "seed=9", only=only, out="other"))
    monkeypatch.setenv("CO2LIB_CACHE", str(tmp_path / "cold"))
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "2")
    assert tables(run_tiny("egmpa_svr", "seed=7", only=only)) == first and len(first) == 5
    assert all(other[f"table-{k}.csv"] != first[f"table-{k}.csv"] for k in (2, 4, 5))


@pytest.mark.parametrize("chapter", PAPERS)
def test_a_chapter_runs_on_a_readers_file(chapter, run_tiny, readers_table, tmp_path):
    here, there = readers_table.assign(Country="Here"), (readers_table // 1).assign(Country="There")
    pd.concat([here, there]).to_csv(tmp_path / "mine.csv", sep=";", decimal=",", index=False)
    own = [f"data={tmp_path / 'mine.csv'}", f"target={readers_table.columns[-1]}", "decimal=,"]
    out = run_tiny(chapter, *own, "where=country=Here", "inputs=coal use,=Oil,Gas", "optimizer=pso")

    claims = pd.read_csv(out / "claims.csv")
    assert tables(out) and len(claims) and not claims["verdict"].str.contains("reproduced").any()
    assert claims["basis"].str.startswith("your data").all()
    page = (out / "my copy.html").read_text("utf-8")
    assert "<i>CO₂" not in page and "*t* in mine.csv, country=Here</h1>" in page
    assert "mine.csv" in json.loads((out / "parameters.json").read_text("utf-8"))["data_checksums"]


@pytest.mark.parametrize("chapter", PAPERS)
def test_another_optimizer_neither_reproduces_nor_refutes_nor_rewords(chapter, run_tiny):
    out = run_tiny(chapter, "optimizer=pso", only=["benchmark", "experiment"])
    claims = pd.read_csv(out / "claims.csv").set_index("id")
    recorded = recorded_claims(chapter)
    assert set(claims["verdict"][claims["primary"]]) == {"not testable"}
    assert not claims["verdict"].str.contains("reproduced").any()
    assert all(recorded[key]["claim"] == text for key, text in claims["claim"].items())
    assert "Recorded:" not in (out / "my copy.html").read_text("utf-8")


def test_other_columns_are_a_readers_data_and_can_be_forecast(run_tiny, tmp_path):
    (plan := tmp_path / "plan.csv").write_text(
        "Year,oil_ej,natural gas ej\n2021,30,13\n2022,31,14\n"
    )
    out = run_tiny("egmpa_svr", "target=coal_ej", "inputs=oil_ej,natural_gas_ej", f"future={plan}")
    assert pd.read_csv(out / "forecast.csv")["year"].tolist() == [2021, 2022]
    assert pd.read_csv(out / "claims.csv")["basis"].str.startswith("your data").all()
