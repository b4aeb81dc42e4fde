from itertools import product

import numpy as np
import pytest
from sklearn.exceptions import FitFailedWarning
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import co2lib
from co2lib.base.checks import InputError
from co2lib.models import LastRows, MetaheuristicFeatureSelector

random = np.random.default_rng(0)
X = random.normal(size=(60, 5))
y = X[:, 1] - 2 * X[:, 3] + random.normal(0, 0.1, 60)
RIDGE = make_pipeline(StandardScaler(), Ridge())


def selector(estimator=None, **settings):
    defaults = {"population": 8, "iterations": 6, "cv": LastRows(0.3), "random_state": 0}
    return MetaheuristicFeatureSelector(estimator, **defaults | settings)


@parametrize_with_checks([MetaheuristicFeatureSelector(population=8, iterations=2, cv=2)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_it_finds_the_subset_that_trying_all_finds():
    def fitness(mask):
        scoring = "neg_root_mean_squared_error"
        error = -cross_val_score(RIDGE, X[:, mask], y, cv=2, scoring=scoring).mean()
        return 0.9 * error / y.std() + 0.1 * np.mean(mask)

    best = min(map(list, list(product([False, True], repeat=5))[1:]), key=fitness)
    found = selector(optimizer="random", max_evals=300, cv=2, size_penalty=0.1).fit(X, y)
    assert found.get_support().tolist() == best == [False, True, False, True, False]
    assert found.result_.fun == pytest.approx(fitness(best))
    assert np.array_equal(found.transform(X), X[:, best])


@pytest.mark.parametrize("scoring", ["neg_mean_absolute_error", "r2"])
def test_the_default_judge_is_scikit_learns_ridge(scoring):
    columns = np.c_[X * [1, 1e4, 1, 1e-3, 1], np.ones(60)]
    quick, plain = (selector(judge, scoring=scoring).fit(columns, y) for judge in (None, RIDGE))
    assert quick.result_.history == pytest.approx(plain.result_.history)
    assert quick.best_score_ == pytest.approx(plain.best_score_)


@pytest.mark.parametrize("name", co2lib.methods())
def test_any_optimizer_keeps_the_columns_that_matter(name):
    found = selector(optimizer=name, max_evals=120).fit(X, y)
    assert found.support_[[1, 3]].all()
    assert found.result_.nfev == 120


def test_no_subset_is_fitted_twice_and_none_is_empty():
    seen = []

    class Spy(LinearRegression):
        def fit(self, X, y):
            seen.append(tuple(X[0]))
            return super().fit(X, y)

    found = selector(Spy(), optimizer="random", max_evals=200, scale=False).fit(X[:, :3], y)
    assert len(seen) == len(set(seen)) == found.n_fits_ == 7


def test_a_subset_that_fails_ranks_worst_and_is_counted():
    class Fussy(LinearRegression):
        def fit(self, X, y):
            if X.shape[1] > 2:
                raise RuntimeError("too many columns")
            return super().fit(X, y)

    with pytest.warns(FitFailedWarning, match="1 of 7 candidates failed.*too many columns"):
        found = selector(Fussy(), optimizer="random", max_evals=200).fit(X[:, 1:4], y)
    assert (found.support_.tolist(), found.n_failed_) == ([True, False, True], 1)


def test_the_error_is_shown_if_every_subset_fails():
    with pytest.raises(ValueError, match="alpha"):
        selector(Ridge(alpha=-1), iterations=1).fit(X, y)


def test_it_selects_for_a_classifier():
    labels = np.where(X[:, 2] > 0, "high", "low")
    found = selector(LogisticRegression(), scoring="accuracy", cv=2).fit(X, labels)
    assert found.support_[2] and found.best_score_ > 0.9


def test_two_workers_give_the_same_result():
    for judge in (None, RIDGE):
        one, two = (selector(judge, n_jobs=jobs).fit(X, y) for jobs in (1, 2))
        assert np.array_equal(one.result_.x, two.result_.x)
        assert np.array_equal(one.result_.history, two.result_.history)


@pytest.mark.parametrize(
    ("settings", "cause"), [({"size_penalty": 2}, "size_penalty"), ({"optimizer": "ninja"}, "nioa")]
)
def test_bad_settings_are_refused_by_name(settings, cause):
    with pytest.raises(InputError, match=cause):
        selector(**settings).fit(X, y)
