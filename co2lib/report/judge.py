"""The book's rules for verdicts. Each function weighs evidence and returns a `Judgement`.

Lack of evidence is never a verdict for or against anyone: it is inconclusive.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from co2lib.base.checks import unknown
from co2lib.evaluation.comparing.comparison import SOLVED, Comparison
from co2lib.evaluation.ratios import AVERAGES, LEVEL, error_ratios
from co2lib.evaluation.results import Results
from co2lib.evaluation.significance import ALPHA, holm
from co2lib.report.text import format_number, list_in_words

SUPPORTED, CONTRADICTED = "supported", "contradicted"
INCONCLUSIVE, UNTESTABLE = "inconclusive", "not testable"
TOLERANCE = 0.1
FEWEST_UNITS = 5  # with fewer, an interval is too rough to decide anything
Errors: TypeAlias = pd.DataFrame | Results | Comparison


@dataclass(frozen=True)
class Judgement:
    """An outcome and its evidence in words. `ours` is the effect, from `low` to `high`."""

    outcome: str
    evidence: str
    ours: float = math.nan
    low: float = math.nan
    high: float = math.nan
    paper: float = math.nan
    scale: str = ""  # "ratio" or "share", where `ours` is not in the claim's own unit
    needs_papers_data: bool = False

    def noting(self, remark: str) -> "Judgement":
        """The same judgement, with one more sentence of evidence."""
        return replace(self, evidence=f"{self.evidence} {remark}".strip())


def beats(errors: Errors, who: str, rival: str, **how: str) -> Judgement:
    """Judge "A beats B" by the 95% interval of the ratio of their errors.

    It is supported if the interval lies below 1. If not, it is contradicted if the interval lies
    above 0.95: A is worse, or level. It takes the keywords of `best`.

    Examples:
        >>> errors = pd.DataFrame({"a": range(10, 18), "b": range(20, 28)})
        >>> beats(errors, "a", "b", of="MAE", over="countries").outcome
        'supported'
    """
    table, words = _as_table(errors, how)
    if rival not in table:
        raise unknown("method", rival, table.columns)
    return _contest(table[[who, rival]] if who in table else table, who, **words)


def best(errors: Errors, who: str, **how: str) -> Judgement:
    """Judge "A is best": supported if it beats every rival, contradicted if against any (Holm).

    Args:
        errors: A frame with a column per method and a row per independent unit. Or an experiment,
            whose units are its reruns. Or a comparison, whose units are the ranks on its functions.
        who: The method that is said to be best.
        how: `of` names the error, `over` the units, and `by` the average: "median", "mean" or
            "geometric mean". Match the exhibit. The default is the median RMSE over reruns.

    Examples:
        >>> errors = pd.DataFrame({"a": range(10, 18), "b": range(10, 18), "c": range(20, 28)})
        >>> best(errors, "a").outcome  # a tie is no win
        'contradicted'
    """
    table, words = _as_table(errors, how)
    return _contest(table, who, **words)


def best_on_each(comparison: Comparison, who: str, solved: Any = SOLVED) -> Judgement:
    """Judge "A is best on each of these functions", by the mean error over its runs.

    An optimum that it reaches within `solved` (a number, or one per function) counts as best,
    whoever shares it. `ours` counts the functions on which it is best.
    """
    floors, contests = pd.Series(solved, comparison.problems), {}
    for name in comparison.problems:
        errors = (comparison.samples(name) - comparison.minima[name]).clip(lower=0)
        if errors[who].mean() > floors[name]:
            contests[name] = error_ratios(errors, who, "mean")
    outcomes = pd.Series(SUPPORTED, comparison.problems)
    if contests:
        outcomes.update(_outcomes(pd.concat(contests)).groupby(level=0).agg(_against_all))
    won, runs = int((outcomes == SUPPORTED).sum()), comparison.runs["run"].nunique()
    evidence = (
        f"By the mean of {runs} runs it is clearly best on {won} of {len(outcomes)} functions"
    )
    if shared := len(outcomes) - len(contests):
        evidence += f" ({shared} by reaching the optimum)"
    for outcome, phrase in {CONTRADICTED: "behind or level", INCONCLUSIVE: "undecided"}.items():
        if len(names := outcomes.index[outcomes == outcome]):
            evidence += f"; {phrase} on {list_in_words(names)}"
    outcome = _against_all(outcomes) if runs >= FEWEST_UNITS else INCONCLUSIVE
    return Judgement(outcome, f"{evidence}.", won, won, won, len(outcomes))


def number(
    paper: float,
    ours: ArrayLike,
    *,
    tolerance: float = TOLERANCE,
    from_one: bool = False,
    over: str = "reruns",
) -> Judgement:
    """Judge a paper's number: supported if our median is within `tolerance`, on either side.

    If not, it is contradicted if it lies outside the central 90% of our values. A single value
    stands for a result that involves no chance. With `from_one`, for R² or r, the tolerance is a
    share of the distance from 1.

    Examples:
        >>> number(37.43, [36.0, 38.0, 39.5]).outcome
        'supported'
    """
    values = pd.Series(np.ravel(ours), dtype=float).dropna()
    low, median, high = values.quantile([0.05, 0.5, 0.95])
    enough = np.ndim(ours) == 0 or len(values) >= FEWEST_UNITS
    outcome = INCONCLUSIVE
    if abs(median - paper) <= tolerance * abs(1 - paper if from_one else paper):
        outcome = SUPPORTED
    elif enough and (paper < low or paper > high):
        outcome = CONTRADICTED
    digits = 6 if 0.999 < paper < 1 else 4
    evidence = f"The paper has {f'{paper:,.10g}'.replace('-', '−')}, and we get "
    evidence += format_number(median, digits)
    if not from_one and paper and tolerance < TOLERANCE and len(values):
        evidence += f", {abs(median / paper - 1):.2%} away"
    if len(values) > 1:
        ends = " to ".join(format_number(end, digits) for end in (low, high))
        evidence += f" (the median of {len(values):,} {over}; central 90%, {ends})"
    return Judgement(outcome, f"{evidence}.", median, low, high, paper, needs_papers_data=True)


def significant(p: ArrayLike, favourable: ArrayLike = True) -> Judgement:
    """Judge "significantly": the paper's own test gives p < 0.05 in its direction, every time."""
    largest, right_way = float(np.max(np.asarray(p))), bool(np.all(favourable))
    evidence = f"{'The largest p is' if np.size(p) > 1 else 'p ='} {format_number(largest, 2)}"
    evidence += "." if right_way else ", and a difference goes the other way."
    judgement = fact(largest < ALPHA and right_way, evidence, largest)
    return replace(judgement, outcome=INCONCLUSIVE) if math.isnan(largest) else judgement


