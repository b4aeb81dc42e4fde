"""Every optimizer by name, and the checks on a choice of method and options."""

import functools
import inspect
import math
import pkgutil
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Annotated, Any, Literal, TypeVar

from co2lib.base.checks import InputError, check_integer, check_number, unknown

Rule = Callable[..., None]
Method = str | Rule
SomeRule = TypeVar("SomeRule", bound=Rule)

# Types for a rule's options, with the limits that `configure` enforces.
Probability = Annotated[float, 0, 1]
Positive = Annotated[float, 0, math.inf]
Count = Annotated[int, 1, math.inf]

Basis = Literal[
    "authors' code",
    "copy of the authors' code",
    "third-party code",
    "our reading",
    "textbook",
    "package",
]
_AMBIGUOUS = {
    "ssa": "'salp' (salp swarm) or 'sparrow' (sparrow search)",
    "tso": "'transient' (transient search) or tuna swarm, which co2lib does not have",
}


@dataclass(frozen=True)
class Optimizer:
    """A registered rule. `cost` is its evaluations per iteration, in terms of N agents."""

    rule: Rule
    label: str
    title: str
    basis: Basis
    cost: str
    fewest_agents: int

    @property
    def options(self) -> dict[str, Any]:
        return _defaults(self.rule)


_registered: dict[str, Optimizer] = {}


def optimizer(
    label: str, title: str, basis: Basis, cost: str = "N", fewest_agents: int = 2
) -> Callable[[SomeRule], SomeRule]:
    """Register a rule under its function's name."""

    def register(rule: SomeRule) -> SomeRule:
        _registered[rule.__name__] = Optimizer(rule, label, title, basis, cost, fewest_agents)
        return rule

    return register


@functools.cache
def optimizers() -> dict[str, Optimizer]:
    package = import_module("co2lib.optimizers.rules")
    for module in pkgutil.iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")
    return dict(sorted(_registered.items()))


def methods() -> list[str]:
    """List the names of all optimizers.

    Examples:
        >>> "pso" in co2lib.methods()
        True
    """
    return list(optimizers())


def lookup(name: str) -> Optimizer:
    key = str(name).lower()
    if key in _AMBIGUOUS:
        raise InputError(f"{name!r} names two algorithms: {_AMBIGUOUS[key]}.")
    if key not in optimizers():
        raise unknown("method", name, optimizers())
    return optimizers()[key]


def labelled(*names: str) -> dict[str, str]:
    """Map the labels that tables and legends use to optimizers' names.

    Examples:
        >>> labelled("rwgwo", "de")
        {'RW-GWO': 'rwgwo', 'DE': 'de'}
    """
    return {lookup(name).label: name.lower() for name in names}


@dataclass(frozen=True)
class Configured:
    """A rule with every option's value. Only the library's own rules may be cached."""

    name: str
    rule: Rule
    options: dict[str, Any]
    registered: bool


def configure(method: Method, options: Mapping[str, Any] | None, population: int) -> Configured:
    """Check a method, given by name or as a function of a `Search`, before any work."""
    if callable(method):
        rule, name = method, getattr(method, "__name__", "custom")
    else:
        rule, name = lookup(method).rule, method.lower()
    entry = optimizers().get(name)
    registered = entry is not None and entry.rule is rule
    if entry and registered:
        check_integer(f"The population of {name}", population, entry.fewest_agents)
    if not isinstance(options, Mapping | None):
        raise InputError(f"options must map names to values, not be {options!r}.")
    values = _defaults(rule)
    for key, value in (options or {}).items():
        if key not in values:
            raise unknown(f"option of {name}", key, values)
        hint = typing.get_type_hints(rule, include_extras=True)[key] if registered else None
        values[key] = _checked(f"The option {key} of {name}", value, hint)
    return Configured(name, rule, values, registered)


def _defaults(rule: Rule) -> dict[str, Any]:
    _search, *options = inspect.signature(rule).parameters.values()
    return {each.name: each.default for each in options if each.default is not each.empty}


def _checked(name: str, value: Any, hint: Any) -> Any:
    if hint is bool and value not in (True, False):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    if typing.get_origin(hint) is Annotated:
        kind, low, high = typing.get_args(hint)
        return (check_integer if kind is int else check_number)(name, value, low, high)
    return value
