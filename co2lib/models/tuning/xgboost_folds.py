"""Many XGBoost fits on the same rows, without the work that they have in common."""

import functools
import threading
from typing import Any

import numpy as np
from sklearn.base import clone
from xgboost import Booster, QuantileDMatrix, XGBRegressor

from co2lib.base.compiling import Array

# Under these settings alone, a fit draws no random numbers and sees rows only through their sums.
_PLAIN = {
    *("n_estimators", "learning_rate", "max_depth", "max_leaves", "grow_policy", "gamma"),
    *("min_child_weight", "reg_alpha", "reg_lambda", "random_state", "n_jobs", "verbosity"),
}
_BOOSTERS_KEPT = 16


class BoostedFold:
    """Maps settings of an `XGBRegressor` to exactly what its `fit` and `predict` would give.

    The rows are binned once, and repeated rows become weights. Candidates that differ only in
    their number of trees share a booster. Other settings, such as `subsample`, get an ordinary fit.
    """

    def __init__(self, estimator: XGBRegressor, X: Any, y: Any, X_new: Any) -> None:
        self.estimator, self.training, self.X_new = estimator, (X, y), X_new
        defaults = XGBRegressor().get_params()
        self.base = {
            name: value
            for name, value in estimator.get_params().items()
            if repr(value) != repr(defaults.get(name))  # NaN is among the defaults
        }
        self.base.pop("importance_type", None)
        inputs, target = np.asarray(X, np.float32), np.asarray(y, np.float32)
        stump = XGBRegressor(n_estimators=1, max_depth=1, n_jobs=estimator.n_jobs)
        base_score = stump.fit(inputs, target).intercept_.item()
        self.matrix = _deduplicated(inputs, target, estimator.n_jobs)
        new = np.asarray(X_new, np.float32)
        self.distinct, self.positions = np.unique(new, axis=0, return_inverse=True)
        self.boosters = functools.lru_cache(_BOOSTERS_KEPT, typed=True)(
            functools.partial(_locked_booster, self.matrix, base_score=base_score)
        )

    def __call__(self, settings: dict[str, Any]) -> Array:
        given = self.base | settings
        trees = given.pop("n_estimators", XGBRegressor().get_num_boosting_rounds())
        if not (_PLAIN.issuperset(given) and isinstance(trees, int) and trees > 0):
            model = clone(self.estimator).set_params(**settings)
            return model.fit(*self.training).predict(self.X_new)
        booster, lock = self.boosters(**given)
        with lock:
            for tree in range(booster.num_boosted_rounds(), trees):
                booster.update(self.matrix, tree)
            predicted = booster.inplace_predict(self.distinct, iteration_range=(0, trees))
        return predicted[self.positions.ravel()]


def _locked_booster(matrix: QuantileDMatrix, **settings: Any) -> tuple[Booster, threading.Lock]:
    return Booster(settings, [matrix]), threading.Lock()


def _deduplicated(X: Array, y: Array, threads: int | None) -> QuantileDMatrix:
    """The rows with their repeats as weights, in the bins that the rows themselves would get."""
    rows, counts = np.unique(np.column_stack([X, y]), axis=0, return_counts=True)
    # Five repeats become weights of 4 and 1: a power of two scales a gradient without rounding,
    # and rounding would break ties between splits differently.
    kept, power = np.nonzero(counts[:, None] >> np.arange(int(counts.max()).bit_length()) & 1)
    bins = QuantileDMatrix(X, nthread=threads)
    inputs, target = rows[kept, :-1], rows[kept, -1]
    return QuantileDMatrix(inputs, target, weight=2.0**power, ref=bins, nthread=threads)
