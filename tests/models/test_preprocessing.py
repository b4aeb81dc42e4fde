import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.utils.estimator_checks import parametrize_with_checks

from co2lib.models.preprocessing import GaussianCopula, OutlierCap, SourceSeparation


@parametrize_with_checks([OutlierCap(), GaussianCopula(), SourceSeparation()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_the_cap_clips_at_tukeys_fences_unless_the_quartiles_are_equal():
    cap = OutlierCap().fit([[1, 0], [2, 0], [3, 0], [4, 0], [100, 9]])
    assert cap.transform([[-5, -5], [6, 6], [100, 9]]).tolist() == [[-1, -5], [6, 6], [7, 9]]


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=30))
def test_the_copula_gives_normal_scores_and_is_flat_beyond_them(values):
    copula = GaussianCopula().fit(np.c_[values])
    expected = stats.norm.ppf(stats.rankdata(values) / (len(values) + 1))
    found = copula.transform(np.c_[[*values, -99, 99]]).ravel()
    assert found == pytest.approx([*expected, expected.min(), expected.max()])


def test_separation_recovers_mixed_signals_with_their_variances():
    time = np.linspace(0, 60, 3000)
    signals = stats.zscore(np.c_[np.sign(np.sin(2 * time)), time % 1.3])
    mixing = np.array([[3.0, 2, 1, 0], [0.5, -1, 1, 0]])  # four columns, but only two directions
    sources = SourceSeparation(0).fit_transform(signals @ mixing)
    sources = sources[:, np.argsort(-sources.var(axis=0))]
    assert np.abs(np.corrcoef(sources.T, signals.T)[:2, 2:]) == pytest.approx(np.eye(2), abs=0.05)
    assert sources.var(axis=0) == pytest.approx((mixing**2).sum(axis=1), rel=0.05)
