"""Small gradient-trained networks in torch: the baselines that the papers compare against."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import torch
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data
from torch import nn

from co2lib.base.checks import InputError, check_integer, check_number, unknown
from co2lib.base.compiling import Array
from co2lib.models.scaling import Scale
from co2lib.models.searching import seed_from

CELLS = {"rnn": nn.RNN, "lstm": nn.LSTM, "gru": nn.GRU}
_GLOBAL_GENERATOR = threading.Lock()


class TorchRegressor(RegressorMixin, BaseEstimator):
    """Trains a subclass's network with Adam on the mean squared error.

    A row of X holds `steps` time steps side by side, oldest first, each with the same features.
    """

    steps: int
    epochs: int
    learning_rate: float
    batch_size: int | None
    scale: bool
    device: str
    random_state: Any

    def _network(self, features: int) -> nn.Module:
        """A module from `(rows, steps, features)` to `(rows, 1)`."""
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, values = validate_data(self, X, y, y_numeric=True, dtype=float)
        if inputs.shape[1] % check_integer("steps", self.steps, 1):
            raise InputError(f"{inputs.shape[1]} columns do not divide into {self.steps} steps.")
        size = (
            len(inputs)
            if self.batch_size is None
            else check_integer("batch_size", self.batch_size, 1)
        )
        epochs, seed = check_integer("epochs", self.epochs, 1), seed_from(self.random_state)
        # A feature has one scale over all of its steps, or a trend within a window would be lost.
        features, values = inputs.reshape(len(inputs) * self.steps, -1), values.astype(float)
        self._x_scale = Scale.standard(features) if self.scale else Scale()
        self._y_scale = Scale.standard(values) if self.scale else Scale()
        x = self._sequences(inputs).to(_usable(self.device), torch.float32)
        target = torch.tensor(self._y_scale.apply(values)[:, None]).to(x)
        with _seeded(seed):
            network = self._network(x.shape[2]).to(x)
        rate = check_number("learning_rate", self.learning_rate, 0)
        adam = torch.optim.Adam(network.parameters(), rate, fused=True)
        shuffler = torch.Generator().manual_seed(seed)
        with _one_thread(), torch.enable_grad():
            losses = [
                sum(
                    _step(adam, nn.functional.mse_loss(network(rows), wanted)) * len(rows) / len(x)
                    for rows, wanted in _batches(x, target, size, shuffler)
                )
                for _ in range(epochs)
            ]
        self.loss_curve_ = [float(self._y_scale.unit) ** 2 * loss for loss in losses]
        # In double precision, a prediction does not vary with the rest of its batch.
        self.network_ = network.cpu().double().eval()
        return self

    def predict(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        x = self._sequences(validate_data(self, X, reset=False, dtype=float))
        with _one_thread(), torch.no_grad():
            outputs = torch.cat([self.network_(rows) for rows in x.split(4096)])
        return self._y_scale.undo(outputs.numpy().ravel())

    def _sequences(self, inputs: Array) -> torch.Tensor:
        steps = self._x_scale.apply(inputs.reshape(len(inputs), self.steps, -1))
        return torch.from_numpy(steps).contiguous()


class NeuralRegressor(TorchRegressor):
    """A neural network in torch, with one hidden layer and a linear output.

    Args:
        kind: "mlp" (back-propagation through sigmoid units), "rnn", "lstm" or "gru".
        hidden: The layer's width.
        steps: How many time steps a row of X holds, oldest first.
        epochs, learning_rate, batch_size: Of Adam. `batch_size=None` trains on all rows at once.
        scale: Standardise each feature and the target on the training rows.
        device: Where torch trains. The fitted network predicts on the CPU.
        random_state: Seeds the starting weights and the batches.

    Examples:
        >>> X = co2lib.load("china_energy").set_index("year")
        >>> y = X.pop("co2_mt")
        >>> round(NeuralRegressor("gru", random_state=0).fit(X, y).score(X, y), 1)
        1.0
    """

    def __init__(
        self,
        kind: str = "mlp",
        *,
        hidden: int = 32,
        steps: int = 1,
        epochs: int = 300,
        learning_rate: float = 0.01,
        batch_size: int | None = None,
        scale: bool = True,
        device: str = "cpu",
        random_state: Any = None,
    ) -> None:
        self.kind = kind
        self.hidden = hidden
        self.steps = steps
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.scale = scale
        self.device = device
        self.random_state = random_state

    def _network(self, features: int) -> nn.Module:
        hidden = check_integer("hidden", self.hidden, 1)
        if self.kind == "mlp":
            first = nn.Linear(features * self.steps, hidden)
            return nn.Sequential(nn.Flatten(), first, nn.Sigmoid(), nn.Linear(hidden, 1))
        if self.kind not in CELLS:
            raise unknown("kind", self.kind, ["mlp", *CELLS])
        return nn.Sequential(LastState(self.kind, features, hidden), nn.Linear(hidden, 1))


class LastState(nn.Module):
    """A recurrent layer's state after the last step."""

    def __init__(self, cell: str, features: int, hidden: int) -> None:
        super().__init__()
        self.layer = CELLS[cell](features, hidden, batch_first=True)

    def forward(self, sequences: torch.Tensor) -> torch.Tensor:
        return self.layer(sequences)[0][:, -1]


def _step(adam: torch.optim.Adam, loss: torch.Tensor) -> float:
    adam.zero_grad()
    loss.backward()
    adam.step()
    return loss.item()


def _batches(
    x: torch.Tensor, target: torch.Tensor, size: int, shuffler: torch.Generator
) -> list[tuple[torch.Tensor, torch.Tensor]]:
    if size >= len(x):
        return [(x, target)]
    order = torch.randperm(len(x), generator=shuffler)
    return [(x[rows], target[rows]) for rows in order.split(size)]


def _usable(device: str) -> torch.device:
    try:
        return torch.empty(0, device=device).device
    except (RuntimeError, AssertionError) as error:  # the latter from a build without CUDA
        raise InputError(f"torch cannot use the device {device!r}: {error}") from None


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Layers draw their first weights from torch's global generator, so borrow it and return it."""
    with _GLOBAL_GENERATOR, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


@contextmanager
def _one_thread() -> Iterator[None]:
    """Sums keep their order on one thread, and networks this small gain nothing from more."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
