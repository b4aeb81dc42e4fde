from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from sklearn.base import clone
from sklearn.utils.estimator_checks import parametrize_with_checks

from co2lib.base.checks import InputError
from co2lib.models import DualPathRNNRegressor, NeuralRegressor

STEPS = 6
X = np.random.default_rng(0).normal(size=(40, STEPS * 2))
y = X[:, 0] + X[:, -1]
NETWORKS = [NeuralRegressor(kind) for kind in ("mlp", "rnn", "lstm", "gru")]
NETWORKS += [DualPathRNNRegressor(cell=cell) for cell in ("rnn", "lstm", "gru")]


def small(network, **settings):
    return clone(network).set_params(**{"steps": STEPS, "epochs": 5, "random_state": 0} | settings)


@parametrize_with_checks(
    [
        NeuralRegressor(epochs=40, learning_rate=0.05),
        NeuralRegressor("gru", hidden=8, epochs=25, learning_rate=0.05),
        DualPathRNNRegressor(hidden=8, epochs=25, learning_rate=0.05),
    ]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("network", NETWORKS, ids=repr)
def test_training_takes_the_steps_of_torchs_adam(network):
    reference = small(network, learning_rate=0, scale=False).fit(X, y).network_.train()
    x, target = torch.tensor(X).reshape(len(X), STEPS, 2), torch.tensor(y)[:, None]
    adam, losses = torch.optim.Adam(reference.parameters(), 0.01), []
    for _ in range(15):
        adam.zero_grad()
        loss = torch.nn.functional.mse_loss(reference(x), target)
        loss.backward()
        adam.step()
        losses.append(loss.item())
    ours = small(network, epochs=15, scale=False).fit(X, y)
    assert ours.loss_curve_ == pytest.approx(losses, rel=1e-4)
    assert ours.predict(X) == pytest.approx(reference(x).detach().numpy().ravel(), abs=1e-4)


def test_batches_cover_every_row_once():
    still = small(NeuralRegressor(), learning_rate=0, batch_size=7).fit(X, y)
    assert still.loss_curve_ == pytest.approx([np.mean((still.predict(X) - y) ** 2)] * 5, rel=1e-5)


@pytest.mark.parametrize("state", [0, None])
def test_global_state_is_untouched(state):
    def states():
        generator = np.random.get_state()  # noqa: NPY002
        drawn = torch.get_rng_state().tolist(), generator[1].tolist(), generator[2]
        return *drawn, torch.get_num_threads(), torch.is_grad_enabled()

    with torch.no_grad():
        before = states()
        small(DualPathRNNRegressor(), batch_size=16, random_state=state).fit(X, y).predict(X)
        assert states() == before


def test_the_seed_alone_decides_the_result_even_among_threads():
    def predictions(seed):
        network = small(DualPathRNNRegressor(), batch_size=16, random_state=seed)
        return network.fit(X, y).predict(X)

    alone = [predictions(seed) for seed in range(4)]
    with ThreadPoolExecutor(2) as pool:
        assert np.array_equal(list(pool.map(predictions, range(4))), alone)
    assert not np.allclose(alone[0], alone[1])


def test_the_dual_path_network_matches_its_equations():
    model = small(DualPathRNNRegressor(hidden=3, recent=2, stride=4), scale=False).fit(X, y)
    weights = {name: each.numpy() for name, each in model.network_.state_dict().items()}

    def state(path, sequence):
        names = "weight_ih", "weight_hh", "bias_ih", "bias_hh"
        W, U, *biases = (weights[f"{path}.layer.{name}_l0"] for name in names)
        h = np.zeros(3)
        for z in sequence:
            h = np.tanh(W @ z + U @ h + sum(biases))
        return h

    window = X[0].reshape(STEPS, 2)
    short = state("short_path", window[-2:])
    long = state("long_path", [window[:2].mean(axis=0), window[2:].mean(axis=0)])
    expected = weights["output.weight"] @ np.r_[short, long] + weights["output.bias"]
    assert model.predict(X[:1]) == pytest.approx(expected)


@pytest.mark.parametrize("silenced", [None, "short", "long"])
def test_each_path_affects_the_output(silenced):
    model = small(DualPathRNNRegressor(hidden=4, recent=2, stride=2)).fit(X, y)
    if silenced:
        model.network_.output.weight.detach().view(2, 4)[["short", "long"].index(silenced)] = 0
    older = X + (np.arange(STEPS * 2) < 2)  # only the long path reads the first step
    swapped = X[:, [*range(8), 10, 11, 8, 9]]  # the long path averages the last two
    moves = [not np.allclose(model.predict(rows), model.predict(X)) for rows in (swapped, older)]
    assert moves == [silenced != "short", silenced != "long"]


@pytest.mark.parametrize(
    ("network", "cause"),
    [
        (NeuralRegressor("lsmt"), "Did you mean 'lstm'"),
        (NeuralRegressor(steps=5), "do not divide into 5 steps"),
        (NeuralRegressor(device="abacus"), "cannot use the device 'abacus'"),
        (DualPathRNNRegressor(cell="mlp"), "Unknown cell"),
        (DualPathRNNRegressor(recent=0), "recent must be at least 1"),
        (DualPathRNNRegressor(stride=1.5), "stride must be a whole number"),
        (DualPathRNNRegressor(epochs=0), "epochs must be at least 1"),
    ],
)
def test_bad_settings_are_refused_by_name(network, cause):
    with pytest.raises(InputError, match=cause):
        network.fit(X, y)
