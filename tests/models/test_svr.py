import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import pairwise_kernels, polynomial_kernel, rbf_kernel
from sklearn.svm import SVR
from sklearn.utils.estimator_checks import parametrize_with_checks

from co2lib.models import LastRows, MultiKernelSVR
from co2lib.models.methods.egmpa_svr import egmpa_svr
from co2lib.models.svr import KERNELS


def sample(seed=0, rows=40):
    random = np.random.default_rng(seed)
    X = random.random((rows + 10, 3))
    return X[:rows], np.sin(3 * X[:rows, 0]) + X[:rows, 1] + random.normal(0, 0.1, rows), X[rows:]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks([MultiKernelSVR()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kernel", KERNELS)
@given(seed=st.integers(0, 999), C=st.floats(0.01, 10), epsilon=st.floats(0, 1))
def test_one_kernel_matches_libsvm(kernel, seed, C, epsilon):
    X, y, new = sample(seed)
    settings = {"C": C, "epsilon": epsilon, "gamma": 0.3, "coef0": 0.1, "tol": 1e-7}
    ours = MultiKernelSVR(kernel, max_iter=10**7, **settings).fit(X, y).predict(new)
    assert ours == pytest.approx(SVR(kernel=kernel, **settings).fit(X, y).predict(new), abs=1e-3)


@pytest.mark.parametrize("pair", [("rbf", "sigmoid"), ("linear", "poly"), ("poly", "rbf")])
def test_two_kernels_match_libsvm_with_a_callable(pair):
    def mixed(a, b):
        settings = {"filter_params": True, "gamma": 0.7, "coef0": 0}
        first, second = (pairwise_kernels(a, b, name, **settings) for name in pair)
        return 0.8 * first + 0.2 * second

    X, y, new = sample()
    ours = MultiKernelSVR(pair, weight=0.8, gamma=0.7, C=5, tol=1e-7).fit(X, y).predict(new)
    assert ours == pytest.approx(SVR(kernel=mixed, C=5, tol=1e-7).fit(X, y).predict(new), abs=1e-4)


@pytest.mark.parametrize("rows", [40, 400])
def test_unscaled_the_defaults_are_scikit_learns_with_either_solver(rows):
    X, y, new = sample(rows=rows)
    ours = MultiKernelSVR("rbf", tol=1e-7, scale=False).fit(X, y).predict(new)
    assert ours == pytest.approx(SVR(tol=1e-7).fit(X, y).predict(new), abs=1e-4)


@pytest.mark.parametrize("gamma", [2.0, "scale"])
def test_a_prepared_fold_predicts_as_a_fit_does(gamma):
    X, y, new = sample()
    settings = {"C": 7.0, "gamma": gamma, "weight": 0.3, "kernels": ("rbf", "sigmoid")}
    prepared = MultiKernelSVR(epsilon=0.02).prepare_fold(X, y, new)(settings)
    assert prepared == pytest.approx(
        MultiKernelSVR(epsilon=0.02, **settings).fit(X, y).predict(new)
    )


def test_stopping_early_is_never_silent_unless_asked_for():
    X, y, new = sample()
    hard = MultiKernelSVR("poly", gamma=100, C=100, epsilon=0)
    with pytest.warns(ConvergenceWarning):
        hard.fit(X, y)
    with pytest.raises(ValueError, match="did not converge"):
        hard.prepare_fold(X, y, new)({})
    with warnings.catch_warnings(action="error"):
        assert hard.set_params(max_iter=9).fit(X, y).n_iter_ == 9


@pytest.mark.parametrize(
    "mistake, message",
    [({"kernels": "rfb"}, "'rbf'"), ({"weight": 2}, "at most 1"), ({"C": 0}, "C must be")],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        MultiKernelSVR(**mistake).fit(*sample()[:2])


def test_the_papers_method_works_in_any_units():
    X, y, new = sample(rows=80)
    small = egmpa_svr(population=8, iterations=6).fit(X, y)
    large = egmpa_svr(population=8, iterations=6).fit(X * 1024, y * 4096)
    assert large.predict(new * 1024) == pytest.approx(4096 * small.predict(new))
    assert small.score(X, y) > 0.8


def test_last_rows_holds_out_a_count_or_a_share():
    for size in (2, 0.2):
        [(train, test)] = LastRows(size).split(np.zeros((10, 1)))
        assert (train.tolist(), test.tolist()) == ([*range(8)], [8, 9])


@pytest.mark.parametrize("second_gamma", [0.3, 7.0])
def test_each_kernel_can_have_its_own_gamma(second_gamma):
    rows = np.random.default_rng(0).random((40, 3))
    target = np.sin(4 * rows).sum(axis=1)
    first = polynomial_kernel(rows, gamma=0.5, coef0=1)
    mixed = 0.3 * first + 0.7 * rbf_kernel(rows, gamma=second_gamma)
    expected = SVR(kernel="precomputed", tol=1e-8).fit(mixed, target).predict(mixed)
    model = MultiKernelSVR(("poly", "rbf"), weight=0.3, gamma=0.5, coef0=1, tol=1e-8)
    prepared = model.prepare_fold(rows, target, rows)({"second_gamma": second_gamma})
    fitted = model.set_params(second_gamma=second_gamma).fit(rows, target).predict(rows)
    assert fitted == pytest.approx(expected, abs=1e-4) and prepared == pytest.approx(fitted)
