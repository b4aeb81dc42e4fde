"""A dual-path recurrent network on cleaned and selected inputs, tuned by NiOA.

The paper names the stages and gives no ranges or budgets, so the defaults are our own.
"""

from typing import Any

from sklearn.compose import TransformedTargetRegressor
from sklearn.decomposition import PCA
from sklearn.feature_selection import VarianceThreshold
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler

from co2lib.base.checks import check_integer
from co2lib.models.dprnn import DualPathRNNRegressor
from co2lib.models.preprocessing import GaussianCopula, OutlierCap, SourceSeparation
from co2lib.models.tuning.ranges import Integer, Real
from co2lib.models.tuning.search import MetaheuristicSearchCV
from co2lib.models.tuning.selector import MetaheuristicFeatureSelector
from co2lib.models.tuning.splits import LastRows
from co2lib.models.windows import EachStep, lags_as_windows
from co2lib.optimizers.registry import Method


def column_search(
    *, optimizer: Method = "nioa", seed: int = 0, **search: Any
) -> MetaheuristicFeatureSelector:
    """The binary search for inputs, by 10 agents in 200 evaluations, for a target in [0, 1]."""
    search = {"population": 10, "max_evals": 200, "cv": LastRows(0.2), "scale": False, **search}
    return MetaheuristicFeatureSelector(optimizer=optimizer, random_state=seed, **search)


def preparation(selector: Any = "passthrough", seed: int = 0) -> Pipeline:
    """The paper's stages, for one time step. Set a stage to "passthrough" to leave it out."""
    return Pipeline(
        [
            ("impute", SimpleImputer(strategy="median", keep_empty_features=True)),
            ("drop_constants", VarianceThreshold()),
            ("cap", OutlierCap()),
            ("scale", MinMaxScaler()),
            ("select", selector),
            ("copula", GaussianCopula()),
            ("pca", PCA(0.95, svd_solver="full")),
            ("ica", SourceSeparation(seed)),
            ("second_pca", PCA(0.95, svd_solver="full")),
            ("standardise", StandardScaler()),
        ]
    )


def network_search(
    steps: int,
    *,
    optimizer: Method = "nioa",
    population: int = 6,
    iterations: int = 5,
    epochs: int = 60,
    seed: int = 0,
    **search: Any,
) -> MetaheuristicSearchCV:
    """The search for the network's settings, by MSE, on prepared windows of `steps` steps.

    Every optimizer gets `population * (iterations + 1)` evaluations, unless `max_evals` is given.
    """
    budget = check_integer("population", population, 1) * (
        check_integer("iterations", iterations) + 1
    )
    search = {"max_evals": budget, "cv": LastRows(0.2), **search}
    half = max(2, steps // 2)
    ranges = {
        "hidden": Integer(4, 32),
        "learning_rate": Real(0.001, 0.1, log=True),
        "recent": Integer(1, half),
        "stride": Integer(2, half),
    }
    return MetaheuristicSearchCV(
        DualPathRNNRegressor(steps=steps, epochs=epochs, scale=False, random_state=seed),
        ranges,
        optimizer=optimizer,
        population=population,
        scoring="neg_mean_squared_error",
        random_state=seed,
        **search,
    )


def on_windows(stages: Any, network: Any, steps: int) -> TransformedTargetRegressor:
    """A regressor of raw windows: the stages on each step, the target in [0, 1], the network."""
    model = make_pipeline(EachStep(stages, steps), network)
    return TransformedTargetRegressor(model, transformer=MinMaxScaler())


def nioa_dprnn(
    *, optimizer: Method = "nioa", seed: int = 0, lags: int = 3, **settings: Any
) -> Pipeline:
    """NiOA-DPRNN, for rows in time order that hold any drivers and then lags 1 to `lags`.

    It also takes the arguments of `network_search`. Inputs and settings are chosen on the last
    fifth of the training rows. Each candidate trains a network, so a cheap setting is
    `population=4, iterations=2, epochs=30`.

    Examples:
        >>> X = np.linspace(0, 1, 40)[:, None]
        >>> model = nioa_dprnn(lags=1, population=4, iterations=1)
        >>> model.fit(X, 100 * X[:, 0]).score(X, 100 * X[:, 0]) > 0.5
        True
    """
    stages = preparation(column_search(optimizer=optimizer, seed=seed), seed)
    network = network_search(lags, optimizer=optimizer, seed=seed, **settings)
    arrange = FunctionTransformer(lags_as_windows, kw_args={"lags": lags})
    return make_pipeline(arrange, on_windows(stages, network, lags))
