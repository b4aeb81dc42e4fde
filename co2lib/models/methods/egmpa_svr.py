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
    epsilon: float = 0.1,
    coef0: float = 1.0,
    shared_gamma: bool = False,
    optimizer: str = "egmpa",
    population: int = 30,
    iterations: int = 100,
    seed: int = 0,
    **search: Any,
) -> MetaheuristicSearchCV:
    """The paper's search, for data already scaled to [0, 1]: C, each g and the weight, by RMSE.

    The paper states neither `epsilon` nor `coef0`, nor whether two kernels share their g. The
    defaults are what its Table 4 singles out.
    """
    ranges = {"C": Real(0.01, 100)}
    if kernels != ("linear",):
        ranges["gamma"] = Real(0.01, 100)
    if len(kernels) == 2:
        if not shared_gamma and "linear" not in kernels:
            ranges["second_gamma"] = Real(0.01, 100)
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

    Candidates are scored on the last of the training rows, unless `cv` says otherwise. The tube is
    a hundredth of the target's range, with no kernel constant and one g. The paper's tenth leaves
    a fit so loose that, without its test rows to tune on, it can miss a straight line.

    Examples:
        >>> X = np.linspace(0, 1, 40)[:, None]
        >>> egmpa_svr(iterations=2).fit(X, 100 * X[:, 0]).score(X, 100 * X[:, 0]) > 0.5
        True
    """
    safe: dict[str, Any] = {"cv": LastRows(), "epsilon": 0.01, "coef0": 0.0, "shared_gamma": True}
    return on_unit_scale(kernel_search(**safe | settings))
