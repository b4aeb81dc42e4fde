import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from xgboost import Booster, XGBRegressor

from co2lib.models import MetaheuristicSearchCV
from co2lib.models.methods.acgrime_xgboost import RANGES, acgrime_xgboost, boosting_search
from co2lib.models.tuning import xgboost_folds
from co2lib.models.tuning.xgboost_folds import BoostedFold

MODEL = XGBRegressor(n_jobs=1, n_estimators=8)
SMALL = {"learning_rate": [0.1, 0.3], "n_estimators": (2, 12), "max_depth": (2, 4)}


def repeated_rows(seed=0, distinct=400):
    """More distinct values than XGBoost has bins, a category, and most rows repeated."""
    random = np.random.default_rng(seed)
    X = np.column_stack([random.normal(size=(distinct, 2)), random.integers(5, size=distinct)])
    y = X[:, 0] * X[:, 2] + random.normal(size=distinct) + 10
    rows = random.permutation(np.repeat(np.arange(distinct), random.integers(1, 8, distinct)))
    return X[rows[100:]], y[rows[100:]], X[rows[:100]]


def ordinary(settings, X, y, X_new, model=MODEL):
    return clone(model).set_params(**settings).fit(X, y).predict(X_new)


@given(
    st.integers(0, 100),
    st.fixed_dictionaries(
        {
            "learning_rate": st.floats(0.01, 0.3),
            "n_estimators": st.integers(1, 40),
            "max_depth": st.integers(1, 10),
        },
        optional={
            "min_child_weight": st.integers(0, 9),
            "gamma": st.floats(0.01, 2),
            "reg_alpha": st.floats(0.01, 2),
            "reg_lambda": st.floats(0.01, 2),
            "max_leaves": st.integers(2, 20),
            "grow_policy": st.just("lossguide"),
        },
    ),
)
def test_predictions_are_xgbregressors_to_the_last_bit(seed, settings):
    data = repeated_rows(seed)
    assert_array_equal(BoostedFold(MODEL, *data)(settings), ordinary(settings, *data))


@pytest.mark.parametrize(
    "settings",
    [
        {"subsample": 0.5},
        {"colsample_bytree": 0.5},
        {"max_bin": 8},
        {"objective": "reg:absoluteerror"},
        {"tree_method": "exact"},
        {"base_score": 0.5},
        {"missing": 0.0},
        {"n_estimators": None},
        {"max_depth": None},
    ],
    ids=str,
)
def test_other_settings_are_honoured_whether_fixed_or_tuned(settings):
    data = repeated_rows()
    expected = ordinary(settings, *data)
    assert_array_equal(BoostedFold(MODEL, *data)(settings), expected)
    assert_array_equal(BoostedFold(clone(MODEL).set_params(**settings), *data)({}), expected)


def test_missing_inputs():
    X, y, X_new = repeated_rows()
    X[::7, 0] = X_new[::3, 0] = np.nan
    assert_array_equal(BoostedFold(MODEL, X, y, X_new)({}), ordinary({}, X, y, X_new))


@pytest.mark.parametrize("threads", [1, 2])
def test_neither_order_nor_threads_change_a_prediction(threads):
    data = repeated_rows()
    batch = [{"n_estimators": n, "max_depth": d} for d in (3, 8) for n in (1, 5, 9, 14, 20, 30)]
    expected = [ordinary(settings, *data) for settings in batch]
    for order in (range(12), range(11, -1, -1), np.random.default_rng(0).permutation(12)):
        with ThreadPoolExecutor(threads) as pool:
            found = list(pool.map(BoostedFold(MODEL, *data), [batch[k] for k in order]))
        assert_array_equal(found, [expected[k] for k in order])


def test_no_tree_is_grown_twice_nor_a_repeated_row_kept(monkeypatch):
    X, y, X_new = repeated_rows()
    fold, grown, update = BoostedFold(MODEL, X, y, X_new), [], Booster.update
    monkeypatch.setattr(Booster, "update", lambda *call: grown.append(call[2]) or update(*call))
    for trees in (5, 3, 9, 9):
        fold({"n_estimators": trees})
    assert grown == list(range(9))
    assert fold.matrix.num_row() < len(X) / 2
    assert fold.matrix.get_weight().sum() == len(X)


@pytest.mark.parametrize(
    ("form", "fast"),
    [
        (lambda X, y: (X, y), True),
        (lambda X, y: (pd.DataFrame(X).astype({2: int}), pd.Series(y)), True),
        (lambda X, y: (pd.DataFrame(X).astype({2: int}).astype({2: "category"}), y), False),
        (lambda X, y: (sparse.csr_array(X), y), False),
        (lambda X, y: (X, np.column_stack([y, -y])), False),
    ],
    ids=["arrays", "frame", "categories", "sparse", "two targets"],
)
def test_a_search_scores_as_scikit_learn_does(form, fast, monkeypatch):
    X, y = form(*repeated_rows(distinct=100)[:2])
    prepared = []
    monkeypatch.setattr(
        xgboost_folds, "BoostedFold", lambda *a: prepared.append(1) or BoostedFold(*a)
    )
    model = clone(MODEL).set_params(enable_categorical=not fast)
    search = MetaheuristicSearchCV(model, SMALL, max_evals=4, cv=2, random_state=0).fit(X, y)
    expected = [
        cross_val_score(clone(model).set_params(**each), X, y, cv=2).mean()
        for each in search.cv_results_["params"]
    ]
    assert_allclose(search.cv_results_["mean_test_score"], expected, rtol=1e-6)
    assert bool(prepared) == fast


def test_two_workers_match_one_with_a_thread_each(monkeypatch):
    X, y, _ = repeated_rows()
    threads = []

    def spy(estimator, *data):
        threads.append(estimator.n_jobs)
        return BoostedFold(estimator, *data)

    monkeypatch.setattr(xgboost_folds, "BoostedFold", spy)
    search = MetaheuristicSearchCV(XGBRegressor(), SMALL, max_evals=40, cv=2, random_state=0)
    search.set_params(refit=False)
    two = clone(search).set_params(n_jobs=2).fit(X, y)
    assert threads == [1, 1]
    one = search.set_params(estimator__n_jobs=1).fit(X, y)
    assert_array_equal(one.cv_results_["mean_test_score"], two.cv_results_["mean_test_score"])


def test_a_setting_that_xgboost_refuses_is_a_failed_candidate():
    X, y, _ = repeated_rows()
    ranges = {"max_depth": [-1, 3], "n_estimators": [2, 4]}
    search = MetaheuristicSearchCV(MODEL, ranges, max_evals=40, cv=2, random_state=0).fit(X, y)
    assert (search.n_fits_, search.n_failed_, search.best_params_["max_depth"]) == (4, 2, 3)


def test_the_papers_fitness_is_the_training_error():
    X, y, _ = repeated_rows(distinct=60)
    search = boosting_search(population=4, iterations=1).fit(X, y)
    assert search.best_score_ == pytest.approx(-np.mean((search.predict(X) - y) ** 2), rel=1e-12)
    assert set(search.best_params_) == set(RANGES)


def test_the_method_works_on_twelve_raw_rows_and_pickles():
    X = np.column_stack([np.arange(12.0), np.ones(12)])
    y = 1e9 + 1e6 * X[:, 0] ** 2
    model = pickle.loads(pickle.dumps(acgrime_xgboost(population=5, max_evals=20).fit(X, y)))
    assert model.score(X, y) > 0.999
    assert model.predict([[100, 1]]) == model.predict(X[-1:])
