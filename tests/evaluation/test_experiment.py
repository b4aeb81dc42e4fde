import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    ShuffleSplit,
    TimeSeriesSplit,
    cross_val_predict,
    cross_validate,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from co2lib.evaluation import BASELINES, Recursive, Results, RollingOrigins, experiment
from co2lib.models import LastRows, MetaheuristicSearchCV
from co2lib.models.scaling import min_max_scaled

draws = np.random.default_rng(0).normal(size=(30, 3))
TABLE = pd.DataFrame(draws, pd.Index(range(1990, 2020), name="year"), ["a", "b", "noise"])
TABLE["y"] = 50 + 3 * TABLE["a"] - TABLE["b"] + TABLE.pop("noise")
X, y = TABLE[["a", "b"]].to_numpy(), TABLE["y"].to_numpy()
LINES = {"Line": LinearRegression(), "Mean": DummyRegressor()}


def run(models=LINES, table=TABLE, **options):
    return experiment(models, table, "y", **{"splits": LastRows(6), "n_jobs": 1} | options)


def forest(seed=None):
    return make_pipeline(StandardScaler(), RandomForestRegressor(30, random_state=seed))


def test_predictions_and_scores_are_scikit_learns():
    results = run(splits=KFold(3), seeds=[0, 1])
    assert list(results.predictions) == ["model", "split", "seed", "row", "actual", "predicted"]
    assert len(results.predictions) == 2 * 2 * 30
    for label, model in LINES.items():
        scoring = {"RMSE": "neg_root_mean_squared_error", "R²": "r2"}
        theirs = cross_validate(model, X, y, cv=3, scoring=scoring, return_train_score=True)
        assert results.samples()[label].tolist() == pytest.approx([*-theirs["test_RMSE"]] * 2)
        assert results.medians("R²").loc[label].item() == pytest.approx(
            np.median(theirs["test_R²"])
        )
        trained = results.on_training_rows().means("RMSE").loc[label].item()
        assert trained == pytest.approx(-theirs["train_RMSE"].mean())
        predicted = cross_val_predict(model, X, y, cv=3)
        assert results.median_predictions()[label].tolist() == pytest.approx(predicted)
        assert results.errors()[label].tolist() == pytest.approx(np.abs(predicted - y))


def test_the_seed_reaches_every_kind_of_model():
    def noisy(history, past, future, seed):
        return np.full(len(future), seed)

    models = {"Forest": forest(), "Recursive": Recursive(forest(), 1), "Function": noisy}
    results = run(models, seeds=[3, 4])
    by_hand = forest(4).fit(X[:24], y[:24]).predict(X[24:])
    assert results.select(seed=4).median_predictions()["Forest"].tolist() == by_hand.tolist()
    assert results.fitted("Forest", seed=4)[-1].random_state == 4
    assert (results.samples().nunique() == 2).all()
    assert_frame_equal(
        run(models, seeds=[4, 9], n_jobs=2).select(seed=4).predictions,
        results.select(seed=4).predictions,
    )


def test_every_way_to_give_a_split():
    first = np.arange(30) < 24
    pair = np.flatnonzero(first), np.flatnonzero(~first)
    forms = [pair, [pair], {0: (first, ~first)}, (TABLE[first], TABLE[~first]), lambda seed: pair]
    for splits in [*forms, (range(24), range(-6, 0))]:
        assert_frame_equal(run(splits=splits).predictions, run().predictions)
    own = run(splits=lambda seed: ShuffleSplit(1, test_size=5, random_state=seed), seeds=[1, 2])
    assert own.predictions.groupby("seed")["row"].agg(frozenset).nunique() == 2


@given(st.integers(1, 5), st.integers(1, 4))
def test_rolling_origins_match_scikit_learns_time_series_split(count, horizon):
    ours = RollingOrigins(count + 1, horizon, horizon)
    theirs = TimeSeriesSplit(count + 1, test_size=horizon)
    assert [[rows.tolist() for rows in pair] for pair in ours.split(X)] == [
        [rows.tolist() for rows in pair] for pair in theirs.split(X)
    ]


def test_rolling_splits_are_named_by_their_origin():
    rows = run({"Naive": BASELINES["Naive"]}, splits=RollingOrigins(2)).predictions
    assert rows[["split", "row", "predicted"]].to_numpy().tolist() == [
        [2017, 2018, y[-3]],
        [2018, 2019, y[-2]],
    ]


