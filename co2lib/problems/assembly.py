"""Plain, hybrid and composition functions, put together from basic ones and an instance's data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from co2lib.base.checks import InputError
from co2lib.base.compiling import Array
from co2lib.problems import basic
from co2lib.problems.base import LANES


@dataclass(frozen=True)
class Basic:
    """g(scale × z + offset) + lift × n, for n coordinates."""

    of_columns: Callable[[Array], Array]
    scale: float = 1
    offset: float = 0
    lift: float = 0


@dataclass(frozen=True)
class Term:
    """One basic function of all coordinates, or a hybrid that gives each some tenths of them."""

    blocks: tuple[Basic, ...]
    tenths: tuple[int, ...] = (10,)
    rotated: bool = True
    shuffle_first: bool = False
    lunacek: bool = False


@dataclass(frozen=True)
class Recipe:
    """One term, or a composition that blends several by their distance from the point."""

    file: int
    minimum: float
    terms: Sequence[Basic | Term]
    widths: tuple[float, ...] = ()
    heights: tuple[float, ...] = ()
    biases: tuple[float, ...] = (0,)
    one_centre: bool = False
    weight_at_centre: float = 1e99

    @property
    def shuffled(self) -> bool:
        return any(isinstance(term, Term) and len(term.blocks) > 1 for term in self.terms)


class Instance(NamedTuple):
    """For each term a centre, a matrix and a permutation counted from 0."""

    centres: Array
    matrices: Array
    shuffles: Array


class _Placed:
    """A term with its scales and its permutation folded into one matrix."""

    def __init__(self, term: Term, centre: Array, matrix: Array, shuffle: Array, remainder: int):
        dim = len(centre)
        sizes = [-(-tenths * dim // 10) for tenths in term.tenths]
        sizes[remainder] += dim - sum(sizes)
        if any(n < 1 + (g.of_columns is basic.elliptic) for g, n in zip(term.blocks, sizes)):
            raise InputError(f"{dim} variables cannot be cut into this hybrid's blocks.")
        if not term.rotated:
            matrix = np.eye(dim)
        if len(sizes) > 1:
            matrix = matrix[:, shuffle.argsort()] if term.shuffle_first else matrix[shuffle]
        self.flips = np.where(centre < 0, -1.0, 1.0)[:, None] if term.lunacek else None
        if self.flips is not None:
            matrix = matrix * self.flips.T
        scales = np.repeat([block.scale for block in term.blocks], sizes)
        self.matrix = np.ascontiguousarray(scales[:, None] * matrix)
        self.blocks = list(zip(term.blocks, pairwise(np.cumsum([0, *sizes]).tolist())))
        self.lift = sum(block.lift * size for block, size in zip(term.blocks, sizes))

    def __call__(self, offsets: Array) -> Array:
        """The term's values, given each point less the centre."""
        z = np.empty_like(offsets)
        np.matmul(self.matrix, _in_lanes(offsets), out=_in_lanes(z))
        value: Array | float = self.lift
        for block, (start, stop) in self.blocks:
            rows = z[start:stop]
            if block.offset:
                rows += block.offset
            value = value + block.of_columns(rows)
        if self.flips is not None:
            value = 10 * value + _two_funnels(0.2 * self.flips * offsets)
        return np.maximum(value, 0)  # rounding must not lead below the minimum


def _in_lanes(columns: Array) -> Array:
    """Equal blocks of points, since BLAS rounds a product differently as its size changes."""
    return columns.reshape(len(columns), -1, LANES).swapaxes(0, 1)


def _two_funnels(t: Array) -> Array:
    dim = len(t)
    flatness = 1 - 1 / (2 * np.sqrt(dim + 20) - 8.2)
    far = dim + flatness * basic.sphere(t + (2.5 + np.sqrt(5.25 / flatness)))
    return np.minimum(basic.sphere(t), far)


class Assembled:
    """A recipe on an instance. `remainder` is the hybrid block that takes what rounding leaves."""

    def __init__(self, recipe: Recipe, instance: Instance, remainder: int) -> None:
        self.recipe, self.centres = recipe, instance.centres[: len(recipe.terms)].copy()
        self.optimum = self.centres[recipe.biases.index(0)]
        self.terms = [
            _Placed(term if isinstance(term, Term) else Term((term,)), o, m, shuffle, remainder)
            for term, o, m, shuffle in zip(recipe.terms, *instance)
        ]
        self.widths, self.heights, self.biases = (
            np.array(row, float)[:, None] for row in (recipe.widths, recipe.heights, recipe.biases)
        )

    def __call__(self, x: Array) -> Array:
        recipe = self.recipe
        first = basic.centred(x, self.centres[0])
        if len(self.terms) == 1:
            return self.terms[0](first) + recipe.minimum
        values, squares = np.empty((2, len(self.terms), x.shape[1]))
        for k, term in enumerate(self.terms):
            offsets = basic.centred(x, self.centres[k]) if k else first
            squares[k] = basic.sphere(offsets)
            values[k] = term(first if recipe.one_centre else offsets)
        weights = np.full_like(squares, recipe.weight_at_centre)
        fading = np.exp(squares / (-2 * len(x) * self.widths**2))
        np.divide(fading, np.sqrt(squares), out=weights, where=squares > 0)
        weights += basic.total(weights) == 0  # far from every centre, all count alike
        blend = basic.total(weights * (self.heights * values + self.biases))
        return blend / basic.total(weights) + recipe.minimum
