"""The forecasters that `forecast` chooses among."""

import functools
import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd

from co2lib.base.compiling import Array
from co2lib.evaluation.forecasting.baselines import Forecaster, Recursive, changes, drift, naive

DAMPING = 0.9  # each step keeps this share of the growth of the step before
GROWTH_HALF_LIFE = 5  # periods
RECENT = 30  # periods that must be positive for a series to be treated in proportions


def recent_mean(values: Array, half_life: float) -> float:
    """A mean in which a value counts half as much as the one `half_life` places later."""
    return float(np.average(values, weights=0.5 ** (np.arange(len(values))[::-1] / half_life)))


def damped_growth(history: pd.Series, past: pd.DataFrame, future: pd.DataFrame) -> Array:
    """Recent growth, fading away: in percent for a positive series, and otherwise in its units."""
    recent = history.to_numpy(float)[-RECENT:]
    fading = np.cumsum(DAMPING ** np.arange(1, len(future) + 1))
    if (recent > 0).all():
        return recent[-1] * np.exp(fading * recent_mean(np.diff(np.log(recent)), GROWTH_HALF_LIFE))
    return recent[-1] + fading * recent_mean(np.diff(recent), GROWTH_HALF_LIFE)


def _standardised(model: Callable[[Array, int], Array]) -> Forecaster:
    """A forecaster from a model that sees the series in typical changes from its last value."""

    @functools.wraps(model)
    def forecaster(history: pd.Series, past: pd.DataFrame, future: pd.DataFrame) -> Array:
        values = history.to_numpy(float)
        unit = np.abs(np.diff(values)).mean()
        if np.ptp(np.diff(values)) <= 1e-9 * unit:  # a straight line leaves nothing to estimate
            return drift(history, past, future)
        with warnings.catch_warnings():  # a poorly converged fit shows in the backtest
            import statsmodels.tools.sm_exceptions  # noqa: F401 (it turns its warnings on)

            warnings.simplefilter("ignore")
            return values[-1] + unit * np.asarray(model((values - values[-1]) / unit, len(future)))

    return forecaster


@_standardised
def ets(values: Array, horizon: int) -> Array:
    """Exponential smoothing with a damped, additive trend."""
    from statsmodels.tsa.exponential_smoothing.ets import ETSModel

    return ETSModel(values, trend="add", damped_trend=True).fit(disp=False).forecast(horizon)


@_standardised
def arima(values: Array, horizon: int) -> Array:
    """ARIMA(1, 1, 0) with drift."""
    from statsmodels.tsa.arima.model import ARIMA

    model = ARIMA(np.diff(values), order=(1, 0, 0), trend="c", concentrate_scale=True)
    return np.cumsum(model.fit(cov_type="none").forecast(horizon))


@_standardised
def theta(values: Array, horizon: int) -> Array:
    """Simple exponential smoothing, plus half of the linear trend."""
    from statsmodels.tsa.forecasting.theta import ThetaModel

    return ThetaModel(values, period=1, deseasonalize=False).fit().forecast(horizon)


SIMPLE: dict[str, Forecaster] = {
    "Naive": naive,
    "Drift": drift,
    "Damped growth": damped_growth,
    "ETS": ets,
    "ARIMA": arima,
    "Theta": theta,
}
WITH_DRIVERS: dict[str, Forecaster] = {"Regression on changes": changes}


def paper_forecasters(seed: int = 0) -> dict[str, Forecaster]:
    """The five papers' methods, on any drivers and three lags. They need 15 rows of history.

    LWSSA-MLP has its paper's budget. The others' are cut to about a tenth of a second a fit.
    """
    from co2lib.models.methods.acgrime_xgboost import acgrime_xgboost
    from co2lib.models.methods.egmpa_svr import egmpa_svr
    from co2lib.models.methods.issa_bp import issa_bp
    from co2lib.models.methods.lwssa_mlp import lwssa_mlp
    from co2lib.models.methods.nioa_dprnn import nioa_dprnn

    estimators = {
        "EGMPA-SVR": egmpa_svr(population=20, iterations=15, seed=seed),
        "LWSSA-MLP": lwssa_mlp(population=30, iterations=100, seed=seed),
        "ISSA-BP": issa_bp(population=30, iterations=50, epochs=200, seed=seed),
        "ACGRIME-XGBoost": acgrime_xgboost(population=6, max_evals=18, seed=seed),
        "NiOA-DPRNN": nioa_dprnn(population=4, iterations=1, epochs=60, seed=seed),
    }
    return {label: Recursive(estimator, lags=3) for label, estimator in estimators.items()}
