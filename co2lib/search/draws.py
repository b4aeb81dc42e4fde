"""Random numbers for many runs at once, each run from its own stream."""

import math
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np

from co2lib.base.checks import InputError, read_only, unknown
from co2lib.base.compiling import Array, compiled, cos_pi, inline, sin_pi

Per = Literal["coordinate", "agent", "run"]

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_BETA = 1.5
_LEVY_SIGMA = (
    math.gamma(1 + _BETA)
    * math.sin(math.pi * _BETA / 2)
    / (math.gamma((1 + _BETA) / 2) * _BETA * 2 ** ((_BETA - 1) / 2))
) ** (1 / _BETA)


class Draws:
    """Random numbers shaped `(runs, agents, dim)`, with an axis of length 1 where one is shared.

    `per` says what gets a draw of its own: each coordinate, each agent, or each run as a whole.
    `agents` is the number of agents to draw for, by default the population.

    A draw depends only on the seed, the run's number and how many draws came before. So never
    let a position or value decide whether to draw: draw for all agents, then choose with `where`.

    Examples:
        >>> draws = Draws(seed=0, runs=range(3), population=10, dim=5)
        >>> draws.uniform().shape, draws.normal(per="agent").shape
        ((3, 10, 5), (3, 10, 1))
    """

    runs = read_only("search.runs", lambda self: self._runs)
    dim = read_only("search.dim", lambda self: self._dim)

    def __init__(self, seed: int, runs: Iterable[int], population: int, dim: int) -> None:
        seeds = (np.random.SeedSequence(seed, spawn_key=(run,)) for run in runs)
        self._keys = np.concatenate([each.generate_state(1, np.uint64) for each in seeds])
        self._drawn = 0
        self._runs, self.population, self._dim = len(self._keys), population, dim

    def uniform(
        self, low: float = 0, high: float = 1, per: Per = "coordinate", agents: int | None = None
    ) -> Array:
        """Uniform between `low` and `high`."""
        return self._draw(self._shape(per, agents), low, high)

    def chance(self, probability: Any, per: Per = "coordinate", agents: int | None = None) -> Array:
        """True with the given probability."""
        return self._draw(self._shape(per, agents)) < probability

    def sign(self, per: Per = "coordinate", agents: int | None = None) -> Array:
        """−1 or +1."""
        return _signs(self._draw(self._shape(per, agents)))

    def integers(self, count: Any, per: Per = "agent", agents: int | None = None) -> Array:
        """Whole numbers from 0 to `count` − 1."""
        return (self._draw(self._shape(per, agents)) * count).astype(np.intp)

    def normal(self, per: Per = "coordinate", agents: int | None = None) -> Array:
        """Standard normal, by the Box-Muller transform."""
        shape = self._shape(per, agents)
        logs = np.log(self._draw(shape))
        _box_muller(logs.ravel(), self._draw(shape, 0, 2).ravel())
        return logs

    def cauchy(self, per: Per = "coordinate", agents: int | None = None) -> Array:
        """Standard Cauchy."""
        return np.tan(self._draw(self._shape(per, agents), -np.pi / 2, np.pi / 2))

    def student(self, freedom: float, per: Per = "coordinate", agents: int | None = None) -> Array:
        """Student's t, by Bailey's polar transform."""
        shape = self._shape(per, agents)
        radius = np.sqrt(freedom * np.expm1(-2 / freedom * np.log(self._draw(shape))))
        return radius * np.cos(self._draw(shape, 0, 2 * np.pi))

    def levy(self, per: Per = "coordinate", agents: int | None = None) -> Array:
        """Mantegna's Lévy step with index 1.5: `σ g / |g′|^(2/3)` for two normals g, g′."""
        shape = self._shape(per, agents)
        cubes = np.log(self._draw(shape))
        _levy_cubed(cubes.ravel(), self._draw(shape, 0, 2).ravel())
        return np.cbrt(cubes, out=cubes)

    def permutation(self, agents: int | None = None) -> Array:
        """The agents' indices in random order."""
        return self._draw(self._shape("agent", agents)).argsort(axis=1)

    def distinct(self, count: int, others: bool = True, agents: int | None = None) -> Array:
        """For each agent, `count` indices that differ, and with `others` differ from its own."""
        rows, _ = self._shape("agent", agents)
        if count + others > rows:
            raise InputError(
                f"distinct({count}) needs {count + others} agents or more, not {rows}."
            )
        return _distinct(self._draw((rows, count)), others)

    def _shape(self, per: Per, agents: int | None) -> tuple[int, int]:
        rows = self.population if agents is None else agents
        if per == "coordinate":
            return rows, self._dim
        if per == "agent":
            return rows, 1
        if per == "run":
            return 1, 1
        raise unknown("per", per, ["coordinate", "agent", "run"])

    def _draw(self, shape: tuple[int, int], low: float = 0, high: float = 1) -> Array:
        draws = _fill(self._keys, self._drawn, *shape, float(low), float(high - low))
        self._drawn += shape[0] * shape[1]
        return draws


@inline
def _mix(state: Any) -> float:
    """SplitMix64's output function (Steele, Lea and Flood, 2014), as a float inside (0, 1)."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    state ^= state >> np.uint64(31)
    return float(np.int64(state >> np.uint64(12))) * 2.0**-52 + 2.0**-53


@compiled
def _fill(keys: Array, drawn: int, rows: int, columns: int, low: float, width: float) -> Array:
    out = np.empty((len(keys), rows * columns))
    for run in range(len(keys)):
        start = keys[run] + np.uint64(drawn) * _GOLDEN
        for i in range(rows * columns):
            out[run, i] = low + width * _mix(start + np.uint64(i) * _GOLDEN)
    return out.reshape(len(keys), rows, columns)


@compiled
def _signs(draws: Array) -> Array:
    flat = draws.ravel()
    for i in range(flat.size):
        flat[i] = -1.0 if flat[i] < 0.5 else 1.0
    return draws


@compiled
def _box_muller(logs: Array, half_turns: Array) -> None:
    for i in range(logs.size):
        logs[i] = np.sqrt(-2 * logs[i]) * cos_pi(half_turns[i])


@compiled
def _levy_cubed(logs: Array, half_turns: Array) -> None:
    # One Box-Muller pair gives both normals, and the cube leaves one root to take, not a power.
    for i in range(logs.size):
        top, bottom = _LEVY_SIGMA * cos_pi(half_turns[i]), sin_pi(half_turns[i])
        logs[i] = np.sqrt(-2 * logs[i]) * top * top * top / (bottom * bottom)


@compiled
def _distinct(draws: Array, others: bool) -> Array:
    runs, agents, count = draws.shape
    out = np.empty((count, runs, agents, 1), np.intp)
    taken = np.empty(count + 1, np.intp)  # kept in rising order
    for run in range(runs):
        for agent in range(agents):
            taken[0] = agent
            for k in range(count):
                used = k + others
                index = int(draws[run, agent, k] * (agents - used))
                for j in range(used):
                    index += index >= taken[j]
                out[k, run, agent, 0] = index
                for j in range(used):
                    taken[j], index = min(taken[j], index), max(taken[j], index)
                taken[used] = index
    return out
