"""Weigh the forecasters by their backtest errors, and build prediction intervals."""

import math
from dataclasses import dataclass

import numpy as np

from co2lib.base.compiling import Array
from co2lib.evaluation.forecasting.forecasters import RECENT, recent_mean

# One series' backtest is too short to pick a winner, so those that win over many get a head start.
# The regression's is decisive, since any weight on methods blind to a scenario would dilute it.
HEAD_START = {"Damped growth": 10.0, "Regression on changes": 1e6}
SHARPNESS = 4  # a weight falls with this power of the candidate's recent error
CUT_OFF = 2  # times the best candidate's recent error, beyond which there is no weight at all
RUNAWAY = 5  # typical changes per step from the leading candidate, with the same effect
WORST_ERROR = 10  # typical changes per step: a larger error counts as this
ERROR_HALF_LIFE = 5  # origins
VOLATILITY_HALF_LIFE = 8  # periods
USUAL_WIDENING = 0.7  # yearly emissions' errors grow with about this power of the steps ahead
USUAL_WIDENING_WORTH = 8  # origins


def typical_change(history: Array) -> float:
    """The size of a step at the end of a history, which keeps up as a series grows or shrinks."""
    recent = history[-RECENT:]
    if (recent > 0).all():
        return recent[-1] * recent_mean(np.abs(np.diff(np.log(recent))), VOLATILITY_HALF_LIFE)
    return recent_mean(np.abs(np.diff(recent)), VOLATILITY_HALF_LIFE)


def weights(errors: Array, head_starts: Array) -> Array:
    """Weights that sum to one, from an error per candidate."""
    ratios = (errors + 1e-9) / (errors.min() + 1e-9)
    support = np.where(ratios <= CUT_OFF, head_starts / ratios**SHARPNESS, 0)
    return support / support.sum()


@dataclass(frozen=True)
class Combination:
    """`forecasts` and `errors` have a row per origin, and `errors` is NaN where still unknown."""

    forecasts: Array
    errors: Array  # absolute, in typical changes at the origin
    weights: Array  # at the last origin
    unit: float  # the typical change at the last origin


def combine(values: Array, ends: Array, forecasts: Array, labels: list[str]) -> Combination:
    """Weigh the candidates at each origin by the errors that were known by then.

    Args:
        values: The series.
        ends: How many of its values each origin saw, in equal strides up to all of them.
        forecasts: Shaped (candidates, origins, steps).
        labels: The candidates' names.
    """
    horizon = forecasts.shape[2]
    places = ends[:, None] + np.arange(horizon)
    actual = np.append(values, np.full(horizon, np.nan))[places]
    fallback = np.abs(np.diff(values)).mean() or 1.0  # after a stretch without any change
    units = np.array([typical_change(values[:end]) or fallback for end in ends])[:, None]
    # Capped, or one wild fit to the first few rows would outweigh any number of later successes.
    errors = np.nan_to_num(np.abs(forecasts - actual) / units)
    errors = np.minimum(errors, WORST_ERROR * np.arange(1, horizon + 1))
    head_starts = np.array([HEAD_START.get(label, 1.0) for label in labels])
    half_life = ERROR_HALF_LIFE * (ends[1] - ends[0])
    combined = np.empty(places.shape)
    for k, end in enumerate(ends):
        recency = (places < end) * 0.5 ** ((end - places).clip(0) / half_life)
        shares = weights((errors * recency).sum(axis=(1, 2)), head_starts)
        leader = forecasts[shares.argmax(), k]
        offsets = forecasts[:, k] - leader
        shares *= (np.abs(offsets) <= RUNAWAY * units[k] * np.arange(1, horizon + 1)).all(axis=1)
        shares /= shares.sum()
        combined[k] = leader + shares @ offsets
    return Combination(combined, np.abs(combined - actual) / units, shares, units[-1].item())


def half_widths(errors: Array, level: float) -> Array:
    """For each step ahead, the absolute error that a share `level` of forecasts stay within.

    The steps are pooled, once their growth with distance is divided out, as each has few errors.
    """
    growth = np.arange(1, errors.shape[1] + 1) ** _widening(errors)
    pooled = np.sort((errors / growth)[~np.isnan(errors)])
    rank = math.ceil(level * (len(pooled) + 1))  # the conformal rank: a new error counts too
    return growth * pooled[min(rank, len(pooled)) - 1]


def _widening(errors: Array) -> float:
    """The power of the steps ahead with which errors grow, drawn towards the usual one."""
    counts = (~np.isnan(errors)).sum(axis=0)
    means = np.nansum(errors, axis=0) / counts.clip(1)
    seen = np.flatnonzero(means > 0)
    if len(seen) < 2:
        return USUAL_WIDENING
    slope = np.polyfit(np.log(seen + 1), np.log(means[seen]), 1, w=np.sqrt(counts[seen]))[0]
    evidence = [counts[0], USUAL_WIDENING_WORTH]
    return float(np.average([np.clip(slope, 0, 1.5), USUAL_WIDENING], weights=evidence))
