"""Benchmark functions, by name."""

from collections.abc import Iterable

from co2lib.base.checks import InputError, check_integer, check_number, unknown
from co2lib.problems import cec, classic
from co2lib.problems.base import Problem

__all__ = ["NAMES", "Problem", "problem", "suite"]

MAX_DIM = 100_000
NAMES = [f"classic/{key}" for key in classic.FUNCTIONS] + [
    f"{name}/f{k}" for name, functions in cec.SUITES.items() for k in range(1, len(functions) + 1)
]


def problem(
    name: str, dim: int = 30, instance: str | int = "official", shift: float | Iterable[float] = 0.0
) -> Problem:
    """A benchmark function, callable on `(n, dim)` arrays.

    Args:
        name: `classic/f1` to `f23`, `cec2015/f1` to `f15`, `cec2020/f1` to `f10`, or
            `cec2020-opfunu/f1` to `f10`. `classic/f6-smooth` is F6 without its floor.
        dim: The number of variables. The classical F14 to F23 keep their own.
        instance: For a CEC problem, `"official"` for the organisers' data (a download), or an
            integer that seeds a generated instance of the same structure.
        shift: Moves a classical function's optimum by this fraction of the box's width. Several
            fractions repeat over the coordinates: `(0.1, -0.1)` also leaves the box's diagonal.

    Examples:
        >>> co2lib.problem("classic/f1", dim=2)([[0, 0], [3, 4]]).tolist()
        [0.0, 25.0]
    """
    if str(name).lower() not in NAMES:
        raise unknown("problem", name, NAMES)
    family, key = name.lower().split("/")
    dim = check_integer("dim", dim, 1, MAX_DIM)
    shifts = [
        check_number("shift", each) for each in (shift if isinstance(shift, Iterable) else [shift])
    ]
    if instance != "official":
        instance = check_integer("instance, if not 'official',", instance)
    if family == "classic":
        built = classic.build(key, dim, shifts)
    elif any(shifts):
        raise InputError(f"{name} is already off centre: shift is for the classical functions.")
    else:
        built = cec.build(family, int(key[1:]), dim, instance)
    built.built_in = True
    return built


def suite(name: str, dim: int = 30, instance: str | int = "official") -> dict[str, Problem]:
    """Every function of a suite, under the labels F1, F2 and so on.

    Examples:
        >>> suite("classic", dim=10)["F9"].name
        'classic/f9'
    """
    sizes = {"classic": 23} | {family: len(functions) for family, functions in cec.SUITES.items()}
    if name not in sizes:
        raise unknown("suite", name, sizes)
    return {f"F{k}": problem(f"{name}/f{k}", dim, instance) for k in range(1, sizes[name] + 1)}
