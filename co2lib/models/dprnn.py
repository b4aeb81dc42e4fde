"""The dual-path recurrent network of Ben Ghorbal et al. (2025), doi:10.1038/s41598-025-86251-0.

The paper describes two recurrent networks side by side, for short and for long dependencies. The
rest is our reading. It is not the speech-separation network of the same name.
"""

from typing import Any

import torch
from torch import nn

from co2lib.base.checks import check_integer, unknown
from co2lib.models.networks import CELLS, LastState, TorchRegressor


class DualPathRNNRegressor(TorchRegressor):
    """One recurrent path over the latest steps, one over the whole window, and a linear output.

    Args:
        steps: How many time steps a row of X holds, oldest first.
        recent: How many of the latest steps the short path reads, if there are that many.
        stride: The long path reads averages of this many steps, counted back from the latest.
        cell: Both paths' layer: "rnn", "lstm" or "gru".
        hidden: Each path's width.
        epochs, learning_rate, batch_size: Of Adam. `batch_size=None` trains on all rows at once.
        scale: Standardise each feature and the target on the training rows.
        device: Where torch trains. The fitted network predicts on the CPU.
        random_state: Seeds the starting weights and the batches.

    Examples:
        >>> X = co2lib.load("china_energy").set_index("year")
        >>> y = X.pop("co2_mt")
        >>> round(DualPathRNNRegressor(random_state=0).fit(X, y).score(X, y), 1)
        1.0
    """

    def __init__(
        self,
        *,
        steps: int = 1,
        recent: int = 2,
        stride: int = 2,
        cell: str = "rnn",
        hidden: int = 16,
        epochs: int = 300,
        learning_rate: float = 0.01,
        batch_size: int | None = None,
        scale: bool = True,
        device: str = "cpu",
        random_state: Any = None,
    ) -> None:
        self.steps = steps
        self.recent = recent
        self.stride = stride
        self.cell = cell
        self.hidden = hidden
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.scale = scale
        self.device = device
        self.random_state = random_state

    def _network(self, features: int) -> nn.Module:
        if self.cell not in CELLS:
            raise unknown("cell", self.cell, CELLS)
        sizes = (
            check_integer(name, getattr(self, name), 1) for name in ("hidden", "recent", "stride")
        )
        return DualPath(self.cell, features, self.steps, *sizes)


class DualPath(nn.Module):
    averages: torch.Tensor

    def __init__(
        self, cell: str, features: int, steps: int, hidden: int, recent: int, stride: int
    ) -> None:
        super().__init__()
        self.recent = recent
        self.short_path = LastState(cell, features, hidden)
        self.long_path = LastState(cell, features, hidden)
        self.output = nn.Linear(2 * hidden, 1)
        block = (torch.arange(steps) + -steps % stride) // stride  # the oldest may be short
        members = nn.functional.one_hot(block).T
        self.register_buffer("averages", members / members.sum(1, keepdim=True))

    def forward(self, window: torch.Tensor) -> torch.Tensor:
        short = self.short_path(window[:, -self.recent :])
        long = self.long_path(self.averages @ window)
        return self.output(torch.cat([short, long], dim=1))
