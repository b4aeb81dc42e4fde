"""Gradient-boosted trees, tuned by ACGRIME."""

from typing import Any

from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from co2lib.base.checks import InputError
from co2lib.models.tuning.ranges import Integer, Real
from co2lib.models.tuning.search import MetaheuristicSearchCV
from co2lib.models.tuning.splits import TrainingRows
from co2lib.optimizers.registry import Method

RANGES = {
    "learning_rate": Real(0.01, 0.3),
    "n_estimators": Integer(50, 200),
    "max_depth": Integer(3, 10),
}


def boosting_search(
    *,
    optimizer: Method = "acgrime",
    population: int = 30,
    iterations: int = 50,
    seed: int = 0,
    **search: Any,
) -> MetaheuristicSearchCV:
    """The paper's search, by the MSE on the training rows unless `cv` says otherwise."""
    try:
        from xgboost import XGBRegressor
    except ValueError as error:  # XGBoost's own kind, when its compiled library does not load
        raise InputError(
            "XGBoost cannot load OpenMP. On a Mac, run: brew install libomp"
        ) from error

    return MetaheuristicSearchCV(
        XGBRegressor(n_jobs=1),  # on small tables, cores do more good on separate candidates
        dict(RANGES),
        optimizer=optimizer,
        population=population,
        iterations=iterations,
        scoring="neg_mean_squared_error",
        random_state=seed,
        **{"cv": TrainingRows()} | search,
    )


def acgrime_xgboost(**settings: Any) -> TransformedTargetRegressor:
    """ACGRIME-XGBoost, for raw rows. It takes the arguments of `boosting_search`.

    Trees predict a constant beyond the inputs they have seen, so it cannot continue a trend.

    Examples:
        >>> X = np.linspace(0, 1, 40)[:, None]
        >>> acgrime_xgboost(max_evals=4).fit(X, 100 * X[:, 0]).score(X, 100 * X[:, 0]) > 0.5
        True
    """
    return TransformedTargetRegressor(
        make_pipeline(StandardScaler(), boosting_search(**settings)), transformer=StandardScaler()
    )
