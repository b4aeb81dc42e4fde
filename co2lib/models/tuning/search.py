"""Tuning any scikit-learn estimator with any optimizer."""

from collections.abc import Callable
from copy import deepcopy
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import check_cv
from sklearn.utils import Tags, get_tags, indexable
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from co2lib.base.cache import Folder, is_library_code
from co2lib.base.checks import InputError, check_integer, unknown
from co2lib.base.compiling import Array
from co2lib.base.jobs import progress_bar
from co2lib.models.searching import search_with
from co2lib.models.tuning.fold_scoring import Candidates, Settings
from co2lib.models.tuning.ranges import as_range
from co2lib.optimizers.minimize import DEFAULT_METHOD
from co2lib.optimizers.registry import Method


def _refitted_has(method: str) -> Any:
    return available_if(lambda self: self.refit and hasattr(self.estimator, method))


class MetaheuristicSearchCV(MetaEstimatorMixin, BaseEstimator):
    """Tune an estimator's hyperparameters for the best cross-validated score, with any optimizer.

    No candidate is fitted twice. One whose fit fails ranks worst, and is reported in a warning;
    if most fail, that is an error.
    With an `XGBRegressor`, candidates share much of their work, and get the same scores.

    Args:
        estimator: Any scikit-learn estimator.
        ranges: For each setting a `Real`, `Integer` or `Categorical`, a (low, high) pair, or a
            list of choices. A pair of whole numbers includes the fractions between them, unless
            the estimator refuses fractions or is your own and holds a whole number there.
        optimizer: One of `co2lib.methods()`, or your own rule.
        options: The optimizer's own settings.
        population, iterations, max_evals: The budget. `max_evals`, if given, replaces `iterations`.
        scoring, cv, refit, n_jobs: As in scikit-learn's searches. For a time series, pass a
            `TimeSeriesSplit`.
        cache: A folder that keeps finished scores, so that an interrupted search resumes.
        progress: Show a progress bar.
        random_state: Seeds the optimizer.

    Attributes:
        best_params_, best_score_, best_index_, best_estimator_: The winner, or the candidate that
            a function given as `refit` picks from `cv_results_`.
        cv_results_: `params` and `mean_test_score` of each distinct candidate, in the order tried.
        result_: The search's own result, with its `history` of the negated score.
        n_fits_, n_failed_: How many distinct candidates there were, and how many had no score.

    Examples:
        >>> X = co2lib.load("china_energy").set_index("year")
        >>> y = X.pop("co2_mt")
        >>> from sklearn.linear_model import Ridge
        >>> ranges = {"alpha": co2lib.models.Real(0.01, 100, log=True)}
        >>> search = MetaheuristicSearchCV(Ridge(), ranges, max_evals=20, random_state=0)
        >>> list(search.fit(X, y).best_params_)
        ['alpha']
    """

    def __init__(
        self,
        estimator: Any,
        ranges: dict[str, Any],
        *,
        optimizer: Method = DEFAULT_METHOD,
        options: dict[str, Any] | None = None,
        population: int = 20,
        iterations: int = 20,
        max_evals: int | None = None,
        scoring: Any = None,
        cv: Any = None,
        refit: bool | Callable[[dict[str, Any]], int] = True,
        n_jobs: int | None = None,
        cache: Folder | None = None,
        progress: bool = False,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.ranges = ranges
        self.optimizer = optimizer
        self.options = options
        self.population = population
        self.iterations = iterations
        self.max_evals = max_evals
        self.scoring = scoring
        self.cv = cv
        self.refit = refit
        self.n_jobs = n_jobs
        self.cache = cache
        self.progress = progress
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        if y is None:
            raise InputError("This search requires y to be passed, but the target y is None.")
        if not self.ranges:
            raise InputError("ranges must name at least one setting to tune.")
        for name in self.ranges:
            if name not in (known := self.estimator.get_params()):
                raise unknown(f"setting of {type(self.estimator).__name__}", name, known)
        X, y, groups = indexable(X, y, groups)
        splitter = check_cv(self.cv, y, classifier=is_classifier(self.estimator))
        splits = list(splitter.split(X, y, groups))
        candidates = Candidates(self.estimator, X, y, splits, self.scoring, self.n_jobs, self.cache)

        def takes_fractions(name: str, middle: int) -> bool:
            present = self.estimator.get_params()[name]
            if isinstance(present, Integral) and not is_library_code(self.estimator):
                return False  # it may round a fraction instead of refusing it
            if candidates.accepts({name: middle + 0.5}):
                return True
            return isinstance(present, float) and not candidates.accepts({name: middle})

        ranges = {name: as_range(name, each, takes_fractions) for name, each in self.ranges.items()}

        def decode(point: list[float]) -> Settings:
            return {name: each.decode(x) for (name, each), x in zip(ranges.items(), point)}

        def objective(points: Array) -> Array:
            scores = candidates([decode(point) for point in points.tolist()])
            bar.update(len(points))
            return -scores

        total = self.max_evals or 0
        with progress_bar(total, "Tuning", self.progress) as bar, candidates.searching():
            self.result_ = search_with(self, objective, [r.bounds for r in ranges.values()])

        scores = np.array(list(candidates.scores.values()))
        self.cv_results_ = {"params": list(candidates.settings.values()), "mean_test_score": scores}
        self.n_fits_, self.n_failed_ = len(candidates.scores), candidates.failed
        self.best_index_ = int(np.where(np.isfinite(scores), scores, -np.inf).argmax())
        if callable(self.refit):
            picked = self.refit(self.cv_results_)
            self.best_index_ = check_integer(
                "The index that refit returns", picked, 0, len(scores) - 1
            )
        self.best_params_ = list(candidates.settings.values())[self.best_index_]
        self.best_score_ = scores[self.best_index_].item()
        if self.refit:
            best = clone(self.estimator).set_params(**clone(self.best_params_, safe=False))
            self.best_estimator_ = best.fit(X, y)
        return self

    @_refitted_has("predict")
    def predict(self, X: Any) -> Array:
        check_is_fitted(self)
        return self.best_estimator_.predict(X)

    @_refitted_has("predict_proba")
    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self)
        return self.best_estimator_.predict_proba(X)

    @_refitted_has("fit")
    def score(self, X: Any, y: Any) -> float:
        check_is_fitted(self)
        return check_scoring(self.best_estimator_, self.scoring)(self.best_estimator_, X, y)

    @property
    def n_features_in_(self) -> int:
        return self.best_estimator_.n_features_in_

    @property
    def feature_names_in_(self) -> Array:
        return self.best_estimator_.feature_names_in_

    @property
    def classes_(self) -> Array:
        return self.best_estimator_.classes_

    def __sklearn_tags__(self) -> Tags:
        tags = deepcopy(get_tags(self.estimator))
        tags.array_api_support = False
        return tags
