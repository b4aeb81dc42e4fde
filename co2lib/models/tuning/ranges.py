"""The values that a hyperparameter may take, and how a coordinate of the search maps to one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from co2lib.base.checks import InputError, check_integer, check_number


@dataclass(frozen=True)
class Real:
    """Numbers from `low` to `high`, searched by their logarithm if `log`.

    Examples:
        >>> Real(0.01, 100, log=True).bounds
        (-2.0, 2.0)
    """

    low: float
    high: float
    log: bool = False

    def __post_init__(self) -> None:
        check_number("high", self.high, check_number("low", self.low))
        if self.log and self.low <= 0:
            raise InputError(f"A logarithmic range must start above 0, not at {self.low}.")

    @property
    def bounds(self) -> tuple[float, float]:
        return (math.log10(self.low), math.log10(self.high)) if self.log else (self.low, self.high)

    def decode(self, coordinate: float) -> float:
        return min(max(10**coordinate, self.low), self.high) if self.log else coordinate


@dataclass(frozen=True)
class Integer:
    """Whole numbers from `low` to `high`, each with an equal share of the range.

    Examples:
        >>> Integer(3, 10).decode(4.7)
        4
    """

    low: int
    high: int

    def __post_init__(self) -> None:
        check_integer("high", self.high, check_integer("low", self.low, -math.inf))

    @property
    def bounds(self) -> tuple[float, float]:
        return self.low, self.high + 1

    def decode(self, coordinate: float) -> int:
        return min(math.floor(coordinate), self.high)


@dataclass(frozen=True)
class Categorical:
    """A hyperparameter that is one of the choices.

    Examples:
        >>> Categorical(["rbf", "poly"]).decode(1.2)
        'poly'
    """

    choices: Sequence[Any]

    def __post_init__(self) -> None:
        if isinstance(self.choices, str) or not len(self.choices):
            raise InputError(f"A categorical range needs a list of choices, not {self.choices!r}.")

    @property
    def bounds(self) -> tuple[float, float]:
        return 0, len(self.choices)

    def decode(self, coordinate: float) -> Any:
        return self.choices[min(int(coordinate), len(self.choices) - 1)]


Range = Real | Integer | Categorical


def as_range(name: str, given: Any, takes_fractions: Callable[[str, int], bool]) -> Range:
    """A range, or its shorthand: a (low, high) pair, or a list of choices.

    `(0, 1)` may mean whole numbers or all, so `takes_fractions(name, middle)` is asked which.
    """
    if isinstance(given, Range):
        return given
    if isinstance(given, list):
        return Categorical(given)
    if isinstance(given, tuple) and len(given) == 2:
        if not all(isinstance(end, Integral) for end in given):
            return Real(*given)
        integers = Integer(*given)
        fractions = integers.low < integers.high and takes_fractions(name, sum(given) // 2)
        return Real(*given) if fractions else integers
    raise InputError(f"The range of {name} must be a Real, Integer or Categorical, not {given!r}.")
