"""The steps of the NiOA-DPRNN paper's preprocessing that scikit-learn lacks."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.decomposition import PCA, FastICA
from sklearn.utils.validation import check_is_fitted, validate_data

from co2lib.base.checks import check_number
from co2lib.base.compiling import Array
from co2lib.models.searching import seed_from


class OutlierCap(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Clips each column `reach` interquartile ranges beyond its quartiles.

    A column whose quartiles are equal is left alone, as clipping would erase it.
    """

    def __init__(self, reach: float = 1.5) -> None:
        self.reach = reach

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        lower, upper = np.quantile(validate_data(self, X, dtype=float), [0.25, 0.75], axis=0)
        margin = np.where(
            upper > lower, check_number("reach", self.reach, 0) * (upper - lower), np.inf
        )
        self.low_, self.high_ = lower - margin, upper + margin
        return self

    def transform(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, dtype=float).clip(self.low_, self.high_)


class GaussianCopula(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Replaces each value by the normal quantile of its rank / (n + 1) among the training rows.

    Values beyond the training range get the score of its end. `QuantileTransformer` would send
    each column's extremes to ±5.2, which in a short table makes new outliers.
    """

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        self.margins_ = []
        for column in validate_data(self, X, dtype=float).T:
            values, counts = np.unique(column, return_counts=True)
            ranks = counts.cumsum() - (counts - 1) / 2  # ties share their mean rank
            self.margins_.append((values, ranks / (len(column) + 1)))
        return self

    def transform(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        columns = validate_data(self, X, reset=False, dtype=float).T
        shares = [np.interp(column, *margin) for column, margin in zip(columns, self.margins_)]
        return ndtri(np.column_stack(shares))


class SourceSeparation(TransformerMixin, BaseEstimator):
    """FastICA's sources, each with the variance that it contributes to the input.

    At FastICA's own unit variance, a PCA that follows has no direction to prefer, and rounding
    errors choose its axes.
    """

    def __init__(self, random_state: Any = None) -> None:
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        mixtures = validate_data(self, X, dtype=float, ensure_min_samples=2)
        self.whitener_ = PCA(1 - 1e-9, whiten=True, svd_solver="full")  # drops empty directions
        ica = FastICA(
            algorithm="deflation", whiten=False, random_state=seed_from(self.random_state)
        )
        rotation = ica.fit(self.whitener_.fit_transform(mixtures)).components_
        self.unmixing_ = rotation.T * np.sqrt(rotation**2 @ self.whitener_.explained_variance_)
        return self

    def transform(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        mixtures = validate_data(self, X, reset=False, dtype=float)
        return np.asarray(self.whitener_.transform(mixtures)) @ self.unmixing_
