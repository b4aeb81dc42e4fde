import os
import subprocess
import sys

import joblib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import make_regression
from sklearn.exceptions import FitFailedWarning
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_info
from xgboost import XGBRegressor

from co2lib.base.checks import InputError
from co2lib.models import (
    Categorical,
    Integer,
    LastRows,
    MetaheuristicSearchCV,
    MultiKernelSVR,
    Real,
)
from co2lib.optimizers.tpe import tpe

X, y = make_regression(40, 4, noise=30, random_state=0)
ALPHA = {"alpha": Real(1e-3, 1e3, log=True)}


def search(estimator=None, ranges=ALPHA, **settings):
    settings = {"population": 5, "iterations": 2, "cv": 2, "random_state": 0} | settings
    return MetaheuristicSearchCV(Ridge() if estimator is None else estimator, ranges, **settings)


def tried(fitted):
    return fitted.cv_results_["params"], fitted.cv_results_["mean_test_score"].tolist()


@pytest.fixture
def fits(monkeypatch):
    """The alpha of every Ridge that is fitted in this process."""
    alphas, fit = [], Ridge.fit
    monkeypatch.setattr(Ridge, "fit", lambda self, *a: alphas.append(self.alpha) or fit(self, *a))
    return alphas


@parametrize_with_checks(
    [search(max_evals=2), search(LogisticRegression(), {"C": [0.5, 1.0]}, max_evals=2)]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("estimator", "grid", "target"),
    [
        (DecisionTreeRegressor(random_state=0), {"max_depth": [1, 2], "max_features": [1, 4]}, y),
        (LogisticRegression(), {"C": [1e-3, 1.0], "fit_intercept": [True, False]}, y > 30),
    ],
)
def test_it_finds_what_a_grid_search_finds(estimator, grid, target):
    ours = search(estimator, grid, optimizer="random", max_evals=60).fit(X, target)
    theirs = GridSearchCV(estimator, grid, cv=2).fit(X, target)
    assert ours.n_fits_ == 4
    for settings, score in zip(*tried(theirs)):
        assert tried(ours)[1][tried(ours)[0].index(settings)] == pytest.approx(score)
    assert ours.best_score_ == pytest.approx(theirs.best_score_)
    assert ours.best_params_ == theirs.best_params_
    assert_array_equal(ours.predict(X), theirs.predict(X))
    assert ours.score(X, target) == theirs.score(X, target)


@pytest.mark.parametrize(
    "scoring",
    [
        None,
        "r2",
        "neg_mean_squared_error",
        "neg_root_mean_squared_error",
        "neg_mean_absolute_error",
        "neg_median_absolute_error",
    ],
)
@pytest.mark.parametrize(("model", "name"), [(Ridge(), "alpha"), (MultiKernelSVR(), "C")])
def test_scores_are_cross_val_scores(model, name, scoring):
    given = {"cv": GroupKFold(3), "scoring": scoring}
    frame, groups = pd.DataFrame(X, np.arange(40)[::-1], list("abcd")), np.arange(40) % 7
    fitted = search(model, {name: (0.1, 10)}, max_evals=3, **given).fit(frame, y, groups)
    candidates, found = tried(fitted)
    expected = [
        cross_val_score(clone(model).set_params(**each), frame, y, groups=groups, **given).mean()
        for each in candidates
    ]
    assert_allclose(found, expected, rtol=1e-9)
    assert fitted.best_score_ == max(found)
    assert fitted.best_params_ == candidates[np.argmax(found)]
    assert list(fitted.feature_names_in_) == list("abcd")


def test_a_subclass_is_scored_by_its_own_fit():
    class Negated(MultiKernelSVR):
        def fit(self, X, y):
            return super().fit(X, -y)

    fitted = search(Negated(), {"C": [10.0]}).fit(X, y)
    assert fitted.best_score_ == pytest.approx(cross_val_score(Negated(C=10), X, y, cv=2).mean())


