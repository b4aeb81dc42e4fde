"""The book's rules for verdicts. Each function weighs evidence and returns a `Judgement`."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from co2lib.evaluation.comparing.comparison import SOLVED, Comparison
from co2lib.evaluation.results import Results
from co2lib.evaluation.significance import ALPHA, wilcoxon
from co2lib.report.text import format_number, list_in_words

REPRODUCED, NOT_REPRODUCED, NOT_TESTABLE = "reproduced", "not reproduced", "not testable"
HOLDS, DOES_NOT_HOLD = "holds", "does not hold"
TOLERANCE = 0.1
TIE = "Not first, but not significantly behind"


@dataclass(frozen=True)
class Judgement:
    """A verdict and its evidence in words. `ours` is a median, `low` and `high` its range."""

    verdict: str
    evidence: str
    paper: float = math.nan
    ours: float = math.nan
    low: float = math.nan
    high: float = math.nan
    comparative: bool = True  # False for a number, which a stand-in cannot speak to


def score(paper: float, ours: ArrayLike, higher_is_better: bool = False) -> Judgement:
    """Judge a paper's error, or with `higher_is_better` a score such as R² whose best value is 1.

    Reproduced if our median is at least as good, within 10% (of the distance from 1, for a score),
    or the paper's value is within our range.

    Examples:
        >>> score(37.43, [36.0, 38.0, 39.5]).verdict
        'reproduced'
    """
    median, low, high = _spread(ours)
    theirs, mine = (1 - paper, 1 - median) if higher_is_better else (paper, median)
    agrees = mine <= theirs + TOLERANCE * abs(theirs) or low <= paper <= high
    return _numeric(agrees, paper, ours)


def value(paper: float, ours: ArrayLike, tolerance: float = TOLERANCE) -> Judgement:
    """Any other number: reproduced if our median is within `tolerance`, or it is in our range."""
    median, low, high = _spread(ours)
    agrees = abs(median - paper) <= tolerance * abs(paper) or low <= paper <= high
    return _numeric(agrees, paper, ours)


def standing(
    samples: pd.DataFrame, who: str, higher_is_better: bool = False, paired: bool = False
) -> str:
    """Where a column stands by its mean: "first", "not significantly behind" or "behind".

    It is "undecided" if it is not first and there are too few rows for any test to show it.
    """
    samples = -samples if higher_is_better else samples
    means = samples.mean()
    if means[who] <= means.min() + 1e-12 * abs(means.min()):
        return "first"
    if wilcoxon(samples, means.idxmin(), paired)["outcome"][who] == "better":
        return "behind"
    rows = len(samples)
    least_p = 2 / (2**rows if paired else math.comb(2 * rows, rows))
    return "not significantly behind" if least_p * (len(means) - 1) < ALPHA else "undecided"


def best(
    samples: pd.DataFrame | Results, who: str, higher_is_better: bool = False, paired: bool = False
) -> Judgement:
    """Judge a claim to be best, from an experiment or a row per seed and a column per method.

    Reproduced if `who` is first on average, or not significantly behind the first. With `paired`,
    a row is a split or a problem that all methods share. An experiment is judged by its RMSE.

    Examples:
        >>> best(pd.DataFrame({"a": range(10, 18), "b": range(8)}), "a").verdict
        'not reproduced'
    """
    samples = _as_samples(samples)
    place = standing(samples, who, higher_is_better, paired)
    means = samples.mean().sort_values(ascending=not higher_is_better, kind="stable")
    other = means.drop(who).index[0]
    pair = f"mean {format_number(means[who])} against {format_number(means[other])}"
    position = f" (place {means.index.get_loc(who) + 1} of {len(means)})" if len(means) > 2 else ""
    evidence = {
        "first": f"First on average: {pair} for {other}.",
        "not significantly behind": f"{TIE} {other}: {pair}{position}.",
        "behind": f"Significantly behind {other}: {pair}{position}.",
        "undecided": f"Behind {other} ({pair}), but {len(samples)} repeats are too few to test.",
    }
    verdict = {"behind": NOT_REPRODUCED, "undecided": NOT_TESTABLE}.get(place, REPRODUCED)
    return Judgement(verdict, evidence[place], math.nan, *_spread(samples[who]))


def best_on(comparison: Comparison, who: str) -> Judgement:
    """A claim to be best on every problem. `ours` counts those where it is not behind."""
    places = pd.Series({p: standing(_errors(comparison, p), who) for p in comparison.problems})
    behind, undecided = (places.index[places == place] for place in ("behind", "undecided"))
    evidence = f"First or level on {(places == 'first').sum()} of {len(places)}"
    if close := (places == "not significantly behind").sum():
        evidence += f", not significantly behind on {close}"
    if len(behind):
        evidence += f", significantly behind on {list_in_words(behind)}"
    if len(undecided):
        evidence += f"; too few runs to test {list_in_words(undecided)}"
    verdict = NOT_REPRODUCED if len(behind) else NOT_TESTABLE if len(undecided) else REPRODUCED
    count = len(places) - len(behind) - len(undecided)
    return Judgement(verdict, evidence + ".", len(places), *_spread(count))


def significant(p: ArrayLike, in_claimed_direction: bool = True) -> Judgement:
    """A claim of significance: the paper's own test gives p < 0.05, every time."""
    largest = float(np.max(np.asarray(p)))
    evidence = f"{'The largest p is' if np.size(p) > 1 else 'p ='} {format_number(largest, 2)}"
    evidence += "." if in_claimed_direction else ", and the difference goes the other way."
    return statement(largest < ALPHA and in_claimed_direction, evidence, largest)


