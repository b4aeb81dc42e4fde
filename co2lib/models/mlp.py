"""A small network whose weights an optimizer searches for."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from co2lib.base.checks import InputError, check_integer, check_number, unknown
from co2lib.base.compiling import Array
from co2lib.models.levenberg_marquardt import levenberg_marquardt
from co2lib.models.perceptron import Perceptron
from co2lib.models.scaling import Scale
from co2lib.models.searching import search_with, seed_from
from co2lib.optimizers.minimize import DEFAULT_METHOD
from co2lib.optimizers.registry import Method

OUTPUTS = ("linear", "sigmoid")
MAX_HIDDEN = 10_000
MAX_SYSTEM = 10_000  # Levenberg–Marquardt solves for the rows or the weights, whichever are fewer


class MetaheuristicMLPRegressor(RegressorMixin, BaseEstimator):
    """One sigmoid hidden layer, trained by a search and then, if asked, by Levenberg–Marquardt.

    Both minimise the mean squared error on the training rows.

    Args:
        hidden: The layer's width.
        output: "linear", or "sigmoid", which keeps predictions within the training targets' range
            (between 0 and 1 without `scale`).
        weight_limit: The search keeps each weight and bias within ± this. Later training need not.
        optimizer: One of `co2lib.methods()`, or `None` for a uniform random start and no search.
        options, population, iterations, max_evals: As in `co2lib.minimize`. `max_evals`, if given,
            replaces `iterations`.
        epochs: The most epochs of Levenberg–Marquardt after the search; 0 for none. A few of them
            fit well, and many will memorise a small table.
        goal: Levenberg–Marquardt stops at this mean squared error.
        scale: Standardise the inputs and the target on the training rows. The weights are then
            those of the scaled data, while `goal` and the recorded errors keep the target's units.
        random_state: Seeds the search or the random start.

    Attributes:
        weights_: The hidden layer's weights (input by input), the output's weights, the hidden
            biases and the output's bias.
        result_: The search's result, or `None` without a search.
        loss_curve_: The mean squared error before Levenberg–Marquardt and after each of its epochs.
        n_iter_: The number of those epochs.

    Examples:
        >>> X = co2lib.load("china_energy").set_index("year")
        >>> y = X.pop("co2_mt")
        >>> round(MetaheuristicMLPRegressor(random_state=0).fit(X, y).score(X, y), 1)
        1.0
    """

    def __init__(
        self,
        hidden: int = 10,
        *,
        output: str = "linear",
        weight_limit: float = 1.0,
        optimizer: Method | None = DEFAULT_METHOD,
        options: Mapping[str, Any] | None = None,
        population: int = 30,
        iterations: int = 100,
        max_evals: int | None = None,
        epochs: int = 10,
        goal: float = 0.0,
        scale: bool = True,
        random_state: Any = None,
    ) -> None:
        self.hidden = hidden
        self.output = output
        self.weight_limit = weight_limit
        self.optimizer = optimizer
        self.options = options
        self.population = population
        self.iterations = iterations
        self.max_evals = max_evals
        self.epochs = epochs
        self.goal = goal
        self.scale = scale
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, values = validate_data(self, X, y, y_numeric=True, dtype=float, order="C")
        target_scale = Scale.min_max if self.output == "sigmoid" else Scale.standard
        self._x_scale = Scale.standard(inputs) if self.scale else Scale()
        self._y_scale = target_scale(values.astype(float)) if self.scale else Scale()
        network = self._network(self._x_scale.apply(inputs))
        target = self._y_scale.apply(values.astype(float))
        limit = check_number("weight_limit", self.weight_limit, 1e-100, 1e100)
        epochs, goal = check_integer("epochs", self.epochs), check_number("goal", self.goal, 0)
        if network.squash and np.abs(target - 0.5).max() > 0.5 + 1e-6:
            raise InputError(
                f"A sigmoid output lies between 0 and 1, but the target runs from {target.min():g} "
                f"to {target.max():g}. Use scale=True, or output='linear'."
            )
        if epochs and min(len(target), network.size) > MAX_SYSTEM:
            raise InputError(
                f"Levenberg–Marquardt needs at most {MAX_SYSTEM:,} rows or weights, and there are "
                f"{len(target):,} and {network.size:,}. Lower hidden, or set epochs=0."
            )
        squared = float(self._y_scale.unit) ** 2  # turns a scaled error into the target's units
        if self.optimizer is None:
            draws = np.random.default_rng(seed_from(self.random_state))
            self.result_, start = None, draws.uniform(-limit, limit, network.size)
        else:
            box = np.tile([-limit, limit], (network.size, 1))
            self.result_ = search_with(self, lambda swarm: network.errors(swarm, target), box)
            start = self.result_.x
            self.result_.update(
                fun=squared * self.result_.fun, history=squared * self.result_.history
            )
        self.weights_, losses = levenberg_marquardt(network, target, start, epochs, goal / squared)
        self.loss_curve_ = [squared * loss for loss in losses]
        self.n_iter_ = len(self.loss_curve_) - 1
        self._shape = network.hidden, network.squash
        return self

    def predict(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "weights_")
        inputs = validate_data(self, X, reset=False, dtype=float, order="C")
        network = Perceptron(self._x_scale.apply(inputs), *self._shape)
        return self._y_scale.undo(network.outputs(self.weights_))

    def _network(self, inputs: Array) -> Perceptron:
        if self.output not in OUTPUTS:
            raise unknown("output", self.output, OUTPUTS)
        hidden = check_integer("hidden", self.hidden, 1, MAX_HIDDEN)
        return Perceptron(inputs, hidden, self.output == "sigmoid")
