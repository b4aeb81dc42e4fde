from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from co2lib.base.checks import InputError
from co2lib.models import Categorical, Integer, Real
from co2lib.models.tuning.ranges import as_range


def decoded(allowed, count):
    """The values at the midpoints of equal slices of the range."""
    edges = np.linspace(*allowed.bounds, count + 1)
    return [allowed.decode(x) for x in ((edges[1:] + edges[:-1]) / 2).tolist()]


@given(st.floats(1e-12, 1e6), st.floats(1, 1e6), st.booleans())
def test_a_real_range_reaches_its_ends_and_never_passes_them(low, ratio, log):
    allowed = Real(low, low * ratio, log)
    first, last = map(allowed.decode, allowed.bounds)
    assert low <= first <= last <= allowed.high
    assert (first, last) == pytest.approx((low, allowed.high), rel=1e-12)


def test_a_logarithmic_range_gives_each_decade_an_equal_share():
    decades = np.floor(np.log10(decoded(Real(1e-2, 1e2, log=True), 40)))
    assert Counter(decades) == dict.fromkeys([-2, -1, 0, 1], 10)


@given(st.integers(-50, 50), st.integers(0, 20))
def test_whole_numbers_get_equal_shares_with_both_ends(low, width):
    allowed = Integer(low, low + width)
    values = decoded(allowed, 4 * (width + 1))
    assert Counter(values) == dict.fromkeys(range(low, low + width + 1), 4)
    assert [allowed.decode(end) for end in allowed.bounds] == [low, low + width]
    assert {type(value) for value in values} == {int}


def test_choices_get_equal_shares():
    allowed = Categorical(["a", None, (1, 2)])
    assert Counter(decoded(allowed, 30)) == dict.fromkeys(allowed.choices, 10)
    assert [allowed.decode(end) for end in allowed.bounds] == ["a", (1, 2)]


@pytest.mark.parametrize(
    ("short", "meant"),
    [
        ((1, 5), Integer(1, 5)),
        ((np.int64(1), 5), Integer(1, 5)),
        ((1, 5.0), Real(1, 5)),
        ([1, 5], Categorical([1, 5])),
        (Real(1, 5, log=True), Real(1, 5, log=True)),
    ],
)
def test_shorthand(short, meant):
    assert as_range("depth", short, lambda *_: False) == meant


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Real(2, 1), "at least 2"),
        (lambda: Real(0, np.inf), "finite"),
        (lambda: Real(0, 1, log=True), "above 0"),
        (lambda: Integer(1.5, 3), "whole number"),
        (lambda: Integer(3, 2), "at least 3"),
        (lambda: Categorical([]), "list of choices"),
        (lambda: Categorical("abc"), "list of choices"),
        (lambda: as_range("depth", (1, 2, 3), None), "range of depth"),
        (lambda: as_range("depth", 3, None), "range of depth"),
    ],
)
def test_refusals(make, message):
    with pytest.raises(InputError, match=message):
        make()
