"""Agents and their values, with helpers that hide the runs axis."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from co2lib.base.checks import InputError
from co2lib.base.compiling import Array, compiled


@dataclass(slots=True)
class Population:
    """Positions `x`, shaped `(runs, agents, dim)`, and their values `f`, `(runs, agents, 1)`.

    Examples:
        >>> agents = Population(x=np.array([[[4.0], [2.0]]]), f=np.array([[[16.0], [4.0]]]))
        >>> agents.best(1).x.item()
        2.0
    """

    x: Array
    f: Array

    def __len__(self) -> int:
        return self.x.shape[1]

    def __getitem__(self, agents: slice | Array) -> "Population":
        """A view of a slice of the agents, or a copy of those at drawn indices."""
        if isinstance(agents, slice):
            return Population(self.x[:, agents], self.f[:, agents])
        return Population(pick(self.x, agents), pick(self.f, agents))

    def __setitem__(self, agents: Array, other: "Population") -> None:
        put(self.x, agents, other.x)
        put(self.f, agents, other.f)

    def __add__(self, other: "Population") -> "Population":
        return Population(join(self.x, other.x), join(self.f, other.f))

    def copy(self) -> "Population":
        return Population(self.x.copy(), self.f.copy())

    def ranking(self) -> Array:
        """The agents' indices from best to worst. Ties keep their order."""
        return self.f.argsort(axis=1, kind="stable")

    def best(self, count: int | None = None) -> "Population":
        """A copy of the best `count` agents, or of all, best first."""
        return self[self.ranking()[:, :count]]

    def worst(self) -> "Population":
        return self[self.f.argmax(axis=1, keepdims=True)]

    def mean(self) -> Array:
        """The mean position."""
        return _mean(self.x)

    def sort(self) -> None:
        """Put the best first."""
        self.replace(self.best())

    def replace(self, trials: "Population") -> None:
        """Move every agent to its trial, better or not."""
        self.x, self.f = trials.x, trials.f

    def accept(self, trials: "Population", chosen: Array) -> None:
        """Move the chosen agents to their trials."""
        self._check_trials(trials)
        _accept(self.x, self.f, trials.x, trials.f, as_mask(chosen, self.f.shape))

    def keep_better(self, trials: "Population", ties: bool = False) -> None:
        """Greedy selection: move the agents whose trial is better, or with `ties` no worse."""
        self._check_trials(trials)
        better = trials.f <= self.f if ties else trials.f < self.f
        _accept(self.x, self.f, trials.x, trials.f, better)

    def _check_trials(self, trials: "Population") -> None:
        """The compiled loops trust these shapes, and would read past the arrays."""
        if not isinstance(trials, Population):
            raise InputError("Evaluate the trials first: pass search.evaluate(trials).")
        for group in (self, trials):
            if group.f.shape != (*group.x.shape[:2], 1):
                raise InputError(
                    f"A population's x is shaped {group.x.shape}, but its f {group.f.shape}. "
                    "Change both together, as agents = agents.best(10) does."
                )
        if trials.x.shape != self.x.shape:
            raise InputError(f"Expected one trial for each of {len(self)} agents.")


def as_mask(chosen: Any, shape: tuple[int, ...]) -> Array:
    """True or false for each agent, checked and shaped `(runs, agents, 1)`."""
    mask = np.asarray(chosen)
    if mask.dtype == bool and mask.shape == shape:
        return mask
    fits = mask.ndim <= 3 and all(n in (1, m) for n, m in zip(mask.shape[::-1], shape[::-1]))
    if fits and (mask.dtype == bool or np.isin(mask, (0, 1)).all()):
        return np.broadcast_to(mask, shape).astype(bool)
    raise InputError(
        f"Choose agents by true or false, shaped {shape} as trials.f < agents.f is, "
        f"not by {mask.dtype} shaped {mask.shape}."
    )


def join(*groups: Array) -> Array:
    """Concatenate groups of agents, one after another.

    Examples:
        >>> join(np.zeros((1, 2, 5)), np.ones((1, 3, 5))).shape
        (1, 5, 5)
    """
    return np.concatenate(groups, axis=1)


