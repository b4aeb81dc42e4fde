"""Zhang, Luo, Yu and Zhou (2025), PLoS One 20(10), e0333226, whose equation numbers these are.

We found no program by the authors. The tent map is the skew tent with its peak at 0.7, since at
0.5 a floating-point orbit dies within 54 steps. An agent mutates with probability 1 − `p`, by one
Student-t number, and keeps the mutant only if it is better.
"""

from typing import Annotated

from co2lib.base.compiling import compiled
from co2lib.optimizers.registry import Probability, optimizer
from co2lib.optimizers.rules.sparrow import forage
from co2lib.search import Array, Search


@optimizer("ISSA", "Improved sparrow search algorithm", "our reading", "about 1.7N")
def issa(
    search: Search,
    *,
    tent: bool = True,
    mutation: bool = True,
    p: Probability = 0.5,
    peak: Annotated[float, 0.01, 0.99] = 0.7,
    producers: Probability = 0.2,
    scouts: Probability = 0.2,
    safety: Probability = 0.8,
) -> None:
    z = tent_orbit(search.uniform(), peak) if tent else search.uniform()
    memory = search.start(search.low + z * (search.high - search.low))
    latest = memory.copy()
    for _ in search.iterations():
        latest = forage(search, memory, latest, producers, scouts, safety)  # Eqs. 5-7
        if mutation:
            mutants = latest.x * (1 + search.student(search.iteration + 1, "agent"))  # Eq. 11
            latest.keep_better(search.evaluate(mutants, where=search.chance(1 - p, "agent")))
        memory.keep_better(latest)


@compiled
def tent_orbit(draws: Array, peak: float) -> Array:
    """One orbit per run, from its first draw. The other draws only restart a dead orbit."""
    orbits = draws.copy().reshape(len(draws), -1)
    for z in orbits:
        for i in range(1, len(z)):
            following = z[i - 1] / peak if z[i - 1] < peak else (1 - z[i - 1]) / (1 - peak)
            if 0 < following < 1 and following != z[i - 1]:
                z[i] = following
    return orbits.reshape(draws.shape)
