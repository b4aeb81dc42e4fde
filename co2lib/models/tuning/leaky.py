"""Tuning on the test rows, for chapters that replay a paper which seems to have done so."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin, clone

from co2lib.base.compiling import Array


class TunedOnTestRows(RegressorMixin, BaseEstimator):
    """A search whose candidates are scored on the test rows. Its test error is not honest.

    Args:
        search: A `MetaheuristicSearchCV`. Its `cv` is replaced.
        test: An array of the test rows, with the target in the last column.

    Examples:
        >>> from sklearn.linear_model import Ridge
        >>> ranges, score = {"alpha": [0.0, 1e9]}, "neg_mean_squared_error"
        >>> search = co2lib.models.MetaheuristicSearchCV(Ridge(), ranges, scoring=score)
        >>> leaky = TunedOnTestRows(search, test=[[5, 1], [6, 1]]).fit([[0], [1], [2]], [0, 1, 2])
        >>> leaky.best_estimator_.alpha  # it has peeked, and knows that the trend will end
        1000000000.0
    """

    def __init__(self, search: Any, test: Any) -> None:
        self.search = search
        self.test = test

    def fit(self, X: Array, y: Array) -> Self:
        test = np.asarray(self.test)
        seen, unseen = np.arange(len(X)), len(X) + np.arange(len(test))
        self.search_ = clone(self.search).set_params(cv=[(seen, unseen)], refit=False)
        self.search_.fit(np.vstack([X, test[:, :-1]]), np.concatenate([y, test[:, -1]]))
        best = clone(self.search.estimator).set_params(**self.search_.best_params_)
        self.best_estimator_ = best.fit(X, y)
        return self

    def predict(self, X: Array) -> Array:
        return self.best_estimator_.predict(X)
