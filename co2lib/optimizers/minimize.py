"""Running an optimizer: once for `minimize`, or many runs together for `compare`."""

import functools
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import numpy as np

from co2lib.base.checks import InputError, check_integer
from co2lib.optimizers.objective import UserObjective
from co2lib.optimizers.randomness import mentions_a_generator, seeded_globals
from co2lib.optimizers.registry import Configured, Method, configure
from co2lib.problems import Problem
from co2lib.search import Array, Search
from co2lib.search.budget import Budget, checked_bounds
from co2lib.search.history import Diversity, FullHistory, History

if TYPE_CHECKING:
    from scipy.optimize import OptimizeResult

DEFAULT_METHOD = "lshade"  # the best all-rounder in the book's tournament


def minimize(
    fun: Callable[[Array], Any],
    bounds: Any,
    method: Method = DEFAULT_METHOD,
    *,
    population: int = 30,
    iterations: int | None = None,
    max_evals: int | None = None,
    seed: int | None = None,
    vectorized: bool = False,
    options: Mapping[str, Any] | None = None,
) -> "OptimizeResult":
    """Minimise a function inside a box.

    Args:
        fun: Takes a point and returns a number. A value that is NaN or infinite ranks worst.
        bounds: A (low, high) pair for each variable, or SciPy's `Bounds`.
        method: One of `co2lib.methods()`, or your own function of a `Search`.
        population: The number of agents.
        iterations: How many iterations to run; 500 if no budget is given.
        max_evals: Make exactly this many evaluations instead.
        seed: The same seed gives the same result. `None` draws one.
        vectorized: `fun` takes an `(n, dim)` array and returns n values. That is the transpose of
            SciPy's layout.
        options: The method's own settings.

    Returns:
        The best point evaluated, `x`, with `fun`, `nfev` and `nit`. `history` is the best value at
        the start and after each iteration, and `history_nfev` the evaluations made by then.
        `method`, `options` and `seed` record how to repeat the run.

    Examples:
        >>> found = co2lib.minimize(lambda x: (x[0] - 3) ** 2, [(-5, 5)], max_evals=1000, seed=0)
        >>> round(found.x.item(), 2), found.nfev
        (3.0, 1000)
    """
    from scipy.optimize import OptimizeResult

    if not callable(fun):
        raise InputError(f"fun must be a function, such as co2lib.problem(NAME), not {fun!r}.")
    budget = Budget.checked(population, iterations, max_evals)
    chosen = configure(method, options, budget.population)
    box = checked_bounds(bounds, budget.population)
    if isinstance(fun, Problem) and len(box) != fun.dim:
        raise InputError(f"{fun.name} has {fun.dim} variables, but the bounds have {len(box)}.")
    seed = np.random.SeedSequence().entropy if seed is None else seed  # type: ignore[assignment]
    objective = fun if isinstance(fun, Problem) else UserObjective(fun, vectorized)
    check_repeatable(chosen, box, budget)
    history = FullHistory()
    search = run(chosen, objective, box, budget, check_integer("seed", seed), history=history)
    curves, message = history.curves(), "The budget is spent."
    if search.iteration < (budget.iterations or 0):
        message = f"The rule stopped after {search.iteration} of {budget.iterations} iterations."
    return OptimizeResult(
        x=search.best.x[0, 0],
        fun=search.best.f.item(),
        nfev=search.evaluations.item(),
        nit=search.iteration,
        history=curves["best"],
        history_nfev=curves["evaluations"],
        success=True,
        message=message,
        method=chosen.name,
        options=chosen.options,
        seed=seed,
    )


def run(
    method: Configured,
    objective: Callable[[Array], Any],
    box: Array,
    budget: Budget,
    seed: int,
    runs: Sequence[int] = (0,),
    history: History | None = None,
    diversity: Diversity | None = None,
) -> Search:
    """The finished search of the numbered runs, on a vectorised objective."""
    _keep_arrays_on_the_heap()
    noisy = isinstance(objective, Problem) and objective.noisy
    function = objective.noiseless if isinstance(objective, Problem) else objective
    search = Search(
        function, box, budget, seed, runs, noisy=noisy, history=history, diversity=diversity
    )
    seeding = nullcontext() if method.registered else seeded_globals(seed, runs[0])
    try:
        with seeding, np.errstate(all="ignore"):  # many rules overflow, and the engine clips them
            method.rule(search, **method.options)
    except ValueError as error:
        if "read-only" in str(error):
            error.add_note("search.low and search.high cannot change. Work on a .copy() of them.")
        raise
    search.record()
    spent = search.evaluations.min()
    if not spent:
        raise InputError(f"{method.name} evaluated nothing: a rule begins with search.start().")
    if spent < (budget.max_evals or 0):
        raise InputError(
            f"{method.name} returned after {spent:,} of {budget.max_evals:,} evaluations. Keep it "
            "in its loop over search.iterations(), which ends when the budget is spent."
        )
    if np.isinf(search.best.f).any():
        raise InputError(f"The objective had no finite value in a whole run of {method.name}.")
    return search


def check_repeatable(method: Configured, box: Array, budget: Budget) -> None:
    """Refuse a user's rule if a generator of its own makes two short rehearsals differ."""
    if method.registered or not mentions_a_generator(method.rule):
        return

    def rehearse() -> bytes:
        tried = []

        def objective(points: Array) -> Array:
            tried.append(points.tobytes())
            return points[:, 0].copy()

        run(method, objective, box, Budget(budget.population, 5, None), seed=0)
        return b"".join(tried)

    if rehearse() != rehearse():
        raise not_repeatable(method)


def not_repeatable(method: Configured) -> InputError:
    return InputError(
        f"{method.name} gives different results from the same seed. Draw its random numbers with "
        "search.uniform(), search.normal() and the like, and keep nothing from call to call."
    )


@functools.cache
def _keep_arrays_on_the_heap() -> None:
    # Freeing one large block raises glibc's thresholds. Otherwise it returns the memory of
    # temporary arrays to the system after every iteration, and page faults double the time.
    np.empty(30 * 2**20, np.uint8)
