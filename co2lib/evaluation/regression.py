"""Two linear regressions with standard errors, for inputs that are collinear or endogenous.

scikit-learn's and statsmodels' ridge give no standard errors, and statsmodels keeps two-stage least
squares in its sandbox. The tests hold both functions to those libraries.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from co2lib.base.checks import InputError, check_number
from co2lib.base.compiling import Array


@dataclass(frozen=True)
class Regression:
    """`table` has a row per input: coefficient, standard error, t and p, in the data's units.

    `r_squared` and `f` are the usual ratios of sums of squares. Only for least squares does `f`
    follow the F distribution exactly.
    """

    table: pd.DataFrame
    intercept: float
    r_squared: float
    f: float


def ridge(inputs: pd.DataFrame, target: pd.Series, penalty: float) -> Regression:
    """Ridge regression, with `penalty` added to the diagonal of the inputs' correlation matrix.

    A penalty of 0 is least squares. The standard errors leave out the bias that a penalty brings.
    """
    x, penalty = _standardised(inputs), check_number("penalty", penalty, 0)
    return _fitted(inputs, target, x, x.T @ x + penalty * np.eye(x.shape[1]))


def two_stage_least_squares(
    inputs: pd.DataFrame, target: pd.Series, instruments: pd.DataFrame
) -> Regression:
    """Regression on the part of the inputs that the instruments predict.

    Every input is instrumented, so list one that needs no instrument among the instruments too.
    """
    if instruments.shape[1] < inputs.shape[1]:
        raise InputError(f"{inputs.shape[1]} inputs need at least as many instruments.")
    if not instruments.index.equals(inputs.index):
        raise InputError("The instruments must have the same rows as the inputs.")
    x, z = _standardised(inputs), _standardised(instruments)
    predicted = z @ np.linalg.lstsq(z, x)[0]
    return _fitted(inputs, target, predicted, predicted.T @ predicted)


def _standardised(columns: pd.DataFrame) -> Array:
    """Centred columns of length 1, whose products are correlations."""
    rows, count = columns.shape
    if rows < count + 2:
        raise InputError(f"A regression on {count} columns needs {count + 2} rows, not {rows}.")
    for name, column in columns.items():
        if not np.isfinite(column).all():
            raise InputError(f"{name!r} has a missing or infinite value.")
        if column.nunique() == 1:
            raise InputError(f"{name!r} is constant, so its effect cannot be estimated.")
    return ((columns - columns.mean()) / _lengths(columns)).to_numpy(float)


def _lengths(columns: pd.DataFrame) -> Array:
    return np.linalg.norm(columns - columns.mean(), axis=0)


def _fitted(inputs: pd.DataFrame, target: pd.Series, design: Array, normal: Array) -> Regression:
    """The regression whose standardised coefficients solve `normal` β = `design`ᵀ y."""
    if not target.index.equals(inputs.index):
        raise InputError("The target must have the same rows as the inputs.")
    _standardised(target.to_frame())
    if np.linalg.matrix_rank(normal) < len(normal):
        raise InputError("The inputs' effects cannot be told apart: some columns are collinear.")
    x, y = (inputs - inputs.mean()).to_numpy(float), (target - target.mean()).to_numpy(float)
    weights = np.linalg.solve(normal, design.T) / _lengths(inputs)[:, None]
    coefficients, freedom = weights @ y, len(y) - x.shape[1] - 1
    unexplained = np.sum((y - x @ coefficients) ** 2)
    errors = np.sqrt(unexplained / freedom) * np.linalg.norm(weights, axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):  # an exact fit has no error
        t, f = coefficients / errors, (y @ y / unexplained - 1) * freedom / x.shape[1]
    p = 2 * stats.t.sf(np.abs(t), freedom)
    table = pd.DataFrame(
        {"coefficient": coefficients, "standard error": errors, "t": t, "p": p}, inputs.columns
    )
    intercept = target.mean() - inputs.mean().to_numpy() @ coefficients
    return Regression(table, float(intercept), float(1 - unexplained / (y @ y)), float(f))
