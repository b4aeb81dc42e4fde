import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import parametrize_with_checks

import co2lib
from co2lib.base.checks import InputError
from co2lib.models import MetaheuristicMLPRegressor
from co2lib.models.methods.lwssa_mlp import lwssa_mlp

X = np.random.default_rng(0).random((60, 3))
y = (X[:, 0] + X[:, 1] * X[:, 2]) / 2


def fitted(**settings):
    cheap = {"population": 10, "iterations": 5, "epochs": 0, "random_state": 0}
    return MetaheuristicMLPRegressor(**cheap | settings).fit(X, y)


@parametrize_with_checks(
    [
        MetaheuristicMLPRegressor(population=6, iterations=3),
        MetaheuristicMLPRegressor(optimizer=None),
    ]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("optimizer", co2lib.methods())
def test_any_optimizer_trains_within_its_budget_and_box(optimizer):
    model = fitted(hidden=2, optimizer=optimizer, max_evals=45, weight_limit=3, output="sigmoid")
    assert model.result_.nfev == 45
    assert np.abs(model.weights_).max() <= 3
    assert model.result_.fun == pytest.approx(np.mean((model.predict(X) - y) ** 2))


def test_training_continues_from_the_best_of_the_search():
    model = fitted(epochs=15)
    assert model.loss_curve_[0] == pytest.approx(model.result_.fun)
    assert model.n_iter_ == 15 == len(model.loss_curve_) - 1
    assert model.score(X, y) > 0.999


def test_without_an_optimizer_the_start_is_uniform():
    model = fitted(hidden=200, optimizer=None, weight_limit=2)
    assert model.result_ is None
    assert_allclose(np.quantile(model.weights_, [0, 0.25, 0.75, 1]), [-2, -1, 1, 2], atol=0.15)


@pytest.mark.parametrize("optimizer", ["lwssa", None])
def test_the_seed_decides_the_weights(optimizer):
    first, again, other = (fitted(optimizer=optimizer, random_state=k).weights_ for k in (1, 1, 2))
    assert_array_equal(first, again)
    assert (first != other).any()


def test_options_reach_the_optimizer():
    assert fitted(optimizer="lwssa", options={"greedy": False}).result_.options["greedy"] is False


@pytest.mark.parametrize(
    "settings",
    [
        {"hidden": 0},
        {"output": "relu"},
        {"weight_limit": 0},
        {"epochs": -1},
        {"goal": float("nan")},
        {"population": 2.5},
    ],
)
def test_a_bad_setting_is_refused_by_name(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        fitted(**settings)


def test_a_sigmoid_output_refuses_a_target_that_it_cannot_reach():
    with pytest.raises(InputError, match="between 0 and 1"):
        MetaheuristicMLPRegressor(output="sigmoid", scale=False).fit(X, 100 * y)


def test_too_large_a_system_is_refused_before_any_work():
    with pytest.raises(InputError, match="epochs=0"):
        MetaheuristicMLPRegressor(5000).fit(np.zeros((20_000, 1)), np.zeros(20_000))


def test_100_000_rows_take_a_few_times_their_own_memory():
    tall = np.random.default_rng(0).random((100_000, 11))
    fitted(epochs=1)  # compiles
    tracemalloc.start()
    MetaheuristicMLPRegressor(iterations=1, epochs=1).fit(tall, tall.mean(axis=1))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5 * tall.nbytes


def test_the_method_learns_from_raw_rows_and_stays_within_their_range():
    raw, target = 1000 * X + 5000, 300 * y + 50
    model = lwssa_mlp().fit(raw, target)
    assert model.score(raw, target) > lwssa_mlp(optimizer="random").fit(raw, target).score(
        raw, target
    )
    far = model.predict(np.vstack([10 * raw, -10 * raw]))
    assert target.min() - 1e-9 <= far.min() <= far.max() <= target.max() + 1e-9


def test_the_method_takes_a_short_table_with_a_constant_column_and_pickles():
    raw = np.column_stack([X[:12], np.ones(12)])
    model = lwssa_mlp(population=10, iterations=5).fit(raw, y[:12])
    assert np.isfinite(model.predict(raw)).all()
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(raw), model.predict(raw))
