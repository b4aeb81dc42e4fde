"""Evaluate trials within the box and the budget, and keep the best point out of a rule's reach."""

from collections.abc import Callable

import numpy as np

from co2lib.base.compiling import Array, compiled
from co2lib.search.population import Population


class Evaluator:
    """Clips trials to the box, evaluates those that the budget allows, and remembers the best."""

    def __init__(
        self, objective: Callable[[Array], Array], box: Array, limit: int | None, runs: int
    ) -> None:
        self.objective, self.limit = objective, limit
        self.low, self.high = box.T.copy()
        self.low.flags.writeable = self.high.flags.writeable = False
        centre = np.tile(self.low + (self.high - self.low) / 2, (runs, 1, 1))
        self.best = Population(centre, np.full((runs, 1, 1), np.inf))
        self.evaluations = np.zeros(runs, np.int64)
        self._tiled = np.empty((2, 0))

    def stretched(self, draws: Array) -> Array:
        """Numbers between 0 and 1, changed in place into points of the box."""
        _stretch(draws.reshape(len(draws), -1), *self._box_for(draws.shape[1]))
        return draws

    def evaluate(self, trials: Array, wanted: Array | None, noise: Array | None) -> Population:
        """`trials` are shaped `(runs, agents, dim)`, and the mask `wanted` `(runs, agents)`."""
        runs, agents, dim = trials.shape
        flat = np.ascontiguousarray(trials, dtype=float).reshape(runs, -1)
        x = _clip(flat, *self._box_for(agents)).reshape(trials.shape)
        chosen = self._affordable(agents, wanted)
        if chosen is None:
            f = self.objective(x.reshape(-1, dim)).reshape(runs, agents, 1)
            self.evaluations += agents
        else:
            f = np.full((runs, agents, 1), np.inf)
            if chosen.any():
                f[chosen, 0] = self.objective(x[chosen])
            self.evaluations += chosen.sum(axis=1)
        if noise is not None:
            f += noise
        _remember_best(x, f, self.best.x, self.best.f)
        return Population(x, f)

    def _affordable(self, agents: int, wanted: Array | None) -> Array | None:
        """Which trials to evaluate, or None for all."""
        if self.limit is None:
            return wanted
        if wanted is None:
            if self.evaluations.max() + agents <= self.limit:
                return None
            wanted = np.ones((len(self.evaluations), agents), bool)
        return wanted & (wanted.cumsum(axis=1) <= self.limit - self.evaluations[:, None])

    def _box_for(self, agents: int) -> tuple[Array, Array]:
        """The bounds repeated for every agent: one long loop vectorises, many short ones do not."""
        if self._tiled.shape[1] < agents * len(self.low):
            self._tiled = np.tile([self.low, self.high], agents)
        return self._tiled[0], self._tiled[1]


@compiled
def _stretch(draws: Array, low: Array, high: Array) -> None:
    for run in range(draws.shape[0]):
        for i in range(draws.shape[1]):
            draws[run, i] = low[i] + draws[run, i] * (high[i] - low[i])


@compiled
def _clip(trials: Array, low: Array, high: Array) -> Array:
    out = np.empty_like(trials)
    for run in range(trials.shape[0]):
        for i in range(trials.shape[1]):
            value, least, most = trials[run, i], low[i], high[i]
            value = value if value == value else least + 0.5 * (most - least)
            value = least if value < least else value
            out[run, i] = most if value > most else value
    return out


@compiled
def _remember_best(x: Array, f: Array, best_x: Array, best_f: Array) -> None:
    for run in range(x.shape[0]):
        winner = -1
        for agent in range(x.shape[1]):
            if not np.isfinite(f[run, agent, 0]):
                f[run, agent, 0] = np.inf
            elif f[run, agent, 0] < best_f[run, 0, 0]:
                winner, best_f[run, 0, 0] = agent, f[run, agent, 0]
        if winner >= 0:
            for j in range(x.shape[2]):
                best_x[run, 0, j] = x[run, winner, j]
