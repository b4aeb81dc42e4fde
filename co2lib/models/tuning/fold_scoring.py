"""Scoring a search's candidates on held-out folds: each once, side by side, and resumably."""

import functools
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import joblib
import numpy as np
from sklearn.base import RegressorMixin, clone
from sklearn.exceptions import FitFailedWarning
from sklearn.metrics import check_scoring, r2_score
from sklearn.utils import _safe_indexing  # documented as public, despite its name

from co2lib.base.cache import Cache, Folder, is_library_code
from co2lib.base.checks import InputError
from co2lib.base.compiling import Array
from co2lib.base.jobs import replacing_workers_quietly, task

Settings = dict[str, Any]

# scikit-learn's scorers check their input at more cost than a small model's whole fit.
_QUICK_SCORES: dict[str, Callable[[Array, Array], float]] = {
    "neg_mean_squared_error": lambda y, p: -(y - p) @ (y - p) / len(y),
    "neg_root_mean_squared_error": lambda y, p: -np.sqrt((y - p) @ (y - p) / len(y)),
    "neg_mean_absolute_error": lambda y, p: -np.abs(y - p).mean(),
    "r2": r2_score,
}
_SCALAR = int | float | str | np.generic | None


class Candidates:
    """Maps settings of an estimator to their mean score over the splits; NaN if a fit fails.

    An estimator can speed this up with `prepare_fold(X, y, X_new)`, which does once what all
    candidates share and returns a thread-safe function from settings to predictions for `X_new`.
    `BoostedFold` does that for `XGBRegressor`.
    """

    def __init__(
        self,
        estimator: Any,
        X: Any,
        y: Any,
        splits: list[tuple[Array, Array]],
        scoring: Any,
        n_jobs: int | None,
        cache: Folder | None,
    ) -> None:
        self.alone = joblib.effective_n_jobs(n_jobs) == 1
        metric, prepare = _quick_metric(estimator, scoring), _preparer(estimator, X, y, self.alone)
        quick = metric and prepare
        fold: Any = (
            functools.partial(_PreparedFold, prepare, metric)
            if quick
            else functools.partial(_Fold, estimator, scoring)
        )
        self.folds = [
            fold(*(_safe_indexing(data, rows) for rows in split for data in (X, y)))
            for split in splits
        ]
        self.parallel = joblib.Parallel(n_jobs, require="sharedmem" if quick else None)
        visible = cache is not None and is_library_code(estimator) and is_library_code(scoring)
        self.cache = Cache(cache if visible else None, "scores", "base", "models")
        self.task = joblib.hash((clone(estimator), X, y, splits, scoring)) if visible else None
        self.scores: dict[str, float] = {}
        self.settings: dict[str, Settings] = {}
        self.errors: list[Exception] = []

    @contextmanager
    def searching(self) -> Iterator[None]:
        """Keeps the workers for a whole search, and then reports the candidates that failed."""
        with replacing_workers_quietly(), self.parallel:
            try:
                yield
            except InputError:
                if not self.errors:
                    raise
                self.errors[0].add_note("Every candidate failed; this was the first.")
                raise self.errors[0] from None
        if self.failed:
            cause = (
                " ".join(str(self.errors[0]).split()) if self.errors else "a score is not finite"
            )
            report = (
                f"{self.failed} of {len(self.scores)} candidates failed. The first cause: {cause}"
            )
            if 2 * self.failed > len(self.scores):  # then the winner is of a much smaller search
                raise InputError(report)
            warnings.warn(report, FitFailedWarning, stacklevel=4)

    def accepts(self, settings: Settings) -> bool:
        """Whether the estimator can be fitted with these settings. It counts as no candidate."""
        with warnings.catch_warnings(action="ignore"):
            return not isinstance(_attempt(self.folds[:1], settings), Exception)

    @property
    def failed(self) -> int:
        return sum(not np.isfinite(score) for score in self.scores.values())

    def __call__(self, batch: list[Settings]) -> Array:
        keys = [_identity(settings) for settings in batch]
        new = {key: settings for key, settings in zip(keys, batch) if key not in self.scores}
        if new:
            self.settings |= new
            self.scores.update(zip(new, self._score(list(new.values()))))
        return np.array([self.scores[key] for key in keys])

    def _score(self, batch: list[Settings]) -> list[float]:
        key = (self.task, joblib.hash(batch)) if self.task and is_library_code(batch) else None
        if stored := self.cache.get(key):
            return stored["scores"].tolist()
        if self.alone:  # joblib's bookkeeping would rival a small model's fit
            results = [_attempt(self.folds, each) for each in batch]
        else:
            results = self.parallel(task(_attempt, self.folds, each) for each in batch)
        errors = [result for result in results if isinstance(result, Exception)]
        self.errors = (self.errors + errors)[:1]
        scores = [np.nan if isinstance(result, Exception) else result for result in results]
        if not errors:  # a failure may be the machine's, so it is tried again next time
            self.cache.put(key, {"scores": scores})
        return scores


class _Fold:
    def __init__(self, estimator: Any, scoring: Any, X: Any, y: Any, X_new: Any, y_new: Any):
        self.estimator, self.scorer = estimator, check_scoring(estimator, scoring)
        self.training, self.held_out = (X, y), (X_new, y_new)

    def score(self, settings: Settings) -> float:
        model = clone(self.estimator).set_params(**clone(settings, safe=False))
        return self.scorer(model.fit(*self.training), *self.held_out)


class _PreparedFold:
    def __init__(self, prepare: Any, metric: Any, X: Any, y: Any, X_new: Any, y_new: Any):
        self.predict = prepare(X, y, X_new)
        self.metric, self.actual = metric, np.ravel(y_new).astype(float)

    def score(self, settings: Settings) -> float:
        return self.metric(self.actual, self.predict(settings))


def _quick_metric(estimator: Any, scoring: Any) -> Callable[[Array, Array], float] | None:
    if scoring is None and getattr(type(estimator), "score", None) is RegressorMixin.score:
        return r2_score
    return _QUICK_SCORES.get(scoring) if isinstance(scoring, str) else None


def _preparer(estimator: Any, X: Any, y: Any, alone: bool) -> Callable[..., Any] | None:
    """The estimator's `prepare_fold`. A subclass does not inherit it, as its `fit` may differ."""
    if "prepare_fold" in vars(type(estimator)):
        return estimator.prepare_fold
    boosted = type(estimator) is getattr(sys.modules.get("xgboost"), "XGBRegressor", None)
    if not (boosted and _holds_numbers(X, 2) and _holds_numbers(y, 1)):
        return None
    from co2lib.models.tuning.xgboost_folds import BoostedFold

    # joblib limits the threads of its worker processes, but these candidates share one process.
    model = estimator if alone else clone(estimator).set_params(n_jobs=1)
    return functools.partial(BoostedFold, model)


def _holds_numbers(data: Any, dimensions: int) -> bool:
    """Whether it is a dense array, or a frame or series without categories."""
    types = getattr(data, "dtypes", getattr(data, "dtype", None))
    numeric = all(isinstance(each, np.dtype) and each.kind in "fiub" for each in np.ravel([types]))
    return numeric and hasattr(data, "__array__") and np.ndim(data) == dimensions


def _attempt(folds: list[Any], settings: Settings) -> float | Exception:
    try:
        return float(sum(fold.score(settings) for fold in folds) / len(folds))
    except Exception as error:
        return error


def _identity(settings: Settings) -> str:
    # A categorical choice may be any object, and its repr may be cut short.
    return repr([v if isinstance(v, _SCALAR) else id(v) for v in settings.values()])
