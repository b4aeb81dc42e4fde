"""Karaboga and Basturk (2007), the artificial bee colony, with N/2 food sources.

The onlookers choose their sources by roulette and fly together, where the authors' program cycles
through the sources. A scout restarts inside the box.
"""

import numpy as np

from co2lib.base.compiling import compiled
from co2lib.optimizers.moves import (
    roulette,
)
from co2lib.optimizers.registry import Count, optimizer
from co2lib.search import Array, Search, pick, put


@optimizer("ABC", "Artificial bee colony", "authors' code", "N, and 1 per restart", 4)
def abc(search: Search, *, limit: Count = 100) -> None:
    n = search.population // 2
    sources = search.start(search.in_box(n))
    failures = np.zeros(sources.f.shape)
    everyone = np.tile(np.arange(n)[:, None], (search.runs, 1, 1))

    def visit(chosen: Array) -> None:
        """Try one changed coordinate of each chosen source."""
        trials, j = pick(sources.x, chosen), search.integers(search.dim, agents=n)
        other = pick(sources.x, (chosen + 1 + search.integers(n - 1, agents=n)) % n)
        own, theirs = (np.take_along_axis(x, j, axis=2) for x in (trials, other))
        moved = own + search.uniform(-1, 1, "agent", n) * (own - theirs)
        np.put_along_axis(trials, j, moved, axis=2)
        found = search.evaluate(trials)
        _return_to_hive(sources.x, sources.f, failures, chosen, found.x, found.f)

    for _ in search.iterations():
        visit(everyone)
        quality = np.where(sources.f >= 0, 1 / (1 + sources.f), 1 - sources.f)
        visit(roulette(quality, search.uniform(per="agent", agents=n)))
        stalest = failures.argmax(axis=1, keepdims=True)
        abandoned = pick(failures, stalest) > limit
        scouted = search.evaluate(search.in_box(1), where=abandoned)
        source = sources[stalest]
        source.accept(scouted, abandoned)
        sources[stalest] = source
        put(failures, stalest, pick(failures, stalest) * ~abandoned)


@compiled
def _return_to_hive(
    x: Array, f: Array, failures: Array, chosen: Array, found_x: Array, found_f: Array
) -> None:
    for run in range(len(x)):
        for bee in range(chosen.shape[1]):
            source = chosen[run, bee, 0]
            failures[run, source, 0] += 1
            if found_f[run, bee, 0] < f[run, source, 0]:
                f[run, source, 0], failures[run, source, 0] = found_f[run, bee, 0], 0
                for j in range(x.shape[2]):
                    x[run, source, j] = found_x[run, bee, j]
