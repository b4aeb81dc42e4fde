"""The rules for verdicts, and their controls."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import co2lib
from co2lib.evaluation import BASELINES, RollingOrigins, experiment
from co2lib.report import judge
from co2lib.report.judge import CONTRADICTED as NO
from co2lib.report.judge import INCONCLUSIVE as OPEN
from co2lib.report.judge import SUPPORTED as YES


def rivals(units, *ratios, noise=0.3, seed=0):
    """Errors whose true sizes are known, on units of very different difficulty."""
    draw = np.random.default_rng(seed)
    errors = draw.lognormal(0, noise, (units, len(ratios))) * draw.lognormal(0, 0.3, (units, 1))
    return pd.DataFrame(errors * ratios, columns=list("abcde"[: len(ratios)]))


@pytest.mark.parametrize("by", ["median", "mean", "geometric mean"])
@pytest.mark.parametrize("units", [5, 12, 40])
def test_a_method_against_itself_is_supported_at_most_one_time_in_twenty(units, by):
    found = [judge.beats(rivals(units, 1, 1, seed=k), "a", "b", by=by).outcome for k in range(120)]
    assert found.count(YES) <= 6


@settings(max_examples=25)
@given(st.integers(2, 40), st.lists(st.floats(0.3, 3), min_size=2, max_size=4), st.floats(0, 1))
def test_two_rivals_are_never_both_best(units, ratios, noise):
    errors = rivals(units, *ratios, noise=noise)
    assert [judge.best(errors, who).outcome for who in errors].count(YES) <= 1


def test_a_true_gain_of_thirty_percent_over_forty_series_is_found():
    errors = (rivals(40, 0.7, 1, noise=0.37, seed=k) for k in range(50))  # about 17% either way
    found = [judge.beats(each, "a", "b", by="geometric mean").outcome for each in errors]
    assert found.count(YES) >= 47 and NO not in found


def test_two_repeats_of_noisy_rivals_are_inconclusive():
    errors = [rivals(2, 1, 2, 0.5, seed=k) for k in range(30)]
    assert {judge.best(each, who).outcome for each in errors for who in "abc"} == {OPEN}
    assert judge.number(10, [20, 21]).outcome == judge.usually([False, False]).outcome == OPEN


def test_a_naive_forecast_does_not_reproduce_a_papers_error():
    china = co2lib.load("china_energy").set_index("year")
    naive = experiment(BASELINES, china, "co2_mt", splits=RollingOrigins(6), n_jobs=1).errors()
    rmse = np.sqrt((naive["Naive"] ** 2).mean())
    assert [judge.number(printed, rmse).outcome for printed in (37.43, 212.34)] == [NO, NO]


def test_a_tie_is_no_win_and_a_wide_interval_is_no_refutation():
    assert judge.beats(pd.DataFrame({"a": [4791.0] * 8, "b": 4791.0}), "a", "b").outcome == NO
    assert judge.beats(rivals(3000, 1, 1), "a", "b").outcome == NO
    assert judge.beats(rivals(8, 1, 1), "a", "b").outcome == OPEN
    assert judge.beats(rivals(8, 0.99, 1, noise=0), "a", "b").outcome == YES


def test_best_needs_every_rival_and_names_the_one_that_decides():
    errors = rivals(60, 1, 3, 0.5, 1.02)
    assert [judge.best(errors, who).outcome for who in "abcd"] == [NO, NO, YES, NO]
    assert judge.best(errors.drop(columns="c"), "a").outcome == OPEN
    found = judge.best(errors, "b", of="MAE", over="countries", by="mean")
    assert found.evidence.startswith("b against c: mean MAE") and "60 countries" in found.evidence
    assert "place 4 of 4" in found.evidence and found.low < found.ours < found.high
    assert found.ours == pytest.approx(errors["b"].mean() / errors["c"].mean())


def test_many_rivals_do_not_refute_a_method_that_is_truly_just_ahead():
    errors = (rivals(20, 0.95, 1, 1, 1, 1, seed=k) for k in range(60))
    assert [judge.best(each, "a", by="mean").outcome for each in errors].count(NO) <= 3


@pytest.mark.parametrize(
    "ours, outcome",
    [
        *[(9.1, YES), (10.9, YES), (8.9, NO), (11.1, NO), (np.nan, OPEN)],
        *[([5, 6, 20, 30, 40], OPEN), ([11, 12, 20, 30, 40], NO), ([1, 2, 3, 4, 5], NO)],
    ],
)
def test_a_number_can_miss_on_either_side(ours, outcome):
    assert judge.number(10, ours).outcome == outcome


def test_r_squared_and_levels_have_their_own_tolerances():
    found = [judge.number(0.99, r2, from_one=True).outcome for r2 in (0.9891, 0.988, 0.999)]
    assert found == [YES, NO, NO]
    assert [judge.number(100, x, tolerance=0.01).outcome for x in (100.9, 101.1)] == [YES, NO]


def test_a_suite_counts_functions_and_a_shared_optimum_is_best():
    functions = [co2lib.problem(f"classic/f{k}", 2) for k in (1, 2, 3, 4, 9, 11)]
    result = co2lib.compare(["gwo", "woa", "random"], functions, runs=6, iterations=200, n_jobs=1)
    assert "over 6 functions" in judge.beats(result, "gwo", "random").evidence
    assert (
        judge.best(result, "random").outcome == judge.best_on_each(result, "random").outcome == NO
    )
    spheres = result.select(problems=result.problems[:1])
    assert [judge.best_on_each(spheres, who).outcome for who in ("gwo", "woa")] == [YES, YES]
    assert judge.best(spheres, "gwo").outcome == OPEN
    assert result.convergence_ranks().mean().idxmax() == "random"
    assert result.rank_table().mean().sort_values().equals(result.ranks().rename(None))


def test_significance_needs_every_p_and_the_direction():
    cases = [([0.01, 0.04], True), ([0.01, 0.06], True), (0.01, False), (np.nan, True)]
    assert [judge.significant(*case).outcome for case in cases] == [YES, NO, NO, OPEN]


def test_shares_and_ranges():
    shares = [judge.usually([True] * k + [False] * (20 - k)).outcome for k in (15, 14, 6, 5)]
    assert shares == [YES, OPEN, OPEN, NO]  # by the sign test's table for 20
    steps = np.arange(-4, 5)
    found = [judge.within(mean + steps, 70, 90, over="x").outcome for mean in (80, 71, 60)]
    assert found == [YES, OPEN, NO]


def test_cases_that_disagree_are_mixed():
    yes, no = judge.fact(True, "Up."), judge.fact(False, "Down.")
    assert judge.together({"China": no, "US": no}).outcome == NO
    mixed = judge.together({"China": yes, "US": no})
    assert mixed.outcome == OPEN and "mixed. China: Up. US: Down." in mixed.evidence
