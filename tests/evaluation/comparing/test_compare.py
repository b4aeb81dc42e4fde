import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import joblib
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import co2lib
from co2lib.base import cache
from co2lib.evaluation.comparing import compare as compare_module

METHODS = ["de", "hho", "random"]
PROBLEMS = ["classic/f9", "classic/f7", co2lib.problem("cec2020/f5", 10, instance=0)]


def compare(methods=METHODS, problems=PROBLEMS, **settings):
    return co2lib.compare(methods, problems, **{"runs": 8, "iterations": 40} | settings)


@pytest.fixture(scope="module")
def result():
    return compare(n_jobs=1)


@pytest.fixture
def searches(monkeypatch):
    """The searches that really ran."""
    calls, run = [], compare_module.run
    monkeypatch.setattr(compare_module, "run", lambda *args: calls.append(args) or run(*args))
    return calls


def test_tables_summarise_the_runs(result):
    assert list(result.runs) == ["method", "problem", "run", "best", "evaluations"]
    grouped = result.runs.groupby(["problem", "method"])["best"]
    for statistic in ("mean", "std"):
        ours = result.summary().xs(statistic, level="statistic").stack()
        assert ours.to_dict() == pytest.approx(grouped.agg(statistic).to_dict())
    assert result.ranks().index[-1] == "random" and result.ranks().sum() == pytest.approx(6)
    assert result.errors("min").loc["cec2020/f5", "de"] == grouped.min()["cec2020/f5", "de"] - 1700


def test_it_says_when_budgets_were_unequal(result):
    assert not result.equal_budgets and "Unequal budgets" in repr(result)
    assert (
        result.select(["de", "random"]).budget_note == "Equal budgets: 1,230 evaluations per run."
    )


def test_comparisons_join(result):
    assert_frame_equal((result.select(METHODS[:2]) | compare(METHODS[2:])).runs, result.runs)
    with pytest.raises(ValueError, match="same problems and runs"):
        result | compare(runs=2)


def test_its_tests_cover_every_problem(result):
    assert result.wilcoxon("hho")["outcome"]["classic/f9"].tolist() == ["better", "better"]
    assert len(result.anova()) == 6 and len(result.signed_rank()) == 2
    assert 0 < result.friedman().p < 1


def test_plots_show_the_results(result):
    curves = result.plot_convergence(["classic/f9"]).axes[0].lines
    assert curves[0].get_xdata()[[0, -1]].tolist() == [30, 1230]
    assert curves[0].get_ydata()[-1] == result.table("median").loc["classic/f9", "de"]
    assert len(result.plot_boxes().axes) == len(result.plot_exploration().axes) == 3
    labels = result.plot_critical_difference().axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == list(result.ranks().index)


def test_exploration_is_the_distance_from_the_median():
    spreads = []

    def shrinking(search):
        agents = search.start()
        for _ in search.iterations():
            spreads.append(np.abs(agents.x[0] - np.median(agents.x[0], axis=0)).mean())
            agents.replace(search.evaluate(agents.x * search.uniform(0.5, 1)))

    shares = compare([shrinking], "classic/f1", population=7, runs=1).exploration(
        "shrinking", "classic/f1"
    )
    assert shares.to_numpy() == pytest.approx(100 * np.array(spreads) / max(spreads))


def test_variants_are_labelled_and_record_their_options():
    result = compare({"plain": "EGMPA", "none": ("egmpa", {"opposition": False})}, "classic/f1")
    assert result.evaluations.to_dict() == {"plain": 3600, "none": 2400}
    assert result.options["none"]["opposition"] is False


def test_the_same_function_twice_is_told_apart():
    problems = [co2lib.problem("classic/f1", 2, shift=shift) for shift in (0, 0.1)]
    labels = ["classic/f1 (D = 2)", "classic/f1 (D = 2, shift 0.1)"]
    assert compare("de", problems).problems == labels


def test_runs_do_not_depend_on_how_they_are_batched(result, monkeypatch):
    monkeypatch.setattr(compare_module, "_BATCH_COORDINATES", 2700)
    assert_frame_equal(compare().runs, result.runs, check_exact=True)


def test_two_workers_give_the_same(result):
    assert_frame_equal(compare(n_jobs=2).runs, result.runs, check_exact=True)


def test_a_dask_cluster_gives_the_same(result):
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **settings) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        assert_frame_equal(compare(n_jobs=2).runs, result.runs, check_exact=True)
        assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > 0


def test_a_killed_comparison_resumes(tmp_path, searches):
    arguments = (["de", "pso", "gwo", "sca"], ["classic/f1", "classic/f5", "classic/f9"])
    settings = {"runs": 20, "iterations": 1000, "n_jobs": 1, "cache": str(tmp_path)}
    code = f"import co2lib; co2lib.compare(*{arguments}, **{settings})"
    with subprocess.Popen([sys.executable, "-c", code]) as job:
        while len(list(tmp_path.rglob("*.entry"))) < 4 and job.poll() is None:
            time.sleep(0.005)
        job.kill()
    finished = len(list(tmp_path.rglob("*.entry")))
    resumed = co2lib.compare(*arguments, **settings)
    assert 4 <= finished < 12 and len(searches) == 12 - finished
    assert_frame_equal(resumed.runs, co2lib.compare(*arguments, **settings | {"cache": None}).runs)


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:200], lambda b: b[:-900] + b[-900:][::-1]]
)
def test_a_damaged_entry_is_recomputed(result, tmp_path, searches, damage):
    compare(cache=tmp_path)
    entry = next(tmp_path.rglob("*.entry"))
    entry.write_bytes(damage(entry.read_bytes()))
    assert_frame_equal(compare(cache=tmp_path).runs, result.runs, check_exact=True)
    assert len(searches) == 9 + 1


