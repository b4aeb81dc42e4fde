"""Multi-kernel support vector regression, tuned by EGMPA."""

from typing import Any

from sklearn.compose import TransformedTargetRegressor

from co2lib.models.scaling import on_unit_scale
from co2lib.models.svr import MultiKernelSVR
from co2lib.models.tuning.ranges import Real
from co2lib.models.tuning.search import MetaheuristicSearchCV
from co2lib.models.tuning.splits import LastRows


def kernel_search(
    kernels: tuple[str, ...] = ("rbf", "sigmoid"),
    *,
    epsilon: float = 0.01,
    coef0: float = 0.0,
    optimizer: str = "egmpa",
    population: int = 30,
    iterations: int = 100,
    seed: int = 0,
    **search: Any,
) -> MetaheuristicSearchCV:
    """The paper's search, for data already scaled to [0, 1]: C, g and the weight, by RMSE."""
    ranges = {"C": Real(0.01, 100)}
    if kernels != ("linear",):
        ranges["gamma"] = Real(0.01, 100)
    if len(kernels) == 2:
        ranges["weight"] = Real(0.001, 0.999)
    return MetaheuristicSearchCV(
        MultiKernelSVR(kernels, epsilon=epsilon, coef0=coef0, max_iter=10_000, scale=False),
        ranges,
        optimizer=optimizer,
        population=population,
        iterations=iterations,
        scoring="neg_root_mean_squared_error",
        random_state=seed,
        **search,
    )


def egmpa_svr(**settings: Any) -> TransformedTargetRegressor:
    """EGMPA-SVR, for raw rows in time order. It takes the arguments of `kernel_search`.

    Candidates are scored on the last of the training rows, unless `cv` says otherwise.

    Examples:
        >>> X = np.linspace(0, 1, 40)[:, None]
        >>> egmpa_svr(iterations=2).fit(X, 100 * X[:, 0]).score(X, 100 * X[:, 0]) > 0.5
        True
    """
    search = kernel_search(**{"cv": LastRows()} | settings)
    return on_unit_scale(search)
