import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from statsmodels.tsa.arima.model import ARIMA

from co2lib import forecast, load
from co2lib.base.checks import InputError
from co2lib.data import DataNote
from co2lib.evaluation import backtest
from co2lib.evaluation.forecasting.combining import combine, half_widths, weights
from co2lib.evaluation.forecasting.forecasters import SIMPLE, arima, damped_growth

pytestmark = pytest.mark.filterwarnings("error", "ignore::co2lib.data.reading.notes.DataNote")
NONE = pd.DataFrame(index=range(3))
WALK = 100 + np.random.default_rng(0).normal(1, 2, 30).cumsum()


def yearly(y, **drivers):
    return pd.DataFrame({"year": range(1990, 1990 + len(y)), "y": y, **drivers})


def quick(table, **options):
    return forecast(table, "y", **{"origins": 4} | options)


def test_the_result_and_its_evidence():
    result = forecast(yearly(WALK), "y", horizon=3, origins=10)
    table = result.table
    assert list(table) == ["time", "forecast", "lower", "upper"]
    assert table["time"].tolist() == [2020, 2021, 2022]
    assert (table["lower"] < table["forecast"]).all() and (table["forecast"] < table["upper"]).all()
    shares = result.backtest["weight"].dropna()
    np.testing.assert_allclose(table["forecast"], result.candidates @ shares)
    assert "27 backtest errors from 10 origins, 2009 to 2018" in result.summary()[1]
    series = yearly(WALK).set_index("year")
    alone = backtest(series, "y", {"ETS": SIMPLE["ETS"]}, origins=range(2009, 2019), horizon=3)
    assert result.backtest.loc["ETS", "MASE"] == pytest.approx(alone["scaled_error"].mean())
    assert result.backtest["MASE"].is_monotonic_increasing


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        ([7] * 12, [7, 7]),
        ([0] * 12, [0, 0]),
        (range(12), [12, 13]),
        (range(5, -7, -1), [-7, -8]),
    ],
)
def test_constant_and_straight_series_continue_exactly(y, expected):
    np.testing.assert_allclose(quick(yearly(y), horizon=2).table["forecast"], expected, atol=1e-6)


@pytest.mark.parametrize("y", [[0] * 11 + [5], [0, 3, 0, 0, 1] * 3, [9, 5, 2, 1] + [0] * 8])
def test_series_with_zeros_stay_finite_and_not_negative(y):
    numbers = quick(yearly(y)).table.iloc[:, 1:].to_numpy()
    assert np.isfinite(numbers).all() and numbers.min() >= 0


def test_units_do_not_matter():
    small, large = (quick(yearly(WALK * unit)).table.iloc[:, 1:] / unit for unit in (1e-9, 1e12))
    np.testing.assert_allclose(small, large, rtol=1e-4)


def test_damped_growth_by_hand():
    fading = np.array([0.9, 1.71, 2.439])
    np.testing.assert_allclose(damped_growth(pd.Series([1, 2, 4]), NONE, NONE), 4 * 2**fading)
    np.testing.assert_allclose(damped_growth(pd.Series([-2, 0, 2]), NONE, NONE), 2 + 2 * fading)


def test_arima_is_the_model_that_it_names():
    expected = ARIMA(WALK, order=(1, 1, 0), trend="t").fit().forecast(3)
    np.testing.assert_allclose(arima(pd.Series(WALK), NONE, NONE), expected, rtol=1e-3)


@pytest.mark.parametrize(("offset", "swelling"), [(0, 0), (0, 0.2), (-150, 0)])
def test_a_seasonal_pattern_is_continued(offset, swelling):
    t = np.arange(66)
    truth = offset + 100 + t + (20 + swelling * t) * np.sin(np.pi * t / 6)
    months = pd.period_range("2015-01", periods=66, freq="M")
    noise = np.random.default_rng(1).normal(0, 0.5, 66)
    result = quick(pd.DataFrame({"y": truth + noise}, months)[:59], horizon=7, origins=12)
    assert result.table["time"].tolist() == list(months[59:])
    np.testing.assert_allclose(result.table["forecast"], truth[59:], atol=2.5)


def test_drivers_that_explain_the_target_take_all_the_weight():
    x = np.random.default_rng(2).uniform(10, 20, 25)
    table = yearly(3 * x + 5, X=x)
    result = quick(table[:20], future=table[20:].rename(columns={"X": "x"}))
    np.testing.assert_allclose(result.table["forecast"], table["y"][20:])
    assert "Ignored the future's 'y'" in result.notes[0]


def test_one_future_quarter():
    table = pd.DataFrame({"date": [f"{2000 + k // 4}Q{k % 4 + 1}" for k in range(30)], "x": WALK})
    future = pd.DataFrame({"date": ["2007Q3"], "x": [1.0]})
    result = quick(table.assign(y=2 * WALK), future=future, horizon=1)
    assert result.table["forecast"].item() == pytest.approx(2)


