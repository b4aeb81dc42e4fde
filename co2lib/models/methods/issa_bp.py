"""A back-propagation network whose starting weights ISSA chooses."""

from typing import Any

from sklearn.compose import TransformedTargetRegressor

from co2lib.models.mlp import MetaheuristicMLPRegressor
from co2lib.models.scaling import on_unit_scale


def bp_network(
    *,
    hidden: int = 13,
    optimizer: str | None = "issa",
    population: int = 50,
    iterations: int = 100,
    epochs: int = 1000,
    goal: float = 1e-4,
    seed: int = 0,
    **search: Any,
) -> MetaheuristicMLPRegressor:
    """The paper's network, for data already scaled to [0, 1].

    The optimizer picks weights in [−1, 1], or with `None` they are drawn at random. From there,
    Levenberg–Marquardt trains for `epochs`, or until the training MSE reaches `goal`.
    """
    return MetaheuristicMLPRegressor(
        hidden,
        output="linear",
        weight_limit=1.0,
        optimizer=optimizer,
        population=population,
        iterations=iterations,
        epochs=epochs,
        goal=goal,
        scale=False,
        random_state=seed,
        **search,
    )


def issa_bp(**settings: Any) -> TransformedTargetRegressor:
    """ISSA-BP, for raw rows. It takes the arguments of `bp_network`.

    Examples:
        >>> X = np.linspace(0, 1, 40)[:, None]
        >>> issa_bp(iterations=5).fit(X, 100 * X[:, 0]).score(X, 100 * X[:, 0]) > 0.5
        True
    """
    return on_unit_scale(bp_network(**settings))
