"""By default, no estimator's answer depends on the units of its data."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import Lasso

import co2lib
from co2lib import models

CHINA = co2lib.load("china_energy").set_index("year")
X, y = CHINA.drop(columns="co2_mt").to_numpy(), CHINA["co2_mt"].to_numpy()
ESTIMATORS = [
    models.MetaheuristicMLPRegressor(random_state=0),
    models.MetaheuristicMLPRegressor(output="sigmoid", random_state=0),
    models.DualPathRNNRegressor(random_state=0),
    models.NeuralRegressor(random_state=0),
    models.NeuralRegressor("lstm", random_state=0),
    models.MultiKernelSVR(),
]


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=str)
def test_raw_data_are_fitted_in_any_units(estimator):
    fitted = clone(estimator).fit(X, y)
    assert fitted.score(X, y) > 0.98
    units = 2.0 ** np.arange(-20, 30, 10)  # powers of two, so that nothing rounds differently
    other = clone(estimator).fit(X * units, y * 2**20)
    assert other.predict(X * units) / 2**20 == pytest.approx(fitted.predict(X))
    assert fitted.predict(X[:1]) == pytest.approx(fitted.predict(X)[:1])  # new rows set no scale


def test_the_svrs_epsilon_stays_in_the_targets_units():
    misses = models.MultiKernelSVR("linear", C=100, epsilon=500).fit(X, y).predict(X) - y
    assert np.abs(misses).max() == pytest.approx(500, rel=0.02)


@pytest.mark.parametrize("judge", [None, Lasso(0.001)])
def test_the_selectors_choice_ignores_the_targets_units(judge):
    inputs = np.random.default_rng(0).normal(size=(80, 7))
    target = inputs[:, :3] @ [3, 2, 1] + 0.1 * inputs[:, 6]
    selector = models.MetaheuristicFeatureSelector(judge, optimizer="random", cv=2, random_state=0)
    fits = [clone(selector).fit(inputs[:, :6], target * unit) for unit in (1e-6, 1, 1e6)]
    assert all(fit.support_.tolist() == [True] * 3 + [False] * 3 for fit in fits)
    assert -fits[2].best_score_ == pytest.approx(-1e6 * fits[1].best_score_, rel=0.1)
