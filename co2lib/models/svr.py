"""Support vector regression on a weighted sum of kernels."""

import warnings
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from co2lib.base.checks import InputError, check_integer, check_number, unknown
from co2lib.base.compiling import Array
from co2lib.models import svr_solver
from co2lib.models.scaling import Scale

KERNELS = ("linear", "poly", "rbf", "sigmoid")
MAX_ROWS = 10_000  # the kernel matrix has a row and a column for each
_STEPS_PER_ROW = 500


class MultiKernelSVR(RegressorMixin, BaseEstimator):
    """ε-SVR with the kernel `weight` × first + (1 − `weight`) × second.

    Args:
        kernels: One or two of "linear", "poly", "rbf" and "sigmoid", as scikit-learn defines them.
        weight: The first kernel's share.
        C: The penalty on errors beyond `epsilon`.
        gamma: The kernels' scale. "scale" is 1 / (features × the inputs' variance).
        second_gamma: The second kernel's own scale. By default it shares `gamma`.
        degree, coef0: The polynomial's degree, and the constant in it and in the sigmoid.
        epsilon: Errors this small cost nothing. It is in the target's units. By default it is 0.1
            standard deviations of the target, or without scaling 0.1.
        tol: The solver's tolerance.
        max_iter: Stop the solver after this many steps, and use what it has. By default it must
            converge: after 500 steps per row, `fit` warns and a search's candidate fails.
        scale: Standardise the inputs and the target on the training rows. "auto" does so unless
            a gamma is a number, which is then in the inputs' own units, as in scikit-learn.

    Examples:
        >>> X = co2lib.load("china_energy").set_index("year")
        >>> y = X.pop("co2_mt")
        >>> round(MultiKernelSVR(("rbf", "linear")).fit(X, y).score(X, y), 1)
        1.0
    """

    def __init__(
        self,
        kernels: str | tuple[str, ...] = ("rbf", "linear"),
        *,
        weight: float = 0.5,
        C: float = 1.0,
        gamma: float | str = "scale",
        second_gamma: float | None = None,
        degree: int = 3,
        coef0: float = 0.0,
        epsilon: float | None = None,
        tol: float = 1e-3,
        max_iter: int | None = None,
        scale: bool | str = "auto",
    ) -> None:
        self.kernels = kernels
        self.weight = weight
        self.C = C
        self.gamma = gamma
        self.second_gamma = second_gamma
        self.degree = degree
        self.coef0 = coef0
        self.epsilon = epsilon
        self.tol = tol
        self.max_iter = max_iter
        self.scale = scale

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, target = self._validated(X, y)
        self._x_scale, self._y_scale = _scales(inputs, target, self._is_scaled())
        inputs, target = self._x_scale.apply(inputs), self._y_scale.apply(target)
        self.gamma_ = self._gamma(inputs)
        matrix = self._kernel(_Pairs(inputs, inputs), self.gamma_)
        beta, finished = self._solve(matrix, target, self._y_scale)
        if not finished:
            warnings.warn(_UNCONVERGED, ConvergenceWarning, stacklevel=2)
        self.support_vectors_, self.dual_coef_ = inputs[beta != 0], beta[beta != 0]
        return self

    def predict(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        inputs = self._x_scale.apply(validate_data(self, X, reset=False, dtype=float, order="C"))
        parts = [
            self._kernel(_Pairs(inputs[rows], self.support_vectors_), self.gamma_) @ self.dual_coef_
            for rows in gen_batches(len(inputs), 2048)
        ]
        return self._y_scale.undo(np.concatenate(parts) + self.intercept_)

    def prepare_fold(self, X: Any, y: Any, X_new: Any) -> Callable[[dict[str, Any]], Array]:
        """For a search: fit and predict under many settings, measuring the rows' distances once."""
        model = clone(self)
        inputs, target = model._validated(X, y)
        new = validate_data(model, X_new, reset=False, dtype=float, order="C")
        base = self.get_params()

        @cache
        def prepared(scaled: bool) -> tuple[_Pairs, _Pairs, Array, Scale]:
            x_scale, y_scale = _scales(inputs, target, scaled)
            old = x_scale.apply(inputs)
            return _Pairs(old, old), _Pairs(x_scale.apply(new), old), y_scale.apply(target), y_scale

        def predict(settings: dict[str, Any]) -> Array:
            candidate = type(self)(**base | settings)
            among, across, wanted, y_scale = prepared(candidate._is_scaled())
            gamma = candidate._gamma(among.a)
            beta, finished = candidate._solve(candidate._kernel(among, gamma), wanted, y_scale)
            if not finished:
                raise InputError(_UNCONVERGED)
            return y_scale.undo(candidate._kernel(across, gamma) @ beta + candidate.intercept_)

        return predict

    def _validated(self, X: Any, y: Any) -> tuple[Array, Array]:
        inputs, target = validate_data(self, X, y, y_numeric=True, dtype=float, order="C")
        check_integer("The number of rows for MultiKernelSVR", len(inputs), 1, MAX_ROWS)
        return inputs, target.astype(float)

    def _is_scaled(self) -> bool:
        if self.scale not in (True, False, "auto"):
            raise unknown("scale", self.scale, [True, False, "auto"])
        if self.scale == "auto":
            return self.gamma == "scale" and self.second_gamma is None
        return bool(self.scale)

    def _gamma(self, inputs: Array) -> float:
        if self.gamma == "scale":
            return 1 / (inputs.shape[1] * inputs.var() or 1)
        return check_number("gamma, if not 'scale',", self.gamma, 0)

    def _kernel(self, pairs: "_Pairs", gamma: float) -> Array:
        def single(name: str, gamma: float) -> Array:
            if name == "linear":
                return pairs.products
            if name == "rbf":
                exponents = -gamma * pairs.squared_distances
                return np.exp(exponents, out=exponents)
            affine = gamma * pairs.products + check_number("coef0", self.coef0)
            if name == "poly":
                return affine ** check_integer("degree", self.degree)
            if name == "sigmoid":
                return np.tanh(affine)
            raise unknown("kernel", name, KERNELS)

        names = (self.kernels,) if isinstance(self.kernels, str) else self.kernels
        if len(names) not in (1, 2):
            raise InputError(f"kernels must name one or two kernels, not {self.kernels!r}.")
        if len(names) == 1:
            return single(names[0], gamma)
        weight = check_number("weight", self.weight, 0, 1)
        second = gamma if self.second_gamma is None else self.second_gamma
        second = check_number("second_gamma", second, 0)
        return weight * single(names[0], gamma) + (1 - weight) * single(names[1], second)

    def _solve(self, matrix: Array, target: Array, y_scale: Scale) -> tuple[Array, bool]:
        limit = _STEPS_PER_ROW * len(target) if self.max_iter is None else self.max_iter
        beta, self.intercept_, self.n_iter_ = svr_solver.solve(
            matrix,
            target,
            check_number("C", self.C, 1e-100),
            0.1
            if self.epsilon is None
            else check_number("epsilon", self.epsilon, 0) / y_scale.unit,
            check_number("tol", self.tol, 1e-100),
            check_integer("max_iter", limit, 1),
        )
        finished = self.n_iter_ < limit or self.max_iter is not None
        return beta, finished and bool(np.isfinite(self.intercept_))


_UNCONVERGED = "The SVR did not converge. Set scale=True, lower C or gamma, or set max_iter."


def _scales(inputs: Array, target: Array, scaled: bool) -> tuple[Scale, Scale]:
    return (Scale.standard(inputs), Scale.standard(target)) if scaled else (Scale(), Scale())


class _Pairs:
    """What the kernels need to know about every pair of a row of `a` and a row of `b`."""

    def __init__(self, a: Array, b: Array) -> None:
        self.a, self.b = a, b

    @cached_property
    def products(self) -> Array:
        return self.a @ self.b.T

    @cached_property
    def squared_distances(self) -> Array:
        return cdist(self.a, self.b, "sqeuclidean")
