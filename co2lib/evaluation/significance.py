"""Tests between methods. Each takes a frame with a column per method, where lower is better."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from co2lib.base.checks import InputError, unknown
from co2lib.base.compiling import Array

ALPHA = 0.05
_DIGITS = 12  # values that agree this far differ by rounding alone, and count as tied


@dataclass(frozen=True)
class Friedman:
    """`post_hoc` tests each method against the best-ranked one, with Holm's correction.

    Two mean ranks further apart than `critical_difference` differ by Nemenyi's test.
    """

    ranks: pd.Series
    statistic: float
    p: float
    critical_difference: float
    post_hoc: pd.DataFrame


def mean_ranks(table: pd.DataFrame) -> pd.Series:
    """Each column's mean rank within the rows, best first."""
    return row_ranks(table).mean().sort_values(kind="stable").rename("mean rank")


def row_ranks(table: pd.DataFrame) -> pd.DataFrame:
    """Ranks within each row. Values that differ by rounding alone share theirs."""
    return _rounded(table).rank(axis=1)


def friedman(table: pd.DataFrame) -> Friedman:
    """Friedman's test with a row per problem, and post-hoc tests after Demšar (2006)."""
    problems, methods = table.shape
    if problems < 2 or methods < 3:
        raise InputError("Friedman's test needs at least three methods and two problems.")
    ranks, table = mean_ranks(table), _rounded(table)
    all_tied = (table.nunique(axis=1) == 1).all()
    statistic, p = (0.0, 1.0) if all_tied else stats.friedmanchisquare(*table.to_numpy().T)
    error = np.sqrt(methods * (methods + 1) / (6 * problems))
    post_hoc = ranks.iloc[1:].to_frame()
    post_hoc["p"] = 2 * stats.norm.sf((ranks.iloc[1:] - ranks.iloc[0]) / error)
    post_hoc["p (Holm)"] = holm(post_hoc["p"])
    critical = stats.studentized_range.ppf(1 - ALPHA, methods, np.inf) / np.sqrt(2) * error
    return Friedman(ranks, float(statistic), float(p), float(critical), post_hoc)


def wilcoxon(samples: pd.DataFrame, reference: str, paired: bool = False) -> pd.DataFrame:
    """Two-sided tests of `reference` against each other column: rank-sum, or signed-rank if paired.

    `effect` is the rank-biserial correlation, from −1 to 1, positive where the reference is lower.
    `outcome` is the reference's: better, worse or tie, after Holm's correction.

    Examples:
        >>> wilcoxon(pd.DataFrame({"a": range(8), "b": range(10, 18)}), "a")["outcome"].to_dict()
        {'b': 'better'}
    """
    if reference not in samples:
        raise unknown("method", reference, samples.columns)
    if samples.shape[1] < 2:
        raise InputError("A test needs at least two methods.")
    samples, test = _rounded(samples), _signed_rank if paired else _rank_sum
    ours = samples[reference].to_numpy()
    rows = {name: test(ours, samples[name].to_numpy()) for name in samples if name != reference}
    result = pd.DataFrame(rows, index=["statistic", "p", "effect"]).T.rename_axis("method")
    result.insert(2, "p (Holm)", holm(result["p"]))
    direction = np.where(result["effect"] > 0, "better", "worse")
    result["outcome"] = np.where(result["p (Holm)"] < ALPHA, direction, "tie")
    return result


def anova(samples: pd.DataFrame) -> pd.DataFrame:
    """The one-way analysis of variance between the columns."""
    rows, methods = samples.shape
    if rows < 2 or methods < 2:
        raise InputError("An analysis of variance needs at least two methods and two runs.")
    between = rows * ((samples.mean() - samples.mean().mean()) ** 2).sum()
    within = ((samples - samples.mean()) ** 2).sum().sum()
    table = pd.DataFrame(
        {"SS": [between, within], "DF": [methods - 1, methods * (rows - 1)]},
        index=pd.Index(["Between methods", "Within methods"], name="source"),
    )
    table["MS"] = table["SS"] / table["DF"]
    test = stats.f_oneway(*samples.to_numpy().T) if within else (np.nan, np.nan)
    table["F"], table["p"] = [test[0], np.nan], [test[1], np.nan]
    return table


def holm(p: pd.Series) -> pd.Series:
    """Holm's step-down correction.

    statsmodels' gives the same, but runs the garbage collector on every call, which takes longer
    than all of a chapter's tests.
    """
    rising = p.sort_values()
    return (rising * np.arange(len(p), 0, -1)).cummax().clip(upper=1)[p.index]


def _rank_sum(ours: Array, theirs: Array) -> tuple[float, float, float]:
    test = stats.mannwhitneyu(ours, theirs)
    p = 1.0 if np.isnan(test.pvalue) else test.pvalue
    return test.statistic, p, 1 - 2 * test.statistic / (len(ours) * len(theirs))


def _signed_rank(ours: Array, theirs: Array) -> tuple[float, float, float]:
    gains = (theirs - ours)[theirs != ours]
    if not len(gains):
        return 0.0, 1.0, 0.0
    test, ranks = stats.wilcoxon(gains), stats.rankdata(np.abs(gains))
    return test.statistic, test.pvalue, (np.sign(gains) * ranks).sum() / ranks.sum()


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    return table.map(lambda value: float(f"{value:.{_DIGITS}g}"))