def pick(x: Array, index: Array) -> Array:
    """The agents of `x` at `index`, which has one entry per agent or one per coordinate.

    Examples:
        >>> pick(np.array([[[1.0, 2.0], [3.0, 4.0]]]), np.array([[[1]]])).tolist()
        [[[3.0, 4.0]]]
    """
    _check_indices(x, index)
    return _pick(np.ascontiguousarray(x), np.ascontiguousarray(index))


def put(x: Array, index: Array, values: Array) -> None:
    """Overwrite the agents of `x` at `index`."""
    _check_indices(x, index)
    x[np.arange(len(x))[:, None], index[:, :, 0]] = values


def _check_indices(x: Array, index: Array) -> None:
    kind = index.dtype.kind if isinstance(index, np.ndarray) else ""
    if kind == "b":
        raise InputError(
            "A mask cannot select agents, since each run would keep a different number of them. "
            "Use agents.best(n), agents.accept(trials, mask) or where(mask, a, b)."
        )
    if kind not in ("i", "u") or index.ndim != 3:
        raise InputError(
            "Select agents by a slice, as in agents[:1], or by whole numbers shaped "
            "(runs, n, 1), as search.integers and agents.ranking() give."
        )
    if x.ndim != 3 or len(index) != len(x) or index.shape[2] not in (1, x.shape[2]):
        raise InputError(f"Cannot pick from {x.shape} with indices shaped {index.shape}.")


def where(condition: Any, if_true: Any, if_false: Any) -> Array:
    """`np.where`, but faster on whole populations, where its random branches cost the most.

    Examples:
        >>> where(np.array([True, False]), 1, 0).tolist()
        [1, 0]
    """
    shape = getattr(if_true, "shape", ())
    fits = len(shape) == 3 and shape == getattr(if_false, "shape", ())
    if not (fits and if_true.dtype == if_false.dtype == np.float64):
        return np.where(condition, if_true, if_false)
    if np.shape(condition) == shape:
        return _blend(condition.ravel(), if_true.ravel(), if_false.ravel()).reshape(shape)
    if np.shape(condition) == (*shape[:2], 1):
        chosen = if_false.copy()
        _copy_agents(chosen, if_true, condition)
        return chosen
    return np.where(condition, if_true, if_false)


@compiled
def _pick(x: Array, index: Array) -> Array:
    runs, agents, dim = x.shape
    if index.size and (index.min() < 0 or index.max() >= agents):
        raise IndexError("An index names no agent.")
    out = np.empty((runs, index.shape[1], dim), x.dtype)
    for run in range(runs):
        for agent in range(index.shape[1]):
            if index.shape[2] == 1:
                source = np.uintp(index[run, agent, 0])
                for j in range(dim):
                    out[run, agent, j] = x[run, source, j]
            else:
                for j in range(dim):
                    out[run, agent, j] = x[run, np.uintp(index[run, agent, j]), j]
    return out


@compiled
def _blend(condition: Array, if_true: Array, if_false: Array) -> Array:
    out = np.empty_like(if_true)
    for i in range(out.size):
        yes, no = if_true[i], if_false[i]
        out[i] = yes if condition[i] else no
    return out


@compiled
def _copy_agents(target: Array, source: Array, chosen: Array) -> None:
    for run in range(target.shape[0]):
        for agent in range(target.shape[1]):
            if chosen[run, agent, 0]:
                for j in range(target.shape[2]):
                    target[run, agent, j] = source[run, agent, j]


@compiled
def _accept(x: Array, f: Array, trial_x: Array, trial_f: Array, chosen: Array) -> None:
    _copy_agents(x, trial_x, chosen)
    _copy_agents(f, trial_f, chosen)


@compiled
def _mean(x: Array) -> Array:
    runs, agents, dim = x.shape
    total = np.zeros((runs, 1, dim))
    for run in range(runs):
        for agent in range(agents):
            for j in range(dim):
                total[run, 0, j] += x[run, agent, j]
    return total / agents