def test_own_candidates_are_ranked_and_a_failure_is_reported():
    own = {"Mean": DummyRegressor(), "Broken": lambda history, past, future: [np.nan] * len(future)}
    with pytest.warns(DataNote, match="no finite forecast from some origin: Broken"):
        result = quick(yearly(WALK), candidates=own)
    assert result.backtest.loc["Mean", "weight"] == 0
    assert "beats Mean" in result.summary()[-1]


def test_the_papers_methods_compete():
    result = forecast(load("cement")[:19], "india_mt", candidates="all", origins=4, n_jobs=1)
    papers = {"EGMPA-SVR", "LWSSA-MLP", "ISSA-BP", "ACGRIME-XGBoost", "NiOA-DPRNN"}
    assert set(result.backtest.index) == {*papers, *SIMPLE, "Combination"}


def test_weights_by_hand():
    shares = weights(np.array([1, 2**0.5, 2.1]), np.array([1, 10, 10]))
    np.testing.assert_allclose(shares, [1 / 3.5, 2.5 / 3.5, 0])


def test_a_candidate_with_a_good_record_is_dropped_when_it_runs_away():
    ends = np.arange(10, 31)
    paths = drifts(WALK, ends)[[1, 1]]
    paths[1, -1] *= 100
    assert combine(WALK, ends, paths, ["a", "b"]).weights.tolist() == [1, 0]


def drifts(values, ends):
    last = values[ends - 1, None]
    slopes = (last - values[0]) / (ends[:, None] - 1)
    return np.array([last + 0 * np.arange(5), last + slopes * np.arange(1, 6)])


def test_the_combination_is_backtested_without_hindsight():
    ends, changed = np.arange(10, 31), np.append(WALK[:20], -WALK[20:])
    first, second = (combine(y, ends, drifts(y, ends), ["a", "b"]) for y in (WALK, changed))
    np.testing.assert_array_equal(first.forecasts[ends <= 20], second.forecasts[ends <= 20])


@pytest.mark.parametrize("growth", [0, 0.06, -0.06])
@pytest.mark.parametrize("level", [0.5, 0.8])
def test_intervals_hold_as_series_grow_and_shrink(growth, level):
    rng, ends, hits = np.random.default_rng(3), np.arange(16, 41), []
    for y in np.exp(rng.normal(growth, 0.04, (150, 45)).cumsum(axis=1)):
        paths = [[damped_growth(pd.Series(y[:end]), NONE, range(5)) for end in ends]]
        result = combine(y[:40], ends, np.array(paths), ["Damped growth"])
        reach = result.unit * half_widths(result.errors, level)
        hits.append(np.abs(y[40:] - result.forecasts[-1]) <= reach)
    assert np.mean(hits) == pytest.approx(level, abs=0.08)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"table": yearly(WALK[:9])}, "too short"),
        ({"table": yearly(WALK[:18]), "candidates": "all"}, "at least 19"),
        ({"table": "table.csv"}, "DataFrames"),
        ({"horizon": 0}, "horizon"),
        ({"horizon": 31}, "horizon"),
        ({"level": 80}, "level"),
        ({"candidates": "best"}, "Unknown candidates"),
        ({"candidates": {"Drift": DummyRegressor()}}, "taken"),
        ({"candidates": {"mine": 3}}, "not a regressor"),
        ({"future": pd.DataFrame({"year": [2020], "z": 1})}, "Unknown driver 'z'"),
        ({"future": pd.DataFrame({"year": [2020], "x": 1})}, "no row for 2021"),
        ({"future": pd.DataFrame({"year": [2020]})}, "no drivers"),
        ({"future": pd.DataFrame({"year": [2020], "x": np.nan}), "horizon": 1}, "no value at 2020"),
        (
            {"future": pd.DataFrame({"year": [2020, 2021], "x": ["1", "?!"]})},
            "future: 'x' has text",
        ),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        forecast(**{"table": yearly(WALK, x=WALK), "target": "y"} | options)


def test_a_last_value_that_looks_like_a_placeholder_is_pointed_out():
    table = pd.DataFrame({"year": range(2000, 2021), "y": [*range(100, 120), 0]})
    assert "placeholder" in " ".join(quick(table, origins=4).notes)
    assert "placeholder" not in " ".join(quick(table[:-1], origins=4).notes)


def test_one_wild_early_forecast_does_not_disqualify_a_candidate():
    values, ends = np.arange(40.0), np.arange(10, 41)
    exact, lagging = ends[:, None].astype(float), ends[:, None] - 1.0
    exact[0] = 1e9
    assert combine(values, ends, np.array([exact, lagging]), ["a", "b"]).weights.tolist() == [1, 0]
