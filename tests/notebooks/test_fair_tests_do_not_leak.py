"""Spoiling a test row changes no other prediction in a fair test, and does in a leaky replay."""

import pandas as pd
import pytest
from nbformat.v4 import new_code_cell

pytestmark = pytest.mark.book

# By chapter: expressions for its fair test's results, and for a replay that is known to leak.
RESULTS = {
    "egmpa_svr": (["blind", "rolled"], "svrs"),
    "lwssa_mlp": (["fair.select(split='last')"], "replay"),
    "issa_bp": (["forwards[main]", "rolled[main]"], "replays[main]"),
    "acgrime_xgboost": (["new_routes"], None),
    "nioa_dprnn": (["forwards", "rolled"], "replay"),
}


@pytest.mark.parametrize("chapter", RESULTS)
def test_a_fair_test_never_trains_on_test_rows(chapter, run_tiny, readers_table, tmp_path):
    fair, leaky = RESULTS[chapter]
    names = [*fair, *filter(None, [leaky])]
    code = "\n".join(
        f"chapter.keep({name}.predictions, 'probe {k}')" for k, name in enumerate(names)
    )
    probe = new_code_cell(code, metadata={"tags": ["section:probe"]})

    def predictions(table, out):
        table.to_csv(tmp_path / "mine.csv", index=False)
        own = f"data={tmp_path / 'mine.csv'}", f"target={table.columns[-1]}"
        edit = lambda cells: [*cells[:-1], probe, cells[-1]]  # noqa: E731
        folder = run_tiny(chapter, *own, "inputs=Coal use,Gas", edit=edit, only=["probe"], out=out)
        return [pd.read_csv(folder / f"probe-{k}.csv") for k in range(len(names))]

    before = predictions(readers_table, "before")
    in_time = chapter != "acgrime_xgboost"
    row = before[0]["row"].max()
    spoiled = readers_table.copy()
    spoiled.iloc[-1 if in_time else row, 1:] *= (
        1.5  # upwards, so that sorted labels keep their order
    )
    after = predictions(spoiled, "after")

    for name, old, new in zip(names, before, after):
        # Splits of routes train on the spoiled row whenever they do not test on it.
        tests_it = old["row"].eq(row).groupby([old["split"], old["seed"]]).transform("any")
        others = (tests_it | in_time) & old["row"].ne(row)
        assert others.sum() > 2
        same = old.loc[others, "predicted"].equals(new.loc[others, "predicted"])
        assert same == (name != leaky), name
