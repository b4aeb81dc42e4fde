"""The arithmetic of a network with one sigmoid hidden layer, whose weights are one flat vector.

The vector holds the hidden layer's weights (input by input), the output's weights, the hidden
biases and the output's bias.
"""

import numpy as np
from scipy.special import expit

from co2lib.base.compiling import Array, compiled, inline

_LANES = 32  # rows are padded to a multiple of this, so that rounding never depends on their number
_BLOCK = 256  # rows at a time, to stay in the processor's cache


class Perceptron:
    """A network's shape together with the rows that it reads. `squash` makes its output sigmoid."""

    def __init__(self, inputs: Array, hidden: int, squash: bool) -> None:
        self.inputs, self.hidden, self.squash = inputs, hidden, squash
        rows, features = inputs.shape
        self.size = (features + 2) * hidden + 1
        # With a row in each column, the inner loops run across rows and vectorise.
        width = min(_BLOCK, -(-rows // _LANES) * _LANES)
        padded = np.concatenate([inputs, np.zeros((-rows % width, features))])
        self._blocks = padded.reshape(-1, width, features).transpose(0, 2, 1).copy()

    def outputs(self, weights: Array) -> Array:
        """One network's prediction for each row."""
        return _outputs(weights, self._blocks, self.squash).ravel()[: len(self.inputs)]

    def errors(self, networks: Array, target: Array) -> Array:
        """The mean squared error of each network in an `(n, size)` array."""
        return _errors(networks, self._blocks, self.squash, target)

    def jacobian(self, weights: Array, rows: slice = slice(None)) -> Array:
        """The derivative of each row's prediction with respect to each weight."""
        x, n = self.inputs[rows], self.hidden
        first, second = weights[: -2 * n - 1].reshape(-1, n), weights[-2 * n - 1 : -n - 1]
        units = expit(x @ first + weights[-n - 1 : -1])
        slopes = units * (1 - units) * second
        through = (x[:, :, None] * slopes[:, None, :]).reshape(len(x), -1)
        derivatives = np.concatenate([through, units, slopes, np.ones((len(x), 1))], axis=1)
        if self.squash:
            output = expit(units @ second + weights[-1])
            derivatives *= (output * (1 - output))[:, None]
        return derivatives


@inline
def _sigmoid(z: float) -> float:
    # LLVM cannot vectorise exp, so take exp(z/64) ≈ p/q (Padé's 6/6) and square it six times.
    t = (-40.0 if z < -40 else 40.0 if z > 40 else z) * (1 / 64)
    s = t * t
    even = 1 + s * (5 / 44 + s * (1 / 792 + s * (1 / 665280)))
    odd = t * (1 / 2 + s * (1 / 66 + s * (1 / 15840)))
    p, q = even + odd, even - odd
    for _ in range(6):
        p, q = p * p, q * q
    return p / (p + q)


@compiled
def _forward(weights: Array, block: Array, squash: bool, sums: Array, out: Array) -> None:
    features, width = block.shape
    hidden = len(weights) // (features + 2)
    out[:] = weights[-1]
    for j in range(hidden):
        sums[:] = weights[(features + 1) * hidden + j]
        for i in range(features):
            weight = weights[i * hidden + j]
            for row in range(width):
                sums[row] += weight * block[i, row]
        weight = weights[features * hidden + j]
        for row in range(width):
            out[row] += weight * _sigmoid(sums[row])
    if squash:
        for row in range(width):
            out[row] = _sigmoid(out[row])


@compiled
def _outputs(weights: Array, blocks: Array, squash: bool) -> Array:
    sums, out = np.empty(blocks.shape[2]), np.empty((len(blocks), blocks.shape[2]))
    for b in range(len(blocks)):
        _forward(weights, blocks[b], squash, sums, out[b])
    return out


@compiled
def _errors(networks: Array, blocks: Array, squash: bool, target: Array) -> Array:
    width = blocks.shape[2]
    sums, out, totals = np.empty(width), np.empty(width), np.zeros(len(networks))
    for b in range(len(blocks)):
        wanted = target[b * width : (b + 1) * width]
        for n in range(len(networks)):
            _forward(networks[n], blocks[b], squash, sums, out)
            total = 0.0
            for row in range(len(wanted)):
                total += (out[row] - wanted[row]) ** 2
            totals[n] += total
    return totals / len(target)