def test_groups_reach_the_splitter_and_a_search():
    groups = pd.Series(TABLE.index // 5, TABLE.index)
    search = MetaheuristicSearchCV(Ridge(), {"alpha": [1.0]}, cv=GroupKFold(2), max_evals=1)
    rows = run({"Search": search}, splits=GroupKFold(3), groups=groups).predictions
    assert (rows.groupby(rows["row"] // 5)["split"].nunique() == 1).all()


def test_scaling_on_all_rows_can_be_undone():
    undone = run(table=min_max_scaled(TABLE)).unscaled(TABLE["y"])
    assert_frame_equal(undone.predictions, run().predictions)
    assert_frame_equal(undone.on_training_rows().scores(), run().on_training_rows().scores())
    assert_frame_equal(undone.scores("MASE"), run().scores("MASE"))
    with pytest.raises(ValueError, match="already"):
        undone.unscaled(TABLE["y"])


@pytest.mark.parametrize("seed", [0, None])
def test_mase_matches_a_hand_computation(seed):
    table = pd.DataFrame({"y": [1.0, 3, 4, 8, 9]})
    results = run({"Naive": BASELINES["Naive"]}, table, splits=RollingOrigins(2), seeds=[seed])
    assert results.samples("MASE")["Naive"].tolist() == pytest.approx([4 / 1.5, 1 / (7 / 3)])


def test_results_join_only_if_they_are_comparable():
    line, mean = (run({label: LINES[label]}) for label in LINES)
    assert_frame_equal((mean | line).select(list(LINES)).scores(), run().scores())
    assert (line | line.rename({"Line": "Again"})).models == ["Line", "Again"]
    with pytest.raises(ValueError, match="Both have a model 'Line'"):
        line | line
    for change in ({"seeds": [1]}, {"splits": LastRows(5)}, {"table": 2 * TABLE}):
        with pytest.raises(ValueError, match="same splits, seeds and units"):
            line | run({"Mean": DummyRegressor()}, **change)


def test_the_cache_keeps_library_models_and_never_answers_for_other_data(tmp_path):
    class Own(RandomForestRegressor):
        pass

    def entries():
        return len(list(tmp_path.rglob("*.entry")))

    slow = {"Forest": RandomForestRegressor(200), "Own": Own(200)}
    first, again = run(slow, cache=tmp_path), run(slow, cache=tmp_path)
    assert_frame_equal(first.predictions, again.predictions)
    assert entries() == 1 and first.seconds()["Forest"].equals(again.seconds()["Forest"])
    for change in (
        {"seeds": [1]},
        {"table": TABLE + 1},
        {"splits": LastRows(5)},
        {"inputs": ["a"]},
    ):
        run({"Forest": slow["Forest"]}, cache=tmp_path, **change)
    assert entries() == 5


def test_a_workers_warning_reaches_the_caller():
    with pytest.warns(ConvergenceWarning):
        run({"Lasso": Lasso(1e-9, max_iter=1, tol=0)}, splits=KFold(2), n_jobs=2)


@pytest.mark.parametrize(
    "mistake, message",
    [
        ({"splits": (range(20), range(19, 30))}, "in both training and test"),
        ({"splits": 5}, "splits must be a splitter"),
        ({"splits": (range(30), [])}, "neither of them empty"),
        ({"splits": RollingOrigins(29)}, "needs 31 rows, and there are 30"),
        ({"splits": RollingOrigins(2), "table": TABLE[::-1]}, "in order"),
        ({"inputs": ["a", "y"]}, "cannot drive itself"),
        ({"inputs": ["c"]}, "Unknown column 'c'"),
        ({"seeds": [1, 1]}, "each once"),
        ({"seeds": 3}, "seeds must be a list"),
        ({"models": {"Ridge": Ridge}}, "like Ridge()"),
        ({"models": [Ridge()]}, "dictionary"),
    ],
)
def test_refusals(mistake, message):
    with pytest.raises(ValueError, match=message):
        run(**mistake)


def test_results_of_separate_seeds_join_into_those_of_all():
    def with_seeds(seeds):
        splits = lambda seed: ShuffleSplit(1, random_state=seed)  # noqa: E731
        return experiment(LINES, TABLE, "y", splits=splits, seeds=seeds, n_jobs=1)

    joined = Results.concat([with_seeds([0]), with_seeds([1, 2])])
    assert_frame_equal(joined.samples(), with_seeds(range(3)).samples())
    with pytest.raises(ValueError, match="each seed once"):
        Results.concat([joined, with_seeds([1])])


def test_a_metric_of_ones_own_replaces_the_one_of_its_name():
    results = experiment(LINES, TABLE, "y", splits=LastRows(5), n_jobs=1)
    assert results.scores("MAE", "RMSE", MAE=lambda *_: 7)["MAE"].tolist() == [7, 7]


def test_on_changes_a_model_that_cannot_extrapolate_follows_a_trend():
    trend = pd.DataFrame({"a": np.arange(20.0) ** 2, "y": 100 + 3 * np.arange(20.0) ** 2})
    models = {
        "Mean": Recursive(DummyRegressor(), 1, changes=True),
        "Line": Recursive(LinearRegression(), 1, changes=True),
    }
    found = experiment(models, trend, "y", splits=LastRows(3), n_jobs=1).median_predictions()
    assert found["Line"].tolist() == pytest.approx(found["Actual"].tolist())
    step = trend["y"].diff()[2:17].mean()
    assert found["Mean"].tolist() == pytest.approx(trend["y"][16] + step * np.arange(1, 4))
