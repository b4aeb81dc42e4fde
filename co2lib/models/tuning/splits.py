"""Ways to hold rows out that scikit-learn lacks."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import BaseCrossValidator

from co2lib.base.checks import InputError
from co2lib.base.compiling import Array


class LastRows(BaseCrossValidator):
    """One split that holds out the last rows: a number of them, or a share.

    Examples:
        >>> [rows.tolist() for rows in next(LastRows(2).split(range(5)))]
        [[0, 1, 2], [3, 4]]
    """

    def __init__(self, size: float = 0.15) -> None:
        self.size = size

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Array, Array]]:
        held = int(self.size) if self.size >= 1 else max(1, round(self.size * len(X)))
        if not held < len(X):
            raise InputError(f"Holding out {held} of {len(X)} rows leaves none to train on.")
        yield np.arange(len(X) - held), np.arange(len(X) - held, len(X))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return 1


class TrainingRows(BaseCrossValidator):
    """One split that holds nothing out, so that a search minimises the training error.

    Examples:
        >>> [rows.tolist() for rows in next(TrainingRows().split(range(2)))]
        [[0, 1], [0, 1]]
    """

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Array, Array]]:
        yield np.arange(len(X)), np.arange(len(X))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return 1
