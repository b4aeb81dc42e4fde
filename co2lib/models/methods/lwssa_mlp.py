"""A sigmoid network whose weights are found by the locally weighted salp swarm."""

from typing import Any

from sklearn.compose import TransformedTargetRegressor

from co2lib.models.mlp import MetaheuristicMLPRegressor
from co2lib.models.scaling import on_unit_scale


def swarm_network(
    *,
    optimizer: str | None = "lwssa",
    population: int = 30,
    iterations: int = 100,
    seed: int = 0,
    **network: Any,
) -> MetaheuristicMLPRegressor:
    """The paper's network, for data already scaled to [0, 1]: weights within ±10, no gradients."""
    network = {"output": "sigmoid", "weight_limit": 10.0, "epochs": 0, "scale": False, **network}
    return MetaheuristicMLPRegressor(
        optimizer=optimizer,
        population=population,
        iterations=iterations,
        random_state=seed,
        **network,
    )


def lwssa_mlp(**settings: Any) -> TransformedTargetRegressor:
    """LWSSA-MLP, for raw rows. It takes the arguments of `swarm_network`.

    Its sigmoid output keeps every prediction within the range of the training rows' target.

    Examples:
        >>> X = np.linspace(0, 1, 40)[:, None]
        >>> lwssa_mlp(iterations=50).fit(X, 100 * X[:, 0]).score(X, 100 * X[:, 0]) > 0.5
        True
    """
    return on_unit_scale(swarm_network(**settings))