def test_two_jobs_share_a_cache(result, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        both = list(pool.map(lambda _: compare(cache=tmp_path).runs, range(2)))
    assert_frame_equal(pd.concat(both), pd.concat([result.runs] * 2), check_exact=True)
    assert len(list(tmp_path.rglob("*.entry"))) == 9


def test_the_key_covers_parameters_and_source(tmp_path, searches, monkeypatch):
    sphere = co2lib.problem("classic/f1", 3)
    base = {"methods": "de", "problems": sphere, "cache": tmp_path}
    changes = [
        {},
        {"seed": 1},
        {"iterations": 41},
        {"population": 9},
        {"methods": {"de": ("de", {"f": 0.6})}},
        {"problems": co2lib.problem("classic/f1", 4)},
        {"problems": co2lib.problem("classic/f1", 3, shift=0.1)},
    ]
    for change in changes * 2:
        compare(**base | change)
    assert len(searches) == len(changes)
    monkeypatch.setattr(cache, "source_digest", lambda *parts: "ed" * 32)
    for name in ("mine.entry", f"{'0' * 40}.entry"):
        (tmp_path / name).touch()
    compare(**base)
    assert len(searches) == len(changes) + 1
    kept = list(tmp_path.rglob("*.entry"))  # older versions' entries have gone
    assert len(kept) == 2 and tmp_path / "mine.entry" in kept


@pytest.mark.parametrize("name", ["rule.py", "swarm.js", "exhibits.css"])
def test_the_source_digest_sees_an_edit(tmp_path, monkeypatch, name):
    monkeypatch.setattr(cache, "LIBRARY", tmp_path)
    digests = set()
    for text in ("a = 1", "a = 2"):
        (tmp_path / name).write_text(text)
        digests.add(cache.source_digest.__wrapped__())
    assert len(digests) == 2


def test_a_users_own_code_is_never_cached(tmp_path):
    def de(search):
        search.start()

    altered = replace(co2lib.problem("classic/f1"), of_columns=lambda z: z[0])
    compare([de], "classic/f1", cache=tmp_path), compare("de", altered, cache=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "mistake, message",
    [
        ({"methods": ["de", "DE"]}, "given twice"),
        ({"methods": []}, "no methods"),
        ({"methods": ["de", "psoo"]}, "Did you mean 'pso'"),
        ({"problems": ["classic/f1", "classic/f99"]}, "Unknown problem"),
        ({"runs": 0}, "runs must be at least 1"),
    ],
)
def test_mistakes_are_refused_before_any_work(mistake, message, searches):
    with pytest.raises(ValueError, match=message):
        compare(**mistake)
    assert not searches


def test_an_unusable_cache_costs_no_result(result, tmp_path):
    (tmp_path / "file").touch()
    with pytest.warns(cache.CacheWarning, match="Going on without"):
        assert_frame_equal(compare(cache=tmp_path / "file").runs, result.runs)


def test_workers_need_not_see_the_cache(tmp_path, monkeypatch):
    writers, put = [], cache.Cache.put
    monkeypatch.setattr(cache.Cache, "put", lambda *given: writers.append(put(*given)))
    compare(cache=tmp_path, n_jobs=2)
    assert len(writers) == len(list(tmp_path.rglob("*.entry"))) == 9  # all from this process


@pytest.mark.parametrize("other", [{"dim": 4}, {"dim": 3, "shift": 0.1}])
def test_only_the_same_problems_under_new_labels_are_joined(other):
    first = compare("de", co2lib.problem("classic/f1", 3))
    with pytest.raises(ValueError, match="Cannot join: 'classic/f1' is .*D = 3"):
        first | compare("pso", co2lib.problem("classic/f1", **other))
    with pytest.raises(ValueError, match="Both have a method 'de'"):
        first | compare("de", co2lib.problem("classic/f1", 3), seed=1)


def test_memory_does_not_grow_with_the_iterations():
    def peak(iterations):
        tracemalloc.start()
        compare("random", "classic/f16", runs=200, population=1, iterations=iterations)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(2)
    assert peak(3000) < 1.5 * peak(100)


@pytest.mark.parametrize("budget", [{"iterations": 250}, {"max_evals": 5000}])
@pytest.mark.parametrize("method", ["de", "hho"])
def test_the_curves_are_points_of_the_full_history(method, budget):
    sphere = co2lib.problem("classic/f1", 3, shift=0.1)
    full = co2lib.minimize(sphere, sphere.bounds, method, seed=0, **budget)
    curves = co2lib.compare(method, sphere, runs=3, **budget)._curves[method, "classic/f1"]
    sampled = curves["iteration"][0]
    assert (sampled[0], sampled[-1]) == (0, len(full.history) - 1)
    assert curves["best"][0].tolist() == full.history[sampled].tolist()
    assert curves["evaluations"][0].tolist() == full.history_nfev[sampled].tolist()
