import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from co2lib.base.compiling import cos, sin


@given(st.lists(st.floats(-1e4, 1e4), min_size=1, max_size=70))
def test_sine_and_cosine_match_numpy(values):
    angles = np.array(values)
    tolerance = 2e-15 * (1 + np.abs(angles))
    assert (np.abs(sin(angles) - np.sin(angles)) <= tolerance).all()
    assert (np.abs(cos(angles) - np.cos(angles)) <= tolerance).all()


def test_cosine_is_exactly_one_at_zero_and_never_above():
    assert cos(np.zeros(3)).tolist() == [1, 1, 1]
    assert cos(np.linspace(-50, 50, 100_001)).max() <= 1
