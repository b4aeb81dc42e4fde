"""What a search records as it goes: every iteration of one run, or a few points of many."""

from array import array

import numpy as np

from co2lib.base.compiling import Array, compiled
from co2lib.search.budget import Budget

CURVE_POINTS = 101


class FullHistory:
    """One run's evaluations and best value, at the start and after every iteration."""

    def __init__(self) -> None:
        self._evaluations, self._best = array("q"), array("d")

    def record(self, iteration: int, evaluations: Array, best: Array) -> None:
        self._evaluations.append(evaluations.item())
        self._best.append(best.item())

    def curves(self) -> dict[str, Array]:
        """Both series, as far as the last evaluation."""
        evaluations = np.array(self._evaluations)
        end = evaluations.argmax() + 1
        return {"evaluations": evaluations[:end], "best": np.array(self._best[:end])}


class SampledHistory:
    """Each run's state at every 1% of its budget, so that memory does not grow with the budget."""

    def __init__(self, budget: Budget, runs: int) -> None:
        self._by_evaluations = budget.iterations is None
        self._marks = np.rint(
            np.linspace(0, 1, CURVE_POINTS) * (budget.max_evals or budget.iterations or 0)
        )
        self._marks[-1] = np.inf  # the last point is always the latest state
        self._points = np.empty((runs, CURVE_POINTS, 3))
        self._filled = np.zeros(runs, np.intp)

    def record(self, iteration: int, evaluations: Array, best: Array) -> None:
        state = iteration, evaluations, best
        _sample(self._points, self._filled, self._marks, self._by_evaluations, *state)

    def curves(self) -> dict[str, Array]:
        """Iteration, evaluations and best value, each shaped `(runs, CURVE_POINTS)`."""
        reached = np.arange(CURVE_POINTS) < self._filled[:, None]
        iteration, evaluations, best = np.where(
            reached[:, :, None], self._points, self._points[:, -1:]
        ).transpose(2, 0, 1)
        return {
            "iteration": iteration.astype(np.int64),
            "evaluations": evaluations.astype(np.int64),
            "best": best.copy(),
        }


History = FullHistory | SampledHistory


class Diversity:
    """The mean distance of one population from its median, at every 1% of the search."""

    def __init__(self) -> None:
        self.points: list[tuple[float, float]] = []

    def record(self, progress: float, x: Array) -> None:
        if not self.points or progress >= self.points[-1][0] + 0.999 / (CURVE_POINTS - 1):
            ordered, half = np.sort(x, axis=0), len(x) // 2
            # Distances from the median add up to the upper half's sum less the lower half's.
            spread = ordered[len(x) - half :].sum() - ordered[:half].sum()
            self.points.append((progress, spread / x.size))


@compiled
def _sample(
    points: Array,
    filled: Array,
    marks: Array,
    by_evaluations: bool,
    iteration: int,
    evaluations: Array,
    best: Array,
) -> None:
    for run in range(len(points)):
        latest = points[run, -1]
        # A run that has spent its evaluations only waits for the others.
        if not (by_evaluations and filled[run] and latest[1] == evaluations[run]):
            latest[0], latest[1], latest[2] = iteration, evaluations[run], best[run, 0, 0]
        while marks[filled[run]] <= (evaluations[run] if by_evaluations else iteration):
            for column in range(3):
                points[run, filled[run], column] = latest[column]
            filled[run] += 1
