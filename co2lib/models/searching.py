"""Seed and run the optimizer of an estimator that searches."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
from scipy.optimize import OptimizeResult
from sklearn.utils import check_random_state

from co2lib.base.compiling import Array
from co2lib.optimizers.minimize import minimize


def seed_from(random_state: Any) -> int:
    """scikit-learn's `random_state` as a seed. `None` leaves NumPy's global state alone."""
    if isinstance(random_state, Integral):
        return int(random_state)
    if random_state is None:
        return int(np.random.default_rng().integers(2**31))
    return int(check_random_state(random_state).randint(2**31 - 1))


def search_with(estimator: Any, objective: Callable[[Array], Any], bounds: Any) -> OptimizeResult:
    """Minimise a vectorised objective with the estimator's optimizer, budget and random state."""
    return minimize(
        objective,
        bounds,
        estimator.optimizer,
        population=estimator.population,
        iterations=estimator.iterations if estimator.max_evals is None else None,
        max_evals=estimator.max_evals,
        seed=seed_from(estimator.random_state),
        vectorized=True,
        options=estimator.options,
    )
