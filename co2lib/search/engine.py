"""The one object that an update rule talks to."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from co2lib.base.checks import InputError, read_only
from co2lib.base.compiling import Array
from co2lib.search.budget import Budget
from co2lib.search.draws import Draws
from co2lib.search.evaluator import Evaluator
from co2lib.search.history import Diversity, History
from co2lib.search.population import Population, as_mask

_MAX_IDLE_ITERATIONS = 1000


class Search(Draws):
    """Hands out random numbers, says how far the search has come, and evaluates trials.

    A rule can read these attributes, and can change none but `population`.

    Attributes:
        low: The box's lower bounds.
        high: Its upper bounds.
        population: The number of agents.
        dim: The number of variables.
        best: A copy of the best point that each run has evaluated, as a population of one.
        evaluations: How many evaluations each run has made.
        iteration: The number t of the current iteration, from 0.
        progress: t/T, or the share of `max_evals` spent since the start. It is a float, unless
            masked evaluations let runs spend `max_evals` at different rates; then it is an
            array with one value per run.
        progress_after: (t + 1)/T, for rules that count iterations from 1.
        horizon: The total T, or under `max_evals` what the last iteration's cost implies.

    Examples:
        >>> def wander(search):
        ...     agents = search.start()
        ...     for progress in search.iterations():
        ...         agents.keep_better(search.evaluate(agents.x + (1 - progress) * search.normal()))
        >>> co2lib.minimize(lambda x: x @ x, [(-5, 5)] * 2, wander, seed=0).fun < 0.001
        True
    """

    low = read_only("search.low", lambda self: self._evaluator.low)
    high = read_only("search.high", lambda self: self._evaluator.high)
    best = read_only("search.best", lambda self: self._evaluator.best.copy())
    evaluations = read_only("search.evaluations", lambda self: self._evaluator.evaluations.copy())
    iteration = read_only("search.iteration", lambda self: self._iteration)
    progress = read_only("search.progress", lambda self: self._progress)
    progress_after = read_only("search.progress_after", lambda self: self._progress_after)
    horizon = read_only("search.horizon", lambda self: self._horizon)

    def __init__(
        self,
        objective: Callable[[Array], Array],
        box: Array,
        budget: Budget,
        seed: int,
        runs: Iterable[int] = (0,),
        *,
        noisy: bool = False,
        history: History | None = None,
        diversity: Diversity | None = None,
    ) -> None:
        super().__init__(seed, runs, budget.population, len(box))
        self._evaluator = Evaluator(objective, box, budget.max_evals, self.runs)
        self._budget, self._noisy, self._masked = budget, noisy, False
        self._history, self._diversity, self._watched = history, diversity, self.best
        self._iteration = 0
        self._progress: Any = 0.0
        self._progress_after: Any = 0.0
        self._horizon: Any = budget.iterations

    def in_box(self, agents: int | None = None) -> Array:
        """Points drawn uniformly from the box."""
        return self._evaluator.stretched(self.uniform(agents=agents))

    def start(self, x: Array | None = None) -> Population:
        """Evaluate the first population: `x`, or points drawn uniformly from the box."""
        self._watched = self.evaluate(self.in_box() if x is None else x)
        return self._watched

    def evaluate(self, trials: Array, where: Array | None = None) -> Population:
        """Clip the trials to the box and evaluate them, or only the agents that `where` marks.

        A coordinate that is NaN goes to the middle of its range. A trial that is masked out, is
        past the budget or has no finite value gets the value infinity.
        """
        if not isinstance(trials, np.ndarray):
            kind = type(trials).__name__
            raise InputError(f"Trials must be an array such as agents.x, not a {kind}.")
        if trials.ndim != 3 or trials.shape[::2] != (self._runs, self._dim):
            expected = f"({self.runs}, agents, {self.dim})"
            raise InputError(f"Trials must be shaped {expected}, not {trials.shape}.")
        agents, wanted = trials.shape[1], None
        if where is not None:
            self._masked, wanted = True, as_mask(where, (self._runs, agents, 1))[:, :, 0]
        noise = self.uniform(per="agent", agents=agents) if self._noisy else None
        return self._evaluator.evaluate(trials, wanted, noise)

    def iterations(self) -> Iterator[Any]:
        """Yield `progress` before each iteration, until the budget is spent."""
        limit, evaluations, idle = self._budget.max_evals, self._evaluator.evaluations, 0
        start, cost = self._spent(), self._budget.population
        self.record()
        while self._iteration < self._horizon if limit is None else evaluations.min() < limit:
            if limit is None:
                self._progress = self._iteration / self._horizon
                self._progress_after = (self._iteration + 1) / self._horizon
            else:
                before, total = self._spent(), evaluations.sum()
                span = np.maximum(limit - start, 1)
                self._progress = (before - start) / span
                self._progress_after = np.minimum((before - start + cost) / span, 1.0)
                self._horizon = np.maximum(span / cost, 1.0)
            if self._diversity:
                self._diversity.record(np.ravel(self._progress)[0], self._watched.x[0])
            yield self._progress
            self._iteration += 1
            self.record()
            if limit is not None:
                cost = np.maximum(self._spent() - before, 1)
                idle = idle + 1 if evaluations.sum() == total else 0
                if idle > _MAX_IDLE_ITERATIONS:
                    raise InputError("The update rule evaluates nothing, so it would never end.")

    def record(self) -> None:
        """Add the present state to the history."""
        if self._history:
            books = self._evaluator
            self._history.record(self._iteration, books.evaluations, books.best.f)

    def _spent(self) -> Any:
        evaluations = self._evaluator.evaluations
        return evaluations.reshape(-1, 1, 1).copy() if self._masked else evaluations[0]
