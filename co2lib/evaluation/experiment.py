"""Fit models on splits with seeds, and collect their predictions."""

import inspect
import pickle
import time
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass, replace
from functools import partial
from typing import Any

import joblib
import numpy as np
import pandas as pd

from co2lib.base.cache import Cache, Folder, is_library_code
from co2lib.base.checks import InputError, check_integer, unknown
from co2lib.base.jobs import finished_jobs
from co2lib.evaluation.results import Fit, Results
from co2lib.evaluation.splits import Split, resolve_splits

_WORTH_KEEPING = 0.02  # CPU seconds: a quicker fit costs more to store than to repeat


def experiment(
    models: Mapping[Any, Any],
    table: pd.DataFrame,
    target: Any,
    *,
    splits: Any,
    seeds: Iterable[int | None] = (0,),
    inputs: Iterable[Any] | None = None,
    groups: pd.Series | None = None,
    n_jobs: int | None = -1,
    cache: Folder | None = None,
    progress: bool = True,
) -> Results:
    """Fit every model on each split's training rows with each seed, and predict the test rows.

    No model is given a test row's target.

    Args:
        models: By label. A scikit-learn regressor is cloned, has every `random_state` in it set
            to the seed, and gets NumPy arrays. So does the one inside a `Recursive`. A function
            gets the training rows' target, their inputs and the test rows' inputs, as in
            `BASELINES`, and also `seed` if it has an argument of that name.
        table: A row per case or period. The results name rows by its index.
        target: The column to predict.
        splits: A splitter, such as `LastRows`, `RollingOrigins` or scikit-learn's; a pair
            `(training, test)` of positions, masks or tables; a dictionary or list of pairs; or a
            function from the seed to any of these.
        seeds: One repeat for each. The seed `None` leaves the models as they are.
        inputs: The columns to predict from; by default all others.
        groups: A label for each row of the table, for the splitter and for any model whose `fit`
            takes `groups`.
        n_jobs: Worker processes, through joblib; -1 for one per core.
        cache: A folder that keeps finished fits. Models with code of your own are never kept.
        progress: Show a progress bar.

    Examples:
        >>> from sklearn.linear_model import LinearRegression
        >>> from co2lib.evaluation import BASELINES, RollingOrigins
        >>> china = co2lib.load("china_energy").set_index("year")
        >>> models = {"Least squares": LinearRegression(), "Naive": BASELINES["Naive"]}
        >>> results = experiment(models, china, "co2_mt", splits=RollingOrigins(12), n_jobs=1)
        >>> results.errors().mean().idxmin()
        'Least squares'
    """
    if not isinstance(seeds, Iterable):
        raise InputError(f"seeds must be a list or a range, such as range({seeds}).")
    seeds = [
        None if seed is None else check_integer("A seed", seed, 0, 2**32 - 1) for seed in seeds
    ]
    columns = _checked_inputs(models, table, target, inputs, seeds)
    fixed = None if callable(splits) else resolve_splits(splits, table, columns, target, groups)
    splits_by_seed = {
        seed: fixed or resolve_splits(splits(seed), table, columns, target, groups)
        for seed in seeds
    }
    # A model that draws no random numbers is fitted once to a split that all seeds share.
    jobs: dict[tuple[int, int], tuple[Any, Split]] = {}
    job_of = {}
    for label, model in models.items():
        for seed in seeds:
            ready = _seeded(model, seed)
            for name, split in splits_by_seed[seed].items():
                job_of[label, name, seed] = key = id(ready), id(split)
                jobs[key] = ready, split
    # Seed by seed, so that a busy spell of the machine slows every model's timings alike.
    by_seed = sorted(job_of.items(), key=lambda item: item[0][2] or 0)
    jobs = {key: jobs[key] for _, key in by_seed}
    fits = _fitted(jobs, Cache(cache, "fits", *_SOURCES), n_jobs, progress)
    return Results.from_fits({run: (jobs[key][1], fits[key]) for run, key in job_of.items()})