def statement(true: bool, evidence: str, ours: ArrayLike = math.nan) -> Judgement:
    """A paper's claim that is simply true or false, such as a sign or an order."""
    return Judgement(REPRODUCED if true else NOT_REPRODUCED, evidence, math.nan, *_spread(ours))


def untestable(reason: str, paper: float = math.nan) -> Judgement:
    return Judgement(NOT_TESTABLE, reason, paper)


def finding(holds: bool, evidence: str, ours: ArrayLike = math.nan) -> Judgement:
    """The answer to one of the fair test's own questions."""
    return Judgement(HOLDS if holds else DOES_NOT_HOLD, evidence, math.nan, *_spread(ours))


def beats(
    samples: pd.DataFrame | Results,
    who: str,
    rival: str | None = None,
    higher_is_better: bool = False,
    paired: bool = False,
) -> Judgement:
    """A fair test's "beats": `who` is significantly better than the rival, or than every other.

    Examples:
        >>> beats(pd.DataFrame({"a": range(8), "b": range(10, 18)}), "a", "b").verdict
        'holds'
    """
    samples = _as_samples(samples)
    samples = samples if rival is None else samples[[who, rival]]
    tests = wilcoxon(-samples if higher_is_better else samples, who, paired)
    closest = tests.sort_values(["effect", "p"], ascending=[True, False]).index[0]
    medians = samples.median()
    reading = {"better": "better", "worse": "significantly worse", "tie": "no clear difference"}
    ours, theirs = format_number(medians[who]), format_number(medians[closest])
    outcome, p = reading[tests["outcome"][closest]], format_number(tests["p (Holm)"][closest], 2)
    evidence = f"Median {ours} against {theirs} for {closest} ({outcome}, p = {p})."
    return finding(bool((tests["outcome"] == "better").all()), evidence, samples[who])


def improves(comparison: Comparison, who: str, rival: str) -> Judgement:
    """It holds if `who` is significantly better on over twice as many problems as it is worse."""
    tests = [wilcoxon(_errors(comparison, p)[[who, rival]], who) for p in comparison.problems]
    outcomes = pd.concat(tests)["outcome"]
    wins, losses = (outcomes == "better").sum(), (outcomes == "worse").sum()
    text = f"Significantly better on {wins} of {len(outcomes)} functions, and worse on {losses}."
    return finding(wins > 2 * losses, text, wins)


def ranks_first(comparison: Comparison, who: str) -> Judgement:
    """It holds if `who` has the best mean rank over the problems."""
    ranks = comparison.ranks()
    rival = ranks.drop(who).idxmin()
    text = f"Mean rank {ranks[who]:.2f} of {len(ranks)}, against {ranks[rival]:.2f} for {rival}."
    if ranks[who] < ranks[rival] and comparison.signed_rank(who)["outcome"][rival] != "better":
        text += " That lead is not significant."
    return finding(ranks[who] < ranks[rival], text, ranks[who])


def _as_samples(evidence: pd.DataFrame | Results) -> pd.DataFrame:
    return evidence.samples() if isinstance(evidence, Results) else evidence


def _errors(comparison: Comparison, problem: str) -> pd.DataFrame:
    """Runs that have solved a problem are level, however many more digits one has."""
    return (comparison.samples(problem) - comparison.minima[problem]).clip(lower=SOLVED)


def _spread(values: ArrayLike) -> tuple[float, float, float]:
    values = np.asarray(values, float)
    return float(np.median(values)), float(values.min()), float(values.max())


def _numeric(agrees: bool, paper: float, ours: ArrayLike) -> Judgement:
    median, low, high = _spread(ours)
    digits = 6 if 0.999 < paper < 1 else 4
    evidence = f"Paper {f'{paper:,.10g}'.replace('-', '−')}; ours {format_number(median, digits)}"
    if low < high:
        evidence += f" ({format_number(low, digits)} to {format_number(high, digits)})"
    verdict = NOT_TESTABLE if math.isnan(median) else REPRODUCED if agrees else NOT_REPRODUCED
    return Judgement(verdict, evidence + ".", paper, median, low, high, comparative=False)