@pytest.mark.parametrize(
    "alphas", [Integer(1, 3), [1, 2, 3], Categorical(np.arange(1, 4))], ids=str
)
def test_no_candidate_is_fitted_twice(alphas, fits):
    fitted = search(ranges={"alpha": alphas}, optimizer="random", max_evals=50, refit=False)
    fitted.fit(X, y)
    assert sorted(fits) == [1, 1, 2, 2, 3, 3]  # once on each of two folds
    assert (fitted.n_fits_, fitted.result_.nfev) == (3, 50)


def test_a_shuffling_splitter_gives_all_candidates_the_same_folds():
    fitted = search(ranges={"max_iter": (1, 1000)}, cv=KFold(2, shuffle=True)).fit(X, y)
    assert fitted.n_fits_ > 5
    assert len(set(tried(fitted)[1])) == 1


def test_estimators_can_be_choices_and_are_left_unfitted():
    scaler = StandardScaler()
    ranges = {"standardscaler": [scaler, "passthrough"], "ridge__alpha": [1.0]}
    assert search(make_pipeline(StandardScaler(), Ridge()), ranges).fit(X, y).n_fits_ == 2
    assert not hasattr(scaler, "mean_")


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_failed_candidate_ranks_worst_and_is_counted(n_jobs):
    fitted = search(
        ranges={"alpha": Integer(-2, 2)}, optimizer="random", max_evals=60, n_jobs=n_jobs
    )
    candidates, found = tried(fitted.fit(X, y))
    assert (fitted.n_fits_, fitted.n_failed_) == (5, 2)
    assert_array_equal(np.isnan(found), [each["alpha"] < 0 for each in candidates])
    assert fitted.best_score_ == np.nanmax(found)


def test_if_every_candidate_fails_the_error_is_shown():
    with pytest.raises(ValueError, match="'alpha' parameter of Ridge") as caught:
        search(ranges={"alpha": (-2.0, -1.0)}).fit(X, y)
    assert "Every candidate failed" in caught.value.__notes__[0]


@pytest.mark.parametrize(("model", "name"), [(Ridge(), "alpha"), (MultiKernelSVR(), "C")])
def test_one_worker_or_two_give_the_same_search(model, name):
    one, two, other = (
        tried(search(model, {name: (0.1, 10)}, **settings).fit(X, y))
        for settings in ({"n_jobs": 1}, {"n_jobs": 2}, {"random_state": 1})
    )
    assert one == two != other


def test_workers_share_the_cores(monkeypatch):
    for name in [name for name in os.environ if name.endswith("_NUM_THREADS")]:
        monkeypatch.delenv(name)

    def threads(model, X, y):
        return max(pool["num_threads"] for pool in threadpool_info())

    fitted = search(scoring=threads, max_evals=4, n_jobs=2).fit(X, y)
    assert fitted.best_score_ <= max(1, joblib.cpu_count() // 2)


def test_an_interrupted_search_resumes(tmp_path, fits, monkeypatch):
    whole = tried(search(refit=False).fit(X, y))
    total, fit = len(fits), Ridge.fit

    def interrupted(self, *data):
        if len(fits) == total + 13:  # in the second population: the first is 5 × 2 fits
            raise KeyboardInterrupt
        return fit(self, *data)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Ridge, "fit", interrupted)
        search(refit=False, cache=tmp_path).fit(X, y)
    for expected in (total - 10, 0):
        fits.clear()
        assert tried(search(refit=False, cache=tmp_path).fit(X, y)) == whole
        assert len(fits) == expected


@pytest.mark.parametrize(
    ("change", "data"),
    [
        ({}, (X, y + X[:, 0])),
        ({}, (X[:, :3], y)),
        ({"cv": 3}, (X, y)),
        ({"scoring": "neg_mean_absolute_error"}, (X, y)),
        ({"estimator": Ridge(fit_intercept=False)}, (X, y)),
    ],
)
def test_the_cache_never_answers_for_another_task(tmp_path, change, data):
    search(cache=tmp_path).fit(X, y)
    assert tried(search(cache=tmp_path, **change).fit(*data)) == tried(search(**change).fit(*data))


class OwnRidge(Ridge):
    pass


