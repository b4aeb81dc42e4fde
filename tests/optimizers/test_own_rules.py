"""The engine's promises hold for a student's rule too, or it says what to change."""

import random

import numpy as np
import pytest
from scipy.optimize import rosen

import co2lib

BOX = [(-5, 5)] * 3
SPHERE = co2lib.problem("classic/f1", 3, shift=0.1)
GENERATOR = np.random.default_rng(0)


def minimize(rule, **settings):
    return co2lib.minimize(rosen, BOX, rule, **{"seed": 0, "population": 6} | settings)


def each_iteration(step):
    def rule(search):
        agents = search.start()
        for _ in search.iterations():
            step(search, agents)
            agents.keep_better(search.evaluate(agents.x + search.normal(agents=len(agents))))

    return rule


def walks_from_the_best(search, agents):
    trial = search.best.x
    trial += search.normal(agents=1)
    search.evaluate(trial)


def overwrites_the_best(search, agents):
    search.best.x[:] = 0
    search.best.f[:] = -1
    search.evaluations[:] = 0


@pytest.mark.parametrize("step", [walks_from_the_best, overwrites_the_best])
def test_changing_the_best_point_changes_only_a_copy(step):
    result = minimize(each_iteration(step), max_evals=200)
    assert result.fun == rosen(result.x) and result.nfev == 200


def shrinks_x_alone(search, agents):
    agents.x = agents.x[:, :3]
    agents.accept(search.evaluate(agents.x), agents.f > 0)


def widens_the_box(search, agents):
    search.high *= 2


@pytest.mark.parametrize(
    "step, message",
    [
        *[
            (lambda s, p, name=name: setattr(s, name, 1), f"search.{name} is kept by the engine")
            for name in ("best", "low", "evaluations", "iteration", "horizon", "dim", "runs")
        ],
        (widens_the_box, "Work on a .copy"),
        (lambda s, p: p[p.f < np.median(p.f)], "A mask cannot select agents"),
        (lambda s, p: p.__setitem__(p.f > 0, p), "A mask cannot select agents"),
        (lambda s, p: p[0], "Select agents by a slice"),
        (lambda s, p: p[s.uniform(per="agent")], "whole numbers"),
        (shrinks_x_alone, "Change both together"),
        (lambda s, p: p.accept(p, p.ranking()), "Choose agents by true or false"),
        (lambda s, p: s.evaluate(p.x, where=p.ranking()), "Choose agents by true or false"),
        (lambda s, p: p.keep_better(p.x), "Evaluate the trials first"),
        (lambda s, p: s.evaluate(p), "such as agents.x"),
        (lambda s, p: s.distinct(6), "needs 7 agents"),
    ],
)
def test_a_mistake_is_answered_with_advice(step, message):
    with pytest.raises(ValueError, match=message):
        minimize(each_iteration(step), iterations=2)


def test_a_rule_that_returns_early_does_not_report_a_spent_budget():
    def quitter(search):
        agents = search.start()
        for _ in zip(range(3), search.iterations()):
            search.evaluate(agents.x)

    with pytest.raises(ValueError, match="returned after 24 of 100 evaluations"):
        minimize(quitter, max_evals=100)
    result = minimize(quitter, iterations=50)
    assert result.nfev == 24 and "stopped after" in result.message


def numpy_global(search, agents):
    agents.keep_better(search.evaluate(agents.x + np.random.randn(*agents.x.shape)))  # noqa: NPY002


def python_global(search, agents):
    agents.keep_better(search.evaluate(agents.x * random.random()))


def sees_other_runs(search, agents):
    agents.keep_better(search.evaluate(agents.x / 2 + agents.x.mean() / 2))


@pytest.mark.parametrize("step", [numpy_global, python_global, sees_other_runs])
def test_run_k_depends_on_the_seed_alone(step):
    def best(runs, seed=0):
        settings = {"runs": runs, "iterations": 5, "seed": seed}
        return co2lib.compare([each_iteration(step)], SPHERE, **settings).runs["best"].tolist()

    states = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    few = best(2)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == states  # noqa: NPY002
    np.random.seed(1), random.seed(1)  # noqa: NPY002
    assert few == best(5)[:2] != best(2, seed=1) and few[0] != few[1]
    alone = co2lib.minimize(SPHERE, SPHERE.bounds, each_iteration(step), iterations=5, seed=0)
    assert alone.fun == few[0]


@pytest.mark.parametrize(
    "step",
    [
        lambda s, p: s.evaluate(p.x * np.random.default_rng().random()),
        lambda s, p: s.evaluate(p.x * GENERATOR.random()),
    ],
)
def test_a_generator_of_the_rules_own_is_refused(step):
    with pytest.raises(ValueError, match="different results from the same seed"):
        minimize(each_iteration(step))


@pytest.mark.parametrize("dim", [2, 10, 30, 31])
def test_scipys_vectorised_layout_is_refused_even_for_a_square_batch(dim):
    with pytest.raises(ValueError, match="SciPy has one in each column"):
        co2lib.minimize(rosen, [(-2, 2)] * dim, vectorized=True)
    turned = co2lib.minimize(lambda x: rosen(x.T), [(-2, 2)] * dim, vectorized=True, max_evals=99)
    assert turned.fun == pytest.approx(rosen(turned.x)) and turned.nfev == 99