_SOURCES = "base", "search", "optimizers", "models", "evaluation"


def _checked_inputs(
    models: Any, table: Any, target: Any, inputs: Iterable[Any] | None, seeds: list[Any]
) -> list[Any]:
    if not isinstance(models, Mapping) or not models:
        raise InputError("models must be a dictionary from labels to models, with at least one.")
    for label, model in models.items():
        if not (hasattr(model, "fit") or callable(model)) or isinstance(model, type):
            raise InputError(
                f"The model {label!r} is not a regressor, like Ridge(), or a function."
            )
    if not seeds or len(set(seeds)) < len(seeds):
        raise InputError("seeds must hold at least one seed, and each once.")
    if not isinstance(table, pd.DataFrame):
        raise InputError("The table must be a DataFrame.")
    columns = [name for name in table if name != target] if inputs is None else list(inputs)
    for column in (target, *columns):
        if column not in table:
            raise unknown("column", column, table.columns)
    if target in columns:
        raise InputError(f"{target!r} cannot drive itself: it is what we predict.")
    return columns


def _seeded(model: Any, seed: int | None) -> Any:
    """A copy that draws from the seed, or the model itself if it draws nothing."""
    if seed is None:
        return model
    if hasattr(model, "fit"):
        from sklearn.base import clone

        states = [name for name in model.get_params() if name.split("__")[-1] == "random_state"]
        return clone(model).set_params(**dict.fromkeys(states, seed)) if states else model
    if is_dataclass(model) and hasattr(model, "estimator"):
        return replace(model, estimator=_seeded(model.estimator, seed))  # type: ignore[type-var]
    return partial(model, seed=seed) if "seed" in inspect.signature(model).parameters else model


def _fitted(
    jobs: dict[Any, tuple[Any, Split]], cache: Cache, n_jobs: int | None, progress: bool
) -> dict[Any, Fit]:
    keys = {
        name: (joblib.hash(model), split.digest)
        for name, (model, split) in jobs.items()
        if cache.folder and is_library_code(model)
    }
    fits = {
        name: pickle.loads(entry["fit"].tobytes())
        for name, key in keys.items()
        if (entry := cache.get(key))
    }
    pending = {name: job for name, job in jobs.items() if name not in fits}
    for name, fit in finished_jobs(_fit, pending, n_jobs, progress, "Fitting"):
        fits[name] = fit
        if name in keys and fit.seconds > _WORTH_KEEPING:
            cache.put(keys[name], {"fit": np.frombuffer(pickle.dumps(fit), np.uint8)})
    for category, message in dict.fromkeys(each for fit in fits.values() for each in fit.warnings):
        warnings.warn(message, category, stacklevel=3)
    return fits


def _fit(model: Any, split: Split) -> Fit:
    # A worker does not know the caller's warning filters, so its warnings travel back with it.
    with warnings.catch_warnings(record=True) as caught:
        fitted, started = None, time.process_time()
        if hasattr(model, "fit"):
            fitted = _trained(model, split)
            seconds = time.process_time() - started
            predicted = fitted.predict(split.arrays()[2])
        else:
            predicted = model(split.y.copy(), split.X.copy(), split.X_test.copy())
            seconds = time.process_time() - started
    predicted = np.ravel(predicted).astype(float)
    if len(predicted) != len(split.X_test):
        raise InputError(f"A model gave {len(predicted)} values for {len(split.X_test)} periods.")
    return Fit(predicted, fitted, seconds, [(each.category, str(each.message)) for each in caught])


def _trained(estimator: Any, split: Split) -> Any:
    from sklearn.base import clone
    from sklearn.utils.validation import has_fit_parameter

    grouped = split.groups is not None and has_fit_parameter(estimator, "groups")
    X, y, _ = split.arrays()
    return clone(estimator).fit(X, y, **({"groups": split.groups} if grouped else {}))