def usually(true: ArrayLike, over: str = "reruns") -> Judgement:
    """Judge what each rerun shows or fails to show: is the share that show it clearly over half?"""
    count, total = int(np.count_nonzero(np.asarray(true))), np.size(true)
    low, high = stats.binomtest(count, total).proportion_ci()
    outcome = SUPPORTED if low > 0.5 else CONTRADICTED if high < 0.5 else INCONCLUSIVE
    evidence = f"It is so in {count:,} of {total:,} {over} (95% interval {low:.0%} to {high:.0%})."
    return Judgement(outcome, evidence, count / total, low, high, scale="share")


def within(values: ArrayLike, lowest: float, highest: float, *, over: str) -> Judgement:
    """Judge that a mean lies in a range: its 95% interval lies inside it, or else outside."""
    values = np.asarray(values, float)
    mean, margin = values.mean(), stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    low, high, outcome = mean - margin, mean + margin, INCONCLUSIVE
    if len(values) >= FEWEST_UNITS and lowest <= low <= high <= highest:
        outcome = SUPPORTED
    elif len(values) >= FEWEST_UNITS and (high < lowest or low > highest):
        outcome = CONTRADICTED
    mean_, low_, high_ = (format_number(each, 3) for each in (mean, low, high))
    evidence = f"The mean over {len(values)} {over} is {mean_} (95% interval {low_} to {high_})."
    return Judgement(outcome, evidence, mean, low, high)


