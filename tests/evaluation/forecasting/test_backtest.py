import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from statsmodels.tsa.ar_model import AutoReg

from co2lib.base.checks import InputError
from co2lib.evaluation import BASELINES, Recursive, backtest, lagged

SMALL = pd.DataFrame({"y": [1.0, 3, 4, 8, 9], "x": [0.0, 1, 3, 2, 5]}, range(2000, 2005))


@pytest.fixture
def noisy():
    walks = np.random.default_rng(0).normal(size=(30, 3)).cumsum(axis=0)
    return pd.DataFrame(walks * [1, 1e9, 1e-6], columns=["y", "large", "small"])


def test_rows_match_a_hand_computation():
    rows = backtest(SMALL, "y", {"Drift": BASELINES["Drift"]}, origins=[2002, 2003], horizon=2)
    assert rows[["origin", "step", "time"]].to_numpy().tolist() == [
        [2002, 1, 2003],
        [2002, 2, 2004],
        [2003, 1, 2004],
    ]
    np.testing.assert_allclose(rows["forecast"], [5.5, 7, 8 + 7 / 3])
    np.testing.assert_allclose(rows["scaled_error"], [2.5 / 1.5, 2 / 1.5, 4 / 7])


def test_no_forecast_sees_past_its_origin(noisy):
    forecasters = BASELINES | {"Lags": Recursive(LinearRegression())}
    options = {"origins": [20], "horizon": 4, "drivers": ["large"]}
    changed = noisy.assign(y=noisy["y"].where(noisy.index <= 20, 1e6))
    first, second = (backtest(table, "y", forecasters, **options) for table in (noisy, changed))
    assert first["forecast"].equals(second["forecast"])


def test_a_forecaster_cannot_change_the_table():
    def meddler(history, past, future):
        history[:] = 0
        return np.zeros(len(future))

    rows = backtest(SMALL, "y", {"a": meddler, "b": BASELINES["Naive"]}, origins=[2002])
    assert rows["forecast"].tolist() == [0, 4]


def test_regressions_agree_with_scikit_learn_whatever_the_units(noisy):
    drivers = noisy[["large", "small"]]
    y, scaled = noisy["y"][:25], drivers / [1e9, 1e-6]
    levels = LinearRegression().fit(scaled[:25], y)
    steps = LinearRegression(fit_intercept=False).fit(scaled.diff()[1:25], y.diff()[1:])
    for name, expected in {
        "Linear": levels.predict(scaled[25:]),
        "Regression on changes": y[24] + steps.predict(scaled.diff()[25:]).cumsum(),
    }.items():
        np.testing.assert_allclose(BASELINES[name](y, drivers[:25], drivers[25:]), expected)


def test_recursive_least_squares_is_an_autoregression(noisy):
    y, none = noisy["y"], noisy[[]]
    ours = Recursive(LinearRegression(), lags=2)(y, none, none[:4])
    np.testing.assert_allclose(ours, AutoReg(y.to_numpy(), 2).fit().forecast(4))


def test_lagged():
    assert lagged(SMALL["y"], 2).loc[2003].to_dict() == {"y, lag 1": 4, "y, lag 2": 3}


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (SMALL, {"origins": [2004]}, "origin 2004"),
        (SMALL, {"origins": [1990]}, "origin 1990"),
        (SMALL, {"drivers": ["y"]}, "cannot drive itself"),
        (SMALL, {"drivers": ["z"]}, "Unknown column"),
        (SMALL, {"horizon": 0}, "horizon"),
        (SMALL, {"forecasters": {"two": lambda *_: [1, 2]}}, "2 values for 1 periods"),
        (SMALL[::-1], {}, "in order"),
        (SMALL.replace(3, np.nan), {}, "no value at 2001"),
    ],
)
def test_refusals(table, options, message):
    with pytest.raises(InputError, match=message):
        backtest(table, "y", **{"origins": [2002]} | options)
