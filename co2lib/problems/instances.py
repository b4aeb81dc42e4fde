"""The centres, matrices and shuffles of a CEC problem: the organisers' own, or generated."""

import os

import numpy as np

from co2lib.base.compiling import Array
from co2lib.data.downloads import archive_files
from co2lib.problems.assembly import Instance, Recipe

OFFICIAL_DIMS = {"cec2015": (10, 30, 50, 100), "cec2020": (10, 15, 20, 30, 50, 100)}

# Of the numbers in every file that a suite uses in one dimension, for checking unpacked folders.
_DIGESTS = {
    ("cec2015", 10): "e28f5df7eb4580a0bf77c41ebbe887d8b996688f81e35d49ee6c85101d248fb1",
    ("cec2015", 30): "4de7a7ca05022315c347af79e5ed895fa919e6a527d1a3c346d00a5a4a9be4a9",
    ("cec2020", 10): "8d916c1daaa8ce1e40c9f9353b429487e3f1a953983290929ca2fad97152ab34",
    ("cec2020", 20): "758796606b350ccda5f986b432c220d66a518fb4bb809ec0971148d569381da4",
    ("cec2020", 30): "7e513828c268f2e9ee4e06824e5d4dea723d199fef4bde9eb3576e8ee88ce6f7",
}
# The range of singular values in the official matrices, by file, where it is not 1 to 2.
_SINGULAR = {
    ("cec2015", 6): (1.0, 1.0),
    ("cec2020", 4): (1.0, 1.0),
    ("cec2020", 22): (0.2, 2.0),
    ("cec2020", 24): (1.0, 1.0),
    ("cec2020", 25): (0.2, 2.0),
}
_loaded: dict[tuple[str, int, str | None], dict[str, str]] = {}


def official(source: str, recipe: Recipe, dim: int, suite: list[Recipe]) -> Instance:
    key = source, dim, os.environ.get("CO2LIB_DATA")
    if key not in _loaded:
        members = sorted({name for each in suite for name in _filenames(each, dim)})
        _loaded[key] = archive_files(source, members, _DIGESTS.get((source, dim)))
    shifts, matrices, *shuffles = (_loaded[key][name] for name in _filenames(recipe, dim))
    centres = np.array([line.split()[:dim] for line in shifts.strip().splitlines()], float)
    order = _numbers(shuffles[0]).astype(int) - 1 if shuffles else np.tile(np.arange(dim), 10)
    return Instance(centres, _numbers(matrices).reshape(-1, dim, dim), order.reshape(-1, dim))


def generated(source: str, recipe: Recipe, dim: int, seed: int) -> Instance:
    """Centres within ±80, and matrices conditioned like the official ones."""
    random = np.random.default_rng([seed, int(source[-4:]), recipe.file, dim])
    terms = len(recipe.terms)
    centres = random.uniform(-80, 80, (terms, dim))
    left, right = np.linalg.qr(random.standard_normal((2, terms, dim, dim))).Q
    matrices = left * np.geomspace(*_SINGULAR.get((source, recipe.file), (1, 2)), dim) @ right
    return Instance(centres, matrices, np.array([random.permutation(dim) for _ in range(terms)]))


def _filenames(recipe: Recipe, dim: int) -> list[str]:
    names = [f"shift_data_{recipe.file}.txt", f"M_{recipe.file}_D{dim}.txt"]
    return names + [f"shuffle_data_{recipe.file}_D{dim}.txt"] * recipe.shuffled


def _numbers(text: str) -> Array:
    return np.array(text.split(), float)