def fact(true: bool, evidence: str, ours: float = math.nan) -> Judgement:
    """Judge something that involves no chance, such as a bound or a count."""
    return Judgement(SUPPORTED if true else CONTRADICTED, evidence, ours, ours, ours)


def untestable(reason: str, paper: float = math.nan) -> Judgement:
    """No verdict, for a reason that more repeats would not remove."""
    return Judgement(UNTESTABLE, reason, paper=paper)


def together(cases: Mapping[str, Judgement]) -> Judgement:
    """One judgement from several cases, or measures of one result. If they disagree, it is mixed.

    Its numbers are those of the first.
    """
    first = next(iter(cases.values()))
    if len(cases) == 1:
        return first
    evidence = " ".join(f"{name}: {each.evidence}" for name, each in cases.items())
    if all(each.outcome == first.outcome for each in cases.values()):
        return replace(first, evidence=evidence)
    return replace(first, outcome=INCONCLUSIVE, evidence=f"The evidence is mixed. {evidence}")


def _as_table(errors: Errors, how: Mapping[str, str]) -> tuple[pd.DataFrame, dict[str, str]]:
    if isinstance(errors, Comparison):
        return errors.rank_table(), {"of": "rank", "over": "functions", "by": "mean", **how}
    words = {"of": "RMSE", "over": "reruns", "by": "median", **how}
    return errors.samples(words["of"]) if isinstance(errors, Results) else errors, words


def _outcomes(ratios: pd.DataFrame) -> pd.Series:
    """The outcome against each rival. Holm's correction allows for their number."""
    cases = [ratios["units"] < FEWEST_UNITS, ratios["high"] < 1, holm(ratios["p"]) < ALPHA / 2]
    outcomes = np.select(cases, [INCONCLUSIVE, SUPPORTED, CONTRADICTED], INCONCLUSIVE)
    return pd.Series(outcomes, ratios.index)


def _against_all(outcomes: pd.Series) -> str:
    return next(
        each for each in (CONTRADICTED, INCONCLUSIVE, SUPPORTED) if each in outcomes.tolist()
    )


def _contest(errors: pd.DataFrame, who: str, *, of: str, over: str, by: str) -> Judgement:
    ratios = error_ratios(errors, who, by)
    outcomes = _outcomes(ratios)
    outcome = _against_all(outcomes)
    # Show the strongest of the rivals that decide the outcome.
    rival = ratios["ratio"][outcomes == outcome].fillna(0).idxmax()
    ours, theirs, ratio, low, high, units, _ = ratios.loc[rival]
    evidence = (
        f"{who} against {rival}: {by} {of} {format_number(ours, 3)} and {format_number(theirs, 3)} "
        f"over {units:,.0f} {over}, a ratio of {format_number(ratio, 3)}"
    )
    if units < FEWEST_UNITS:
        evidence += f". That is too few {over} to decide."
        low = high = math.nan
    else:
        evidence += f" (95% interval {format_number(low, 3)} to {format_number(high, 3)})."
    if outcome == CONTRADICTED and low <= 1:
        evidence += " So it is no better."
    if outcome == INCONCLUSIVE and low > LEVEL:
        evidence += f" Among {len(ratios)} rivals, that could be chance."
    if len(ratios) > 1:
        averages = errors.apply(lambda column: AVERAGES[by](column.dropna()))
        place, beaten = 1 + (averages < averages[who]).sum(), (outcomes == SUPPORTED).sum()
        evidence += f" {who} takes place {place} of {len(averages)}, and clearly beats "
        evidence += f"{beaten or 'none'}."
    return Judgement(outcome, evidence, ratio, low, high, scale="ratio")