@pytest.mark.parametrize(
    "settings",
    [
        {"estimator": OwnRidge()},
        {"scoring": lambda model, X, y: model.score(X, y)},
        {
            "estimator": make_pipeline(FunctionTransformer(lambda X: X), Ridge()),
            "ranges": {"ridge__alpha": (1, 9)},
        },
        {"estimator": make_pipeline(Ridge()), "ranges": {"ridge": [OwnRidge(1), OwnRidge(2)]}},
        {"ranges": {"alpha": [-1.0, 1.0]}, "max_evals": 5},
    ],
    ids=["estimator", "scorer", "step", "choice", "failure"],
)
def test_neither_a_users_own_code_nor_a_failure_is_cached(tmp_path, settings):
    search(cache=tmp_path, **settings).fit(X, y)
    assert not list(tmp_path.iterdir())


def test_tpe_keeps_to_its_budget_and_seed_and_learns():
    def nearness(model, X, y):
        return -abs(np.log10(model.alpha) - 1)

    model = search(optimizer=tpe, max_evals=43, scoring=nearness, cv=LastRows())
    first, second = clone(model).fit(X, y), model.fit(X, y)
    assert first.result_.nfev == 43
    assert tried(first) == tried(second)
    assert np.median(tried(first)[1][-15:]) > -0.75  # uniform draws have a median of −1.5


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ranges": {}}, "at least one setting"),
        ({"ranges": {"alpah": (1, 2)}}, "Did you mean 'alpha'"),
        ({"optimizer": "acgrim"}, "Did you mean 'acgrime'"),
        ({"population": 0}, "population"),
    ],
)
def test_bad_settings_are_refused_before_any_fit(settings, message, fits):
    with pytest.raises(InputError, match=message):
        search(**settings).fit(X, y)
    assert not fits


def test_xgboost_loads_only_when_used():
    code = "import sys, co2lib.models.methods.acgrime_xgboost; sys.exit('xgboost' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    "estimator, name, pair, kind",
    [
        (SVR(), "epsilon", (0, 1), float),
        (SVR(C=10), "C", (1, 3), float),
        (SVR(), "gamma", (1, 3), float),
        (KernelRidge(), "alpha", (1, 3), float),
        (SVR(), "degree", (1, 3), int),
        (DecisionTreeRegressor(), "max_depth", (1, 3), int),
        (DecisionTreeRegressor(max_features=1.0), "max_features", (1, 2), int),
        (XGBRegressor(n_estimators=2), "max_depth", (1, 3), int),
        (XGBRegressor(n_estimators=2), "learning_rate", (0, 1), float),
    ],
)
def test_a_pair_of_whole_numbers_includes_fractions_where_they_work(estimator, name, pair, kind):
    found = MetaheuristicSearchCV(estimator, {name: pair}, max_evals=8, cv=2, random_state=0)
    values = [each[name] for each in found.fit(X, y).cv_results_["params"]]
    assert {type(value) for value in values} == {kind} and not found.n_failed_
    assert kind is int or len(values) == 8


def test_a_function_as_refit_picks_the_model_as_in_scikit_learn():
    def worst(results):
        return np.argmin(results["mean_test_score"])

    grid = {"alpha": [0.1, 10.0, 1000.0]}
    ours = MetaheuristicSearchCV(Ridge(), grid, refit=worst, iterations=2, random_state=0).fit(X, y)
    assert ours.best_params_ == GridSearchCV(Ridge(), grid, refit=worst).fit(X, y).best_params_
    assert ours.best_estimator_.alpha == 1000
    assert ours.best_score_ == ours.cv_results_["mean_test_score"].min()


def test_failures_are_reported_and_a_majority_of_them_is_an_error():
    def fit(alphas):
        return MetaheuristicSearchCV(Ridge(), {"alpha": alphas}, random_state=0).fit(X, y)

    with pytest.warns(FitFailedWarning, match="1 of 3 candidates failed.*'alpha'"):
        fit([-1.0, 1.0, 2.0])
    with pytest.raises(ValueError, match="2 of 3 candidates failed.*'alpha'"):
        fit([-1.0, -2.0, 2.0])
