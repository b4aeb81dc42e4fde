"""The result of `compare`, which summarises, ranks, tests and plots itself."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import lazy_loader
import numpy as np
import pandas as pd

from co2lib.base.checks import InputError, chosen_labels
from co2lib.base.compiling import Array

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from co2lib import plots
    from co2lib.evaluation import significance
else:  # a worker that only searches should not wait for these
    plots = lazy_loader.load("co2lib.plots", suppress_warning=True)
    significance = lazy_loader.load("co2lib.evaluation.significance", suppress_warning=True)

Curves = dict[str, Array]
Labels = Iterable[str] | None
SOLVED = 1e-8  # an error this small counts as none, as in the CEC competitions
_EQUAL_WITHIN = 0.01


class Comparison:
    """The results of `compare`, by method, problem and run.

    Attributes:
        runs: A row per run: method, problem, run, best, evaluations.
        methods, problems: Their labels, in the order given.
        minima: Each problem's lowest possible value.
        options: Each method's settings.

    Examples:
        >>> result = co2lib.compare(["de", "random"], ["classic/f1"], runs=8, max_evals=3000)
        >>> result.wilcoxon("de")["outcome"].tolist()
        ['better']
    """

    def __init__(
        self,
        curves: dict[tuple[str, str], Curves],
        minima: dict[str, float],
        options: dict[str, dict[str, Any]],
        identities: dict[str, str],
    ) -> None:
        self._identities = identities
        self._curves, self.minima, self.options = curves, pd.Series(minima), options
        self.methods, self.problems = list(options), list(minima)
        pairs = [(method, problem) for method in self.methods for problem in self.problems]
        count = len(curves[pairs[0]]["best"])
        self.runs = pd.DataFrame(np.repeat(pairs, count, axis=0), columns=["method", "problem"])
        self.runs["run"] = np.tile(np.arange(count), len(pairs))
        for column in ("best", "evaluations"):
            self.runs[column] = np.concatenate([curves[pair][column][:, -1] for pair in pairs])

    def __repr__(self) -> str:
        return f"Mean best value. {self.budget_note}\n{self.table()}"

    def select(self, methods: Labels = None, problems: Labels = None) -> "Comparison":
        """The same comparison with fewer methods or problems."""
        minima = {
            name: self.minima[name] for name in chosen_labels("problem", problems, self.problems)
        }
        options = {
            name: self.options[name] for name in chosen_labels("method", methods, self.methods)
        }
        return Comparison(self._curves, minima, options, self._identities)

    def __or__(self, other: "Comparison") -> "Comparison":
        """The methods of both, which need different labels, and the same problems and runs."""
        if self.problems != other.problems or self.runs["run"].max() != other.runs["run"].max():
            raise InputError("Only comparisons with the same problems and runs can be joined.")
        for label in self.problems:
            if (here := self._identities[label]) != (there := other._identities[label]):
                raise InputError(
                    f"Cannot join: {label!r} is {here} in one, and {there} in the other."
                )
        for label in self.methods:
            if label in other.methods:
                raise InputError(f"Both have a method {label!r}. Label each in a dictionary.")
        theirs = {pair: each for pair, each in other._curves.items() if pair[0] in other.methods}
        options = self.options | other.options
        return Comparison(self._curves | theirs, dict(self.minima), options, self._identities)

    def samples(self, problem: str) -> pd.DataFrame:
        """The best values on one problem: a row per run, a column per method."""
        chosen_labels("problem", problem, self.problems)
        return pd.DataFrame({m: self._curves[m, problem]["best"][:, -1] for m in self.methods})

    def table(self, statistic: str = "mean") -> pd.DataFrame:
        """A statistic of the best values, such as "std" or "median": problems by methods."""
        rows = {problem: self.samples(problem).agg(statistic) for problem in self.problems}
        return pd.DataFrame(rows).T.rename_axis("problem")

    def errors(self, statistic: str = "median", floor: float = SOLVED) -> pd.DataFrame:
        """Like `table`, as distances from each problem's minimum, and no smaller than `floor`."""
        return self.table(statistic).sub(self.minima, axis=0).clip(lower=floor)

    def summary(self, statistics: Iterable[str] = ("mean", "std")) -> pd.DataFrame:
        """The table that papers print: the mean and standard deviation for each problem."""
        statistics = list(statistics)
        rows = {problem: self.samples(problem).agg(statistics) for problem in self.problems}
        return pd.concat(rows, names=["problem", "statistic"])

    @property
    def evaluations(self) -> pd.Series:
        """Each method's mean number of evaluations per run."""
        return self.runs.groupby("method", sort=False)["evaluations"].mean()

    @property
    def equal_budgets(self) -> bool:
        return bool(self.evaluations.max() <= (1 + _EQUAL_WITHIN) * self.evaluations.min())

    @property
    def budget_note(self) -> str:
        """A sentence on whether the methods had the same number of evaluations."""
        spent = self.evaluations
        if self.equal_budgets:
            return f"Equal budgets: {spent.mean():,.0f} evaluations per run."
        return (
            f"Unequal budgets: from {spent.min():,.0f} evaluations per run ({spent.idxmin()}) "
            f"to {spent.max():,.0f} ({spent.idxmax()})."
        )

    def ranks(self) -> pd.Series:
        """Each method's mean rank over the problems, by its mean value, best first."""
        return significance.mean_ranks(self.table())

    def rank_table(self, statistic: str = "mean") -> pd.DataFrame:
        """Each method's rank on each problem, by a statistic of its best values, such as "std"."""
        return significance.row_ranks(self.table(statistic))

    def convergence_ranks(self) -> pd.DataFrame:
        """Like `rank_table`, by the median curves, averaged over the whole search.

        The curves are matched by the share of the search that is done.
        """
        ranks, shares = {}, np.linspace(0, 1, 101)
        for problem in self.problems:
            along = {}
            for method in self.methods:
                curves = self._curves[method, problem]
                done, best = curves["iteration"].mean(axis=0), np.median(curves["best"], axis=0)
                along[method] = np.interp(shares * done[-1], done, best)
            ranks[problem] = significance.row_ranks(pd.DataFrame(along)).mean()
        return pd.DataFrame(ranks).T.rename_axis("problem")

    def friedman(self) -> "significance.Friedman":
        """Friedman's test over the problems, with post-hoc tests against the best-ranked."""
        return significance.friedman(self.table())

    def wilcoxon(self, reference: str | None = None) -> pd.DataFrame:
        """Rank-sum tests of `reference` (the first method) against each other, by problem."""
        reference = reference or self.methods[0]
        tests = {p: significance.wilcoxon(self.samples(p), reference) for p in self.problems}
        return pd.concat(tests, names=["problem"])

    def signed_rank(self, reference: str | None = None) -> pd.DataFrame:
        """Signed-rank tests of `reference` against each other method, over the problems' means."""
        return significance.wilcoxon(self.table(), reference or self.methods[0], paired=True)

    def anova(self) -> pd.DataFrame:
        """A one-way analysis of variance between the methods, by problem."""
        tables = {problem: significance.anova(self.samples(problem)) for problem in self.problems}
        return pd.concat(tables, names=["problem"])

    def plot_convergence(
        self, problems: Labels = None, against: str = "evaluations", columns: int | None = None
    ) -> "Figure":
        """The median distance from the minimum, against "evaluations" or "iteration"."""
        chosen_labels("axis", against, ["evaluations", "iteration"])
        for axes, problem in self._panels(problems, columns):
            curves, minimum = [self._curves[m, problem] for m in self.methods], self.minima[problem]
            gaps = np.median([each["best"] for each in curves], axis=1) - minimum
            floor = max(1e-13 * abs(minimum), gaps[gaps > 0].min(initial=1) / 10)  # for exact zeros
            for each, gap, (method, look) in zip(curves, gaps, plots.styles(self.methods).items()):
                label = plots.plain(method)
                axes.plot(each[against].mean(axis=0), gap.clip(floor), label=label, **look)
            axes.set_yscale("log" if gaps.max() > 10 * gaps.min() else "linear")
            plots.tidy_ticks(axes.yaxis)
            axes.locator_params("x", nbins=3)
            axes.xaxis.set_major_formatter("{x:,.0f}")
            if axes.get_subplotspec().is_first_col():
                axes.set_ylabel("Error")
            axes.set_xlabel(against.capitalize())
        plots.legend(axes.figure)
        return axes.figure

    def plot_boxes(self, problems: Labels = None, columns: int | None = None) -> "Figure":
        """The spread of the final distance from the minimum."""
        height = 0.9 + 0.17 * len(self.methods)
        for axes, problem in self._panels(problems, columns, height=height, sharey=True):
            plots.boxes(axes, self.samples(problem) - self.minima[problem], "Error", log=True)
        return axes.figure

    def exploration(self, method: str, problem: str) -> pd.Series:
        """The first run's diversity as a percentage of its peak, by percentage of the search.

        Diversity is the agents' mean distance from their median. The rest of 100% is what the
        literature calls exploitation.
        """
        (
            chosen_labels("method", method, self.methods),
            chosen_labels("problem", problem, self.problems),
        )
        progress, spread = self._curves[method, problem]["diversity"].T
        index = pd.Index(100 * progress, name="Search done (%)")
        return pd.Series(100 * spread / (spread.max(initial=0) or 1), index)

    def plot_exploration(
        self, method: str | None = None, problems: Labels = None, columns: int | None = None
    ) -> "Figure":
        """Exploration against exploitation, for one method (the first)."""
        for axes, problem in self._panels(problems, columns, sharey=True):
            share = self.exploration(method or self.methods[0], problem)
            shares = pd.DataFrame({"Exploration": share, "Exploitation": 100 - share})
            plots.lines(axes, shares, "Share (%)" if axes.get_subplotspec().is_first_col() else "")
        plots.legend(axes.figure)
        return axes.figure

    def plot_critical_difference(self) -> "Figure":
        """Mean ranks with Nemenyi's critical difference."""
        test = self.friedman()
        figure, axes = plots.figure(height=1.1 + 0.2 * len(self.methods))
        plots.critical_difference(axes, test.ranks, test.critical_difference)
        axes.set_title(plots.plain(self.budget_note))
        return figure

    def _panels(self, problems: Labels, columns: int | None, **options: Any) -> Iterator[Any]:
        chosen = chosen_labels("problem", problems, self.problems)
        figure, _ = plots.figure(len(chosen), columns, **options)
        for axes, problem in zip(figure.axes, chosen):
            axes.set_title(plots.plain(problem))
            yield axes, problem
