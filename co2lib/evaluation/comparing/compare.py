"""`compare`: many optimizers on many problems, many times."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from co2lib.base.cache import Cache, Folder
from co2lib.base.checks import InputError, check_integer
from co2lib.base.jobs import finished_jobs
from co2lib.evaluation.comparing.comparison import Comparison, Curves
from co2lib.optimizers.minimize import check_repeatable, not_repeatable, run
from co2lib.optimizers.registry import Configured, configure
from co2lib.problems import Problem, problem
from co2lib.search.budget import Budget, checked_bounds
from co2lib.search.history import Diversity, SampledHistory

MAX_RUNS = 100_000
_BATCH_COORDINATES = 50_000  # runs advance together while their arrays fit the processor's cache
_WORTH_WORKERS = 1e8  # coordinates evaluated: below this, starting a process takes longer


def compare(
    methods: Any,
    problems: Any,
    *,
    runs: int = 30,
    population: int = 30,
    iterations: int | None = None,
    max_evals: int | None = None,
    seed: int = 0,
    n_jobs: int = -1,
    cache: Folder | None = None,
    progress: bool = True,
) -> Comparison:
    """Benchmark optimizers: run every method on every problem, many times.

    Args:
        methods: Names or your own rules. For variants, a dictionary from a label to either, or to
            a pair with options: `{"no opposition": ("egmpa", {"opposition": False})}`.
        problems: Names or results of `co2lib.problem`, or a dictionary of them by label.
        runs: Repeats of each pair. Run k is the same whatever else is compared.
        population: The number of agents.
        iterations: Per run; 500 if no budget is given. Some methods spend more on one than others.
        max_evals: Give every run exactly this many evaluations instead.
        seed: Seeds every run's random stream.
        n_jobs: Worker processes, through joblib; -1 for one per core.
        cache: A folder that keeps finished pieces, so that an interrupted job resumes.
        progress: Show a progress bar.

    Examples:
        >>> result = co2lib.compare(["de", "random"], ["classic/f1"], runs=5, max_evals=3000)
        >>> result.ranks().to_dict()
        {'de': 1.0, 'random': 2.0}
    """
    budget = Budget.checked(population, iterations, max_evals)
    runs, seed = check_integer("runs", runs, 1, MAX_RUNS), check_integer("seed", seed)
    rules, functions = _methods(methods, budget.population), _problems(problems)
    for rule in rules.values():
        check_repeatable(rule, next(iter(functions.values())).bounds, budget)
    pieces = [
        (method, name, range(first, min(first + size, runs)))
        for name, function in functions.items()
        for size in [_batch_size(function, budget)]
        for method in rules
        for first in range(0, runs, size)
    ]
    store = Cache(cache, "runs", "base", "problems", "search", "optimizers", "evaluation")
    jobs = [(rules[method], functions[name], budget, seed, batch) for method, name, batch in pieces]
    results = {k: found for k, job in enumerate(jobs) if (found := store.get(_key(*job)))}
    pending = {k: job for k, job in enumerate(jobs) if k not in results}
    work = budget.nominal_evaluations * sum(job[1].dim * len(job[4]) for job in pending.values())
    n_jobs = 1 if n_jobs == -1 and work < _WORTH_WORKERS else n_jobs
    # This process keeps the results, since a cluster's workers may not see its disk.
    for k, result in finished_jobs(_piece, pending, n_jobs, progress, "Comparing"):
        store.put(_key(*jobs[k]), result)
        results[k] = result

    batches: dict[tuple[str, str], list[Curves]] = {}
    for k, (method, name, _) in enumerate(pieces):
        batches.setdefault((method, name), []).append(results[k])
    return Comparison(
        {pair: _joined(parts) for pair, parts in batches.items()},
        {name: function.minimum for name, function in functions.items()},
        {method: rule.options for method, rule in rules.items()},
        {name: function.identity for name, function in functions.items()},
    )


def _piece(rule: Configured, function: Problem, budget: Budget, seed: int, batch: range) -> Curves:
    def curves(runs: range) -> Curves:
        history, diversity = SampledHistory(budget, len(runs)), Diversity()
        watching = diversity if 0 in runs else None
        run(rule, function, function.bounds, budget, seed, runs, history, watching)
        return history.curves() | {"diversity": np.reshape(diversity.points, (-1, 2))}

    together = curves(batch)
    if rule.registered or len(batch) == 1:
        return together
    # A user's rule may let runs see each other, as np.median(agents.f) does. Then each runs alone.
    last = curves(batch[-1:])["best"][0]
    if np.array_equal(last, together["best"][-1]):
        return together
    alone = _joined([curves(range(k, k + 1)) for k in batch])
    if not np.array_equal(last, alone["best"][-1]):
        raise not_repeatable(rule)
    return alone


def _joined(parts: list[Curves]) -> Curves:
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def _key(rule: Configured, function: Problem, budget: Budget, seed: int, batch: range) -> Any:
    if not (rule.registered and function.built_in):
        return None  # the key cannot see a user's own code
    return repr((rule.name, rule.options, function.identity, budget, seed, batch))


def _batch_size(function: Problem, budget: Budget) -> int:
    checked_bounds(function.bounds, budget.population)
    return max(1, _BATCH_COORDINATES // (budget.population * function.dim))


def _methods(methods: Any, population: int) -> dict[str, Configured]:
    def configured(method: Any) -> Configured:
        method, options = method if isinstance(method, tuple | list) else (method, None)
        return configure(method, options, population)

    if isinstance(methods, Mapping) and methods:
        rules = [configured(method) for method in methods.values()]
        return _by_label("method", list(map(str, methods)), rules)
    rules = [configured(method) for method in _listed("methods", methods)]
    return _by_label("method", [rule.name for rule in rules], rules)


def _problems(problems: Any) -> dict[str, Problem]:
    def built(each: Any) -> Problem:
        return each if isinstance(each, Problem) else problem(each)

    if isinstance(problems, Mapping) and problems:
        return _by_label("problem", list(map(str, problems)), list(map(built, problems.values())))
    functions = [built(each) for each in _listed("problems", problems)]
    names = [each.name for each in functions]
    if len(set(names)) < len(names):
        names = [f"{each.name} ({each.variant})" for each in functions]
    return _by_label("problem", names, functions)


def _listed(kind: str, items: Any) -> list[Any]:
    listed = list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]
    if not listed:
        raise InputError(f"There are no {kind} to compare.")
    return listed


def _by_label(kind: str, labels: list[str], items: list[Any]) -> dict[str, Any]:
    for label in labels:
        if labels.count(label) > 1:
            raise InputError(f"The {kind} {label!r} is given twice. Label each in a dictionary.")
    return dict(zip(labels, items))
