"""Choosing a model's inputs with any optimizer: the "binary" metaheuristics."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin, is_classifier
from sklearn.feature_selection import SelectorMixin
from sklearn.linear_model import Ridge
from sklearn.model_selection import check_cv
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from co2lib.base.checks import check_number
from co2lib.base.compiling import Array
from co2lib.models.scaling import Scale
from co2lib.models.searching import search_with
from co2lib.models.tuning.fold_scoring import Candidates, Settings
from co2lib.optimizers.minimize import DEFAULT_METHOD
from co2lib.optimizers.registry import Method

_ALPHA = 1.0


class MetaheuristicFeatureSelector(SelectorMixin, BaseEstimator):
    """Feature selection: search for the columns that give the best cross-validated score.

    Agents move in [0, 1] per column, and keep the columns where they are at 0.5 or above. The
    fitness is `(1 - size_penalty) * error + size_penalty * share of columns kept`, where the error
    is the negated score.

    The search fits no subset twice. An empty one ranks worst, as does one whose fit fails.
    Failures are reported in a warning, or in an error if they are the majority.

    Args:
        estimator: Judges a subset. `None` is a ridge regression on standardised columns, which
            takes microseconds per subset.
        optimizer: One of `co2lib.methods()`, or your own rule.
        options: The optimizer's own settings.
        population, iterations, max_evals: The budget. `max_evals`, if given, replaces `iterations`.
        size_penalty: From 0 to 1.
        scoring, cv, n_jobs: As in scikit-learn's searches. For a time series, pass a
            `TimeSeriesSplit`; for a classifier, a scoring such as "accuracy".
        scale: Measure a regression's target in standard deviations, so that its units do not
            decide what a column costs.
        random_state: Seeds the optimizer.

    Attributes:
        support_, best_score_: The chosen columns as a mask, and their score in the target's units.
        result_: The search's own result, with its `history` of the fitness.
        n_fits_, n_failed_: How many distinct subsets there were, and how many had no score.

    Examples:
        >>> X = np.random.default_rng(0).normal(size=(50, 4))
        >>> MetaheuristicFeatureSelector(random_state=0).fit(X, X[:, 1] - X[:, 3]).support_.tolist()
        [False, True, False, True]
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        optimizer: Method = DEFAULT_METHOD,
        options: dict[str, Any] | None = None,
        population: int = 20,
        iterations: int = 20,
        max_evals: int | None = None,
        size_penalty: float = 0.01,
        scoring: Any = "neg_root_mean_squared_error",
        cv: Any = None,
        n_jobs: int | None = None,
        scale: bool = True,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.optimizer = optimizer
        self.options = options
        self.population = population
        self.iterations = iterations
        self.max_evals = max_evals
        self.size_penalty = size_penalty
        self.scoring = scoring
        self.cv = cv
        self.n_jobs = n_jobs
        self.scale = scale
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        ridge = self.estimator is None
        finite = not get_tags(self).input_tags.allow_nan
        X, y = validate_data(self, X, y, y_numeric=ridge, ensure_all_finite=finite)
        penalty = check_number("size_penalty", self.size_penalty, 0, 1)
        classifier = not ridge and is_classifier(self.estimator)
        splitter = check_cv(self.cv, y, classifier=classifier)
        judge = make_pipeline(StandardScaler(), Ridge(_ALPHA)) if ridge else self.estimator
        model = (_RidgePipeline if ridge else Pipeline)([("keep", _Columns()), ("judge", judge)])
        splits = list(splitter.split(X, y, groups))
        target = y / Scale.standard(y.astype(float)).unit if self.scale and not classifier else y
        candidates = Candidates(model, X, target, splits, self.scoring, self.n_jobs, None)

        def fitness(points: Array) -> Array:
            masks, scores = points >= 0.5, np.full(len(points), np.nan)
            some = masks.any(axis=1)
            scores[some] = candidates([_settings(mask) for mask in masks[some]])
            return -(1 - penalty) * scores + penalty * masks.mean(axis=1)

        with candidates.searching():
            self.result_ = search_with(self, fitness, [(0, 1)] * X.shape[1])

        self.support_ = self.result_.x >= 0.5
        self.n_fits_, self.n_failed_ = len(candidates.scores), candidates.failed
        if target is not y:
            candidates = Candidates(model, X, y, splits, self.scoring, 1, None)
        self.best_score_ = candidates([_settings(self.support_)]).item()
        return self

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        if self.estimator is not None:
            tags.input_tags.allow_nan = get_tags(self.estimator).input_tags.allow_nan
        return tags


def _settings(mask: Array) -> Settings:
    return {"keep__bits": mask.tobytes().decode()}  # text, which `Candidates` compares by value


def _positions(bits: str) -> Array:
    return np.frombuffer(bits.encode(), bool).nonzero()[0]


class _Columns(TransformerMixin, BaseEstimator):
    def __init__(self, bits: str = "") -> None:
        self.bits = bits

    def fit(self, X: Array, y: Any = None) -> Self:
        return self

    def transform(self, X: Array) -> Array:
        return X[:, _positions(self.bits)]


class _RidgePipeline(Pipeline):
    def prepare_fold(self, X: Array, y: Array, X_new: Array) -> Callable[[Settings], Array]:
        """Every subset's normal equations are a part of those for all columns."""
        scaler, level = StandardScaler(), y.mean()
        old, new = scaler.fit_transform(X.astype(float)), scaler.transform(X_new.astype(float))
        gram, moments = old.T @ old + _ALPHA * np.eye(old.shape[1]), old.T @ (y - level)

        def predict(settings: Settings) -> Array:
            kept = _positions(settings["keep__bits"])
            return level + new[:, kept] @ np.linalg.solve(gram[kept][:, kept], moments[kept])

        return predict
