"""From `-g NAME=V1,V2` to a sweep's checked points."""

import hashlib
import math
import re
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

from co2lib.base.checks import InputError
from co2lib.publish.settings import split_assignment
from co2lib.publish.sources import Source
from co2lib.report.parameters import split_list

MAX_POINTS = 1000
_RANGE = re.compile(r"(-?\d+)\.\.(-?\d+)")
Grid = dict[str, list[Any]]


def parse_grid(source: Source, axes: Iterable[str], assignments: Iterable[str]) -> Grid:
    """Each swept parameter's values. `assignments` are the fixed ones, which it must not repeat."""
    grid: Grid = {}
    fixed = {assignment.partition("=")[0] for assignment in assignments}
    for axis in axes:
        parameter, text = split_assignment(source, axis)
        if parameter.name in grid.keys() | fixed:
            raise InputError(f"{parameter.name} is given twice. List all its values in one -g.")
        values = [parameter.parse(each) for item in split_list(text) for each in _expanded(item)]
        if not values or len(set(map(repr, values))) < len(values):
            raise InputError(f"-g {axis} must list at least one value, and each once.")
        grid[parameter.name] = values
    _check_size(math.prod(map(len, grid.values())))
    return grid


def points(grid: Grid) -> dict[str, dict[str, Any]]:
    """Every combination of values, under the name of its folder."""
    combinations = [dict(zip(grid, values)) for values in product(*grid.values())]
    return {_folder_name(point): point for point in combinations}


def as_text(value: Any) -> str:
    """A value as it is typed on the command line."""
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _expanded(item: str) -> list[str]:
    """0..4 stands for the whole numbers from 0 to 4."""
    if not (found := _RANGE.fullmatch(item)):
        return [item]
    first, last = map(int, found.groups())
    if last < first:
        raise InputError(f"The range {item} is empty. Write {last}..{first}.")
    _check_size(last - first + 1)
    return [str(number) for number in range(first, last + 1)]


def _check_size(count: int) -> None:
    if count > MAX_POINTS:
        raise InputError(f"The grid has {count:,} points, and the limit is {MAX_POINTS:,}.")


def _folder_name(point: Mapping[str, Any]) -> str:
    """Such as epsilon=0.1,seed=2. A digest tells apart what a file system might not."""
    name = ",".join(f"{key}={as_text(value)}" for key, value in point.items())
    safe = re.sub(r"[^a-z0-9=,._+-]+", "_", name.lower())[:80].rstrip(".")
    if safe == name and not any(isinstance(value, list) for value in point.values()):
        return name
    return f"{safe}-{hashlib.sha256(repr(point).encode()).hexdigest()[:8]}"
