"""Steps that several update rules share."""

import numpy as np

from co2lib.base.compiling import compiled
from co2lib.search import Array, Population, Search, pick, where


def round_half_up(value: Array | float) -> Array:
    """MATLAB's rounding, which the reference programs use. Python's rounds halves to even."""
    return np.floor(value + 0.5)


def salp_coefficient(progress: Array | float) -> Array:
    """c = 2 exp(−(4t/T)²)."""
    return 2 * np.exp(-16 * progress * progress)


def normalised(f: Array) -> Array:
    """Values over their Euclidean norm. Infinite ones count as the largest."""
    scale = np.where(np.isfinite(f), np.abs(f), 0).max(axis=1, keepdims=True)
    scaled = np.minimum(f / np.where(scale > 0, scale, 1), 1)
    return scaled / np.maximum(np.sqrt((scaled * scaled).sum(axis=1, keepdims=True)), 1)


def shuffled_difference(search: Search, x: Array) -> Array:
    """x_π(i) − x_π′(i), for two random permutations."""
    return pick(x, search.permutation()) - pick(x, search.permutation())


def binomial_crossover(search: Search, x: Array, mutants: Array, rate: Array | float) -> Array:
    """Each coordinate from the mutant with probability `rate`, and one of them in any case."""
    agents = x.shape[1]
    taken = search.chance(rate, agents=agents)
    forced = search.integers(search.dim, agents=agents).ravel()
    taken.reshape(-1, search.dim)[np.arange(forced.size), forced] = True
    return where(taken, mutants, x)


def encircle(search: Search, x: Array, leaders: Array, a: Array | float) -> Array:
    """The grey wolves' move: the mean over three leaders ℓ of ℓ − a (2U − 1) |2U ℓ − x|."""
    agents, pull = x.shape[1], np.zeros_like(x)
    for k in range(3):
        distance = search.uniform(0, 2, agents=agents)
        distance *= leaders[:, k : k + 1]
        distance -= x
        distance *= search.uniform(-1, 1, agents=agents)  # symmetric, so |·| can be left out
        pull += distance
    pull *= -a / 3
    pull += leaders.sum(axis=1, keepdims=True) / 3
    return pull


def update_leaders(leaders: Population, agents: Population, demote: bool = False) -> None:
    """Scan the agents in order. Each takes the first place that it beats without tying one."""
    _scan(leaders.x, leaders.f, agents.x, agents.f, demote)


@compiled
def _scan(leader_x: Array, leader_f: Array, x: Array, f: Array, demote: bool) -> None:
    places = leader_f.shape[1]
    for run in range(len(x)):
        for agent in range(x.shape[1]):
            value, place = f[run, agent, 0], 0
            while place < places and value > leader_f[run, place, 0]:
                place += 1
            if place == places or value == leader_f[run, place, 0]:
                continue
            for lower in range(places - 1 if demote else place, place - 1, -1):
                source = leader_x[run, lower - 1] if lower > place else x[run, agent]
                for j in range(len(source)):
                    leader_x[run, lower, j] = source[j]
                leader_f[run, lower, 0] = leader_f[run, lower - 1, 0] if lower > place else value


@compiled
def roulette(weights: Array, draws: Array) -> Array:
    """The first agent whose running sum of weights exceeds draw × total, or else agent 0."""
    flat = draws.reshape(len(draws), -1)
    out = np.zeros(flat.shape, np.intp)
    for run in range(len(flat)):
        running = np.cumsum(weights[run, :, 0])
        peak = running.argmax()  # with negative weights, nothing past the peak can come first
        for i in range(flat.shape[1] if peak else 0):
            for agent in range(peak + 1):
                if running[agent] > flat[run, i] * running[-1]:
                    out[run, i] = agent
                    break
    return out.reshape(draws.shape)
