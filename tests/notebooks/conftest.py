import nbformat
import numpy as np
import pandas as pd
import pytest

from co2lib.publish import commands, sources

TINY = {
    "primer": "runs=5 evaluations=300",
    "fair_tests": "runs=10",
    "egmpa_svr": "runs=2 iterations=3 dim=4 repeats=2 population=6 tuning_iterations=1",
    "lwssa_mlp": "runs=2 iterations=3 ablation_iterations=3 repeats=2 training_iterations=3 "
    "population=6",
    "issa_bp": "runs=2 iterations=5 dim=4 repeats=2 population=8 tuning_iterations=2 resamples=4",
    "acgrime_xgboost": "runs=2 iterations=3 tuning_population=4 tuning_iterations=1 repeats=2 "
    "reruns=1 fair_repeats=2 fair_evals=5",
    "nioa_dprnn": "repeats=2 reruns=2 runs=2 tuning_iterations=1 epochs=2",
    "tournament": "runs=2 evaluations=3000 bias_runs=1 bias_evaluations=1000 effort=0.01",
    "your_data": "candidates=simple origins=4 trials=1",
}


@pytest.fixture
def run_tiny(tmp_path, monkeypatch):
    """Runs a renamed copy of a chapter at tiny budgets, after `edit` has changed its cells."""
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")

    def run(chapter, *changes, edit=list, only=(), out="out"):
        notebook = nbformat.read(sources.Source.find(chapter).path, 4)
        notebook.cells = edit(notebook.cells)
        nbformat.write(notebook, copy := tmp_path / "my copy.ipynb")
        assignments = [*TINY[chapter].split(), *changes]
        commands.run(str(copy), "quick", False, assignments, tmp_path / out, only=only)
        cells = nbformat.read(tmp_path / out / copy.name, 4).cells
        outputs = [output for cell in cells for output in cell.get("outputs", ())]
        assert not [output.text for output in outputs if output.get("name") == "stderr"]
        return tmp_path / out

    return run


@pytest.fixture
def readers_table():
    """Made-up years with awkward column names. The target is last."""
    use = np.random.default_rng(0).uniform(1, 3, (3, 45)).cumsum(axis=1)
    columns = {"Year": range(1971, 2016), "Coal use": use[0], "=Oil": use[1], "Gas": use[2]}
    return pd.DataFrame(columns | {"<i>CO₂</i> $x^{ *t*": [3, 2, 1] @ use + np.sin(use[0])})
