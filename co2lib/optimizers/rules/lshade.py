"""Tanabe and Fukunaga (2014), doi:10.1109/CEC.2014.6900380.

The population shrinks in a straight line from `population` to 4. The authors start from 18 agents
per variable, which suits their budget of 10,000 evaluations per variable: `agents_per_variable=18`
does the same. A crossover rate whose memory has reached 0 stays there.
"""

from typing import Annotated

import numpy as np

from co2lib.base.compiling import compiled
from co2lib.optimizers.moves import (
    binomial_crossover,
    round_half_up,
)
from co2lib.optimizers.registry import Count, Positive, Probability, optimizer
from co2lib.search import Array, Population, Search, join, pick, where


@optimizer("L-SHADE", "Success-history adaptive DE", "textbook", "N, falling to 4", 4)
def lshade(
    search: Search,
    *,
    agents_per_variable: Annotated[int, 0, 100] = 0,
    memory: Count = 6,
    elite: Probability = 0.11,
    archive_rate: Positive = 2.6,
) -> None:
    first = max(agents_per_variable * search.dim, search.population)
    agents = search.start(search.in_box(first))
    mean_f, mean_cr = np.full((2, search.runs, memory, 1), 0.5)
    slot = np.zeros(search.runs, int)
    # Archived parents carry random keys in place of values, so trimming drops them at random.
    archive = Population(agents.x[:, :0], agents.f[:, :0])
    for _ in search.iterations():
        x, n = agents.x, len(agents)
        drawn = search.integers(memory, agents=n)
        f, cr = _scale(search, pick(mean_f, drawn)), pick(mean_cr, drawn)
        cr = (cr + 0.1 * search.normal("agent", n)).clip(0, 1) * (cr > 0)

        leader = pick(agents.ranking(), search.integers(max(2, round(elite * n)), agents=n))
        p, q = search.distinct(2, agents=n)
        stored = np.isfinite(archive.f).sum(axis=1, keepdims=True)
        beyond = search.integers(n - 2 + stored, agents=n) + 2
        q = np.where(beyond >= n, beyond, q)
        mutants = x + f * (pick(x, leader) - x + pick(x, p) - pick(join(x, archive.x), q))
        mutants = where(mutants < search.low, (search.low + x) / 2, mutants)
        mutants = where(mutants > search.high, (search.high + x) / 2, mutants)
        trials = search.evaluate(binomial_crossover(search, x, mutants, cr))

        better = trials.f < agents.f
        _learn(mean_f, mean_cr, slot, f, cr, agents.f - trials.f)

        size = min(n, int(round_half_up(first + (4 - first) * search.progress_after)))
        keys = np.where(better, search.uniform(per="agent", agents=n), np.inf)
        fresh = search.uniform(per="agent", agents=len(archive))
        archive.f = np.where(np.isfinite(archive.f), fresh, np.inf)
        archive = (archive + Population(x, keys)).best(round(archive_rate * size))
        agents.keep_better(trials, ties=True)
        if size < n:
            agents.replace(agents.best(size))


def _scale(search: Search, centre: Array) -> Array:
    """Cauchy around the centre, given that it is positive, and at most 1."""
    least = np.arctan(-centre / 0.1)
    angle = least + search.uniform(per="agent", agents=centre.shape[1]) * (np.pi / 2 - least)
    return np.minimum(centre + 0.1 * np.tan(angle), 1)


@compiled
def _learn(mean_f: Array, mean_cr: Array, slot: Array, f: Array, cr: Array, gain: Array) -> None:
    """Write the Lehmer means of the successful settings, weighted by gain, into the next slot."""
    for run in range(len(slot)):
        f1 = f2 = cr1 = cr2 = 0.0
        for agent in range(f.shape[1]):
            if gain[run, agent, 0] > 0:
                weight = min(gain[run, agent, 0], 1e300)
                scale, rate = f[run, agent, 0], cr[run, agent, 0]
                f1, f2 = f1 + weight * scale, f2 + weight * scale * scale
                cr1, cr2 = cr1 + weight * rate, cr2 + weight * rate * rate
        if f1 > 0:
            k = slot[run]
            mean_f[run, k, 0] = f2 / f1
            mean_cr[run, k, 0] = cr2 / cr1 if cr1 > 0 and mean_cr[run, k, 0] > 0 else 0
            slot[run] = (k + 1) % mean_f.shape[1]
