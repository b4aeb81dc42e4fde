"""Splitting a table into training and test rows, for `experiment`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import joblib
import numpy as np
import pandas as pd

from co2lib.base.checks import InputError, check_integer
from co2lib.base.compiling import Array


@dataclass(frozen=True)
class RollingOrigins:
    """Backtest splits for rows in time order: train up to an origin, and test on what follows.

    An experiment names each split after its origin, the last row that it trains on.

    Args:
        count: The number of origins. The last one's test rows end with the table.
        horizon: Test rows after each origin.
        step: Rows from one origin to the next.

    Examples:
        >>> [(len(past), test.tolist()) for past, test in RollingOrigins(2, 2).split(range(8))]
        [(5, [5, 6]), (6, [6, 7])]
    """

    count: int
    horizon: int = 1
    step: int = 1

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Array, Array]]:
        count, horizon, step = (check_integer(name, n, 1) for name, n in vars(self).items())
        first = len(X) - horizon - step * (count - 1)
        if first < 2:
            raise InputError(f"{self} needs {len(X) - first + 2} rows, and there are {len(X)}.")
        for end in range(first, len(X) - horizon + 1, step):
            yield np.arange(end), np.arange(end, end + horizon)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.count


@dataclass(frozen=True, eq=False)
class Split:
    """The training rows' inputs, target and groups, and the test rows' inputs and target."""

    X: pd.DataFrame
    y: pd.Series
    groups: Array | None
    X_test: pd.DataFrame
    y_test: pd.Series

    def arrays(self) -> tuple[Array, Array, Array]:
        """`X`, `y` and `X_test` as fresh arrays. One memory order keeps rounding the same."""
        X, y, X_test = (np.array(part, order="C") for part in (self.X, self.y, self.X_test))
        return X, y, X_test

    @cached_property
    def digest(self) -> str:
        """A hash of all that a model is given."""
        labels = [each.astype(str).tolist() for each in (self.X.index, self.X_test.index)]
        return joblib.hash((self.arrays(), self.groups, labels, list(self.X)))


def resolve_splits(
    given: Any, table: pd.DataFrame, inputs: list[Any], target: Any, groups: pd.Series | None
) -> dict[Any, Split]:
    """Any of the forms that `experiment` takes, as splits by name."""
    if groups is not None and len(groups) != len(table):
        raise InputError(f"There are {len(groups)} groups for {len(table)} rows.")
    splits = {}
    for name, (train, test) in _named_pairs(given, table, target, groups).items():
        if isinstance(train, pd.DataFrame):
            labels = None if groups is None else np.asarray(groups.loc[train.index])
        else:
            train, test = (np.arange(len(table))[np.asarray(rows)] for rows in (train, test))
            if np.isin(test, train).any():
                raise InputError(f"The split {name!r} has rows that are in both training and test.")
            labels = None if groups is None else np.asarray(groups)[train]
            train, test = table.iloc[train], table.iloc[test]
        splits[name] = Split(train[inputs], train[target], labels, test[inputs], test[target])
    return splits


def _named_pairs(given: Any, table: pd.DataFrame, target: Any, groups: Any) -> Mapping[Any, Any]:
    pairs: Mapping[Any, Any] = {}
    if isinstance(given, RollingOrigins):
        if not (table.index.is_monotonic_increasing and table.index.is_unique):
            raise InputError("The table's index must be its times, in order and each once.")
        pairs = {table.index[past[-1]]: (past, test) for past, test in given.split(table)}
    elif hasattr(given, "get_n_splits"):
        pairs = dict(enumerate(given.split(table, table[target], groups)))
    elif isinstance(given, Mapping):
        pairs = given
    elif isinstance(given, list | tuple):
        pairs = {0: given} if _is_pair(given) else dict(enumerate(given))
    if not pairs or not all(map(_is_pair, pairs.values())):
        raise InputError(
            "splits must be a splitter such as LastRows(6), or pairs (training, test) of "
            "positions, masks or tables, neither of them empty."
        )
    return pairs


def _is_pair(value: Any) -> bool:
    def holds_rows(part: Any) -> bool:
        if isinstance(part, list | tuple | range):
            return len(part) > 0 and np.isscalar(part[0])
        return isinstance(part, np.ndarray | pd.DataFrame | pd.Series | pd.Index) and len(part) > 0

    return isinstance(value, list | tuple) and len(value) == 2 and all(map(holds_rows, value))
