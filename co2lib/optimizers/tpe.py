"""Optuna's tree-structured Parzen estimator as an update rule: a yardstick for tuning models.

It costs milliseconds per trial and more as trials pile up, which suits a model's fit but no
benchmark function. So it is not in the registry: pass the function itself as the optimizer.
"""

import numpy as np

from co2lib.search import Search


def tpe(search: Search) -> None:
    """Optuna's TPE as an optimizer. Each iteration asks for a population, and reports its values.

    Examples:
        >>> co2lib.minimize(lambda x: x @ x, [(-1, 1)], tpe, population=5, max_evals=20).nfev
        20
    """
    import optuna

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    space: dict[str, optuna.distributions.BaseDistribution] = {
        str(j): optuna.distributions.FloatDistribution(low, high)
        for j, (low, high) in enumerate(zip(search.low.tolist(), search.high.tolist()))
    }
    studies = [
        optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
        for seed in search.integers(2**31, "run").ravel().tolist()
    ]

    def step() -> None:
        asked = [[study.ask(space) for _ in range(search.population)] for study in studies]
        points = [[[trial.params[j] for j in space] for trial in trials] for trials in asked]
        found = search.evaluate(np.array(points))
        for study, trials, values in zip(studies, asked, found.f):
            for trial, value in zip(trials, values):
                study.tell(trial, value.item())

    step()
    for _ in search.iterations():
        step()
