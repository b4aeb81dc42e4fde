import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from co2lib.base.checks import InputError
from co2lib.evaluation.ratios import AVERAGES, error_ratios


def noisy(units, ratio=1.0, seed=0):
    draws = np.random.default_rng(seed).lognormal(0, 0.4, (units, 2))
    return pd.DataFrame(draws * [ratio, 1], columns=["a", "b"])


def test_geometric_means_agree_with_a_paired_t_test_on_logarithms():
    errors = noisy(12, 0.8)
    found, logs = error_ratios(errors, "a", "geometric mean").loc["b"], np.log(errors)
    interval = np.exp(stats.ttest_rel(logs["a"], logs["b"]).confidence_interval())
    assert found[["low", "high"]].tolist() == pytest.approx(interval, rel=0.02)
    above = stats.ttest_1samp(logs["a"] - logs["b"], np.log(0.95), alternative="greater")
    assert found["p"] == pytest.approx(above.pvalue, abs=0.02)


@pytest.mark.parametrize("average", AVERAGES)
@pytest.mark.parametrize("units", [5, 30])
def test_the_interval_covers_the_true_ratio(average, units):
    found = pd.concat(error_ratios(noisy(units, 0.7, k), "a", average) for k in range(150))
    assert ((found["low"] < 0.7) & (found["high"] > 0.7)).mean() >= 0.92


@settings(max_examples=20)
@given(st.integers(2, 30), st.floats(1e-6, 1e6), st.sampled_from(list(AVERAGES)))
def test_it_ignores_the_unit_and_turns_over_with_the_pair(units, unit, average):
    errors = noisy(units, seed=units)
    ours, theirs = error_ratios(errors, "a", average), error_ratios(unit * errors, "b", average)
    ours, theirs = ours[["ratio", "low", "high"]], theirs[["ratio", "high", "low"]]
    assert ours.to_numpy() == pytest.approx(1 / theirs.to_numpy(), rel=1e-6)


def test_zeros_and_gaps():
    errors = pd.DataFrame({"a": 0.0, "b": 0.0, "c": [1, 2, np.nan, 4], "d": np.nan})
    found = error_ratios(errors, "a", "mean")
    assert found["ratio"].round(9).tolist()[:2] == [1, 0] and found["units"].tolist() == [4, 3, 0]
    with pytest.raises(InputError, match="negative"):
        error_ratios(-noisy(5), "a")
