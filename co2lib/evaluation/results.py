"""What `experiment` returns: every prediction in one table, and the summaries made from it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from co2lib.base.checks import InputError, chosen_labels
from co2lib.base.compiling import Array
from co2lib.evaluation.metrics import USUAL_METRICS, mean_change, score_table
from co2lib.evaluation.splits import Split

RUN = ["model", "split", "seed"]
Metric = Callable[[Array, Array], float]


@dataclass(frozen=True)
class Fit:
    """One model on one split with one seed. `estimator` is None for a function."""

    predicted: Array
    estimator: Any
    seconds: float
    warnings: list[tuple[type[Warning], str]]
    origin: float = 0.0  # these two turn the estimator's output into the results' units
    unit: float = 1.0


@dataclass(frozen=True, repr=False, eq=False)
class Results:
    """An experiment's predictions, with their metrics and tables.

    Metrics go by the names that `scores` knows, and "MASE": the MAE over the mean absolute change
    in the training rows. A keyword adds one of your own, as a function of the actual and predicted
    values. `a | b` joins results that share their test rows and seeds.

    Attributes:
        predictions: A row per model, split, seed and test row: model, split, seed, row, actual,
            predicted.

    Examples:
        >>> from co2lib.evaluation import BASELINES, experiment
        >>> table = pd.DataFrame({"y": [1.0, 2, 3, 5, 7]})
        >>> results = experiment(BASELINES, table, "y", splits=([0, 1, 2], [3, 4]), n_jobs=1)
        >>> results.select(["Naive", "Drift"]).medians("MAE")["MAE"].to_dict()
        {'Naive': 3.0, 'Drift': 1.5}
    """

    predictions: pd.DataFrame
    _runs: Mapping[tuple[Any, Any, Any], tuple[Split, Fit]]

    @classmethod
    def from_fits(cls, runs: Mapping[tuple[Any, Any, Any], tuple[Split, Fit]]) -> "Results":
        tested = [split.y_test for split, _ in runs.values()]
        columns: dict[str, Any] = {
            name: pd.Series(labels).repeat([len(y) for y in tested]).to_numpy()
            for name, labels in zip(RUN, zip(*runs))
        }
        columns["row"] = tested[0].index.append([y.index for y in tested[1:]]).to_flat_index()
        columns["actual"] = np.concatenate(tested)
        columns["predicted"] = np.concatenate([fit.predicted for _, fit in runs.values()])
        return cls(pd.DataFrame(columns), runs)

    @classmethod
    def concat(cls, parts: Iterable["Results"]) -> "Results":
        """One result from those of the same models with other seeds."""
        parts = list(parts)
        runs = {run: each for part in parts for run, each in part._runs.items()}
        if len(runs) < sum(len(part._runs) for part in parts) or not parts:
            raise InputError("Give at least one result, and each seed once.")
        if any(part.models != parts[0].models for part in parts):
            raise InputError("Only results with the same models can be put end to end.")
        return cls.from_fits(runs)

    @property
    def models(self) -> list[Any]:
        """The models' labels, in order."""
        return list(dict.fromkeys(model for model, _, _ in self._runs))

    def scores(self, *metrics: str, **own: Metric) -> pd.DataFrame:
        """The metrics of each run: a row per model, split and seed."""
        names = metrics if metrics or own else USUAL_METRICS
        actual, predicted = (self.predictions[name].to_numpy() for name in ("actual", "predicted"))
        runs = self.predictions.groupby(RUN, sort=False, dropna=False).ngroup()
        pairs = [(actual[rows], predicted[rows]) for rows in runs.groupby(runs).indices.values()]
        labels = self.predictions[RUN].drop_duplicates()
        index = pd.MultiIndex.from_frame(labels)
        table = score_table(pairs, [name for name in names if name != "MASE"], own).set_axis(index)
        if "MASE" in names:
            units = [mean_change(self._runs[run][0].y) for run in labels.itertuples(index=False)]
            table["MASE"] = score_table(pairs, ["MAE"], {})["MAE"].to_numpy() / units
        return table[list(dict.fromkeys([*names, *own]))]

    def medians(self, *metrics: str, **own: Metric) -> pd.DataFrame:
        """Each model's median metrics over its splits and seeds. An undefined one is left out."""
        return self.scores(*metrics, **own).groupby("model", sort=False).median()

    def means(self, *metrics: str, **own: Metric) -> pd.DataFrame:
        """Each model's mean metrics over its splits and seeds. An undefined one is left out."""
        return self.scores(*metrics, **own).groupby("model", sort=False).mean()

    def samples(self, metric: str = "RMSE") -> pd.DataFrame:
        """One metric, with a row per split and seed and a column per model: a claim's evidence."""
        return self._by_model(self.scores(metric)[metric])

    def errors(self) -> pd.DataFrame:
        """Absolute errors, with a row per test row and a column per model, averaged over runs."""
        misses = (self.predictions["actual"] - self.predictions["predicted"]).abs()
        return self._by_row(misses, "mean")

    def median_predictions(self) -> pd.DataFrame:
        """A row per test row: each model's median prediction, then the column "Actual"."""
        actual = self.predictions.groupby("row")["actual"].first()
        return self._by_row(self.predictions["predicted"], "median").assign(Actual=actual)

    def collect(self, measure: Callable[[Any], Any]) -> pd.DataFrame:
        """Like `samples`, with `measure(fitted regressor)` for each run."""
        return self._by_run({run: measure(self._estimator(run)) for run in self._runs})

    def seconds(self) -> pd.DataFrame:
        """Like `samples`, with the CPU seconds that each fit took."""
        return self._by_run({run: fit.seconds for run, (_, fit) in self._runs.items()})

    def fitted(self, model: Any, *, seed: Any = None, split: Any = None) -> Any:
        """One fitted regressor: by default that of the first seed and split."""
        return self._estimator(next(iter(self.select([model], seed=seed, split=split)._runs)))

    def select(
        self, models: Iterable[Any] | None = None, *, seed: Any = None, split: Any = None
    ) -> "Results":
        """The results of some models, in that order, and perhaps of one seed or one split."""
        runs, rows = list(self._runs), self.predictions
        for place, label in ((1, split), (2, seed)):
            if label is not None:
                chosen_labels(RUN[place], [label], dict.fromkeys(run[place] for run in runs))
                runs, rows = [r for r in runs if r[place] == label], rows[rows[RUN[place]] == label]
        labels = chosen_labels("model", models, self.models)
        kept = {run: self._runs[run] for label in labels for run in runs if run[0] == label}
        by_model = rows.groupby("model", sort=False).indices
        positions = np.concatenate([by_model[label] for label in labels])
        return Results(rows.iloc[positions].reset_index(drop=True), kept)

    def rename(self, labels: Mapping[Any, Any]) -> "Results":
        """The same results with some models under new labels."""
        chosen_labels("model", labels, self.models)
        new = {model: labels.get(model, model) for model in self.models}
        if len(set(new.values())) < len(new):
            raise InputError("Two models would have the same label.")
        runs = {(new[model], *rest): each for (model, *rest), each in self._runs.items()}
        return Results(self.predictions.assign(model=self.predictions["model"].map(new)), runs)

    def on_training_rows(self) -> "Results":
        """The fitted regressors' predictions for the rows that they were trained on."""
        runs = {}
        for run, (split, fit) in self._runs.items():
            predicted = np.ravel(self._estimator(run).predict(split.arrays()[0])).astype(float)
            seen = replace(split, X_test=split.X, y_test=split.y)
            runs[run] = seen, replace(fit, predicted=fit.origin + fit.unit * predicted)
        return Results.from_fits(runs)

    def unscaled(self, original: pd.Series) -> "Results":
        """Back in the units of `original`, for an experiment on it after scaling to [0, 1]."""
        low, span, runs = original.min(), np.ptp(original), {}
        for run, (split, fit) in self._runs.items():
            if (fit.origin, fit.unit) != (0, 1):
                raise InputError("These results are in their original units already.")
            y, y_test = (original.loc[part.index] for part in (split.y, split.y_test))
            fit = replace(fit, predicted=low + span * fit.predicted, origin=low, unit=span)
            runs[run] = replace(split, y=y, y_test=y_test), fit
        actual = original.loc[self.predictions["row"]].to_numpy()
        predicted = low + span * self.predictions["predicted"]
        return Results(self.predictions.assign(actual=actual, predicted=predicted), runs)

    def dropna(self) -> "Results":
        """Without the rows for which a model gave no prediction."""
        return Results(self.predictions.dropna(subset="predicted", ignore_index=True), self._runs)

    def __or__(self, other: "Results") -> "Results":
        if shared := [label for label in self.models if label in other.models]:
            raise InputError(f"Both have a model {shared[0]!r}. Use rename or select first.")
        ours, theirs = (each.select(each.models[:1]).predictions for each in (self, other))
        if {run[1:] for run in self._runs} != {run[1:] for run in other._runs} or not (
            ours["row"].tolist() == theirs["row"].tolist()
            and np.allclose(ours["actual"], theirs["actual"], rtol=1e-9, atol=0, equal_nan=True)
        ):
            raise InputError("Only results with the same splits, seeds and units can be joined.")
        rows = pd.concat([self.predictions, other.predictions], ignore_index=True)
        return Results(rows, {**self._runs, **other._runs})

    def __repr__(self) -> str:
        return f"Medians over {len(self._runs) // len(self.models)} runs.\n{self.medians()}"

    def _estimator(self, run: tuple[Any, Any, Any]) -> Any:
        if (estimator := self._runs[run][1].estimator) is None:
            raise InputError(f"{run[0]!r} is a function, so it has no fitted regressor.")
        return estimator

    def _by_run(self, values: Mapping[Any, Any]) -> pd.DataFrame:
        return self._by_model(pd.Series(values).rename_axis(RUN))

    def _by_model(self, values: pd.Series) -> pd.DataFrame:
        columns = {label: values.xs(label, level="model") for label in self.models}
        return pd.DataFrame(columns).rename_axis(columns="model")

    def _by_row(self, values: pd.Series, how: str) -> pd.DataFrame:
        grouped = values.groupby([self.predictions["row"], self.predictions["model"]])
        name = next(iter(self._runs.values()))[0].y_test.index.name
        return grouped.agg(how).unstack()[self.models].rename_axis(index=name)
