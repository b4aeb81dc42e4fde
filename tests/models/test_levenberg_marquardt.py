import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import least_squares

from co2lib.models.levenberg_marquardt import levenberg_marquardt
from co2lib.models.perceptron import Perceptron


def task(rows, hidden=6):
    rng = np.random.default_rng(1)
    network = Perceptron(rng.uniform(-2, 2, (rows, 2)), hidden, False)
    return network, np.sin(network.inputs).prod(axis=1), rng.uniform(-1, 1, network.size)


@pytest.mark.parametrize("rows", [12, 60, 5000], ids=["few rows", "many rows", "in chunks"])
def test_steps_follow_the_textbook_schedule(rows):
    network, target, start = task(rows)
    weights, damping, refused = start, 1e-3, 0
    for _ in range(6):
        jacobian, misses = network.jacobian(weights), target - network.outputs(weights)
        while True:
            system = jacobian.T @ jacobian + damping * np.eye(network.size)
            trial = weights + np.linalg.solve(system, jacobian.T @ misses)
            if np.sum((target - network.outputs(trial)) ** 2) < np.sum(misses**2):
                break
            damping, refused = damping * 10, refused + 1
        weights, damping = trial, damping / 10
    assert refused
    assert_allclose(levenberg_marquardt(network, target, start, 6, 0)[0], weights, atol=1e-5)


def test_it_finds_the_minimum_that_minpack_finds():
    network, noise, truth = task(80, hidden=1)
    truth = 2 * np.sign(truth)
    target, start = network.outputs(truth) + 0.02 * noise, truth + 0.2
    expected = least_squares(lambda w: network.outputs(w) - target, start, method="lm").x
    weights, losses = levenberg_marquardt(network, target, start, 1000, 0)
    assert_allclose(weights, expected, atol=1e-3)
    assert len(losses) < 100


def test_it_stops_at_the_first_epoch_that_meets_the_goal():
    network, target, start = task(12)
    weights, losses = levenberg_marquardt(network, target, start, 1000, 1e-4)
    assert losses[-1] <= 1e-4 < losses[-2]
    assert (np.diff(losses) < 0).all()
    assert losses[-1] == pytest.approx(np.mean((network.outputs(weights) - target) ** 2))


def test_identical_rows_with_different_targets_give_their_mean():
    network, target = Perceptron(np.ones((4, 2)), 3, False), np.arange(4.0)
    weights, _ = levenberg_marquardt(network, target, np.full(network.size, 0.1), 1000, 0)
    assert_allclose(network.outputs(weights), 1.5, atol=1e-6)
