"""Keeping a user's rule repeatable when it draws random numbers from elsewhere than `search`."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

import numpy as np

_GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
_MAKERS = {"default_rng", "Generator", "RandomState", "Random", "SystemRandom"}


@contextmanager
def seeded_globals(seed: int, run: int) -> Iterator[None]:
    """Seed `np.random` and `random` for one run, and put their states back afterwards."""
    states = np.random.get_state(), random.getstate()  # noqa: NPY002
    words = np.random.SeedSequence(seed, spawn_key=(run, 1)).generate_state(4)
    np.random.seed(words)  # noqa: NPY002
    random.seed(words.tobytes())
    try:
        yield
    finally:
        np.random.set_state(states[0])  # noqa: NPY002
        random.setstate(states[1])


def mentions_a_generator(function: Callable[..., Any], seen: frozenset[Any] = frozenset()) -> bool:
    """Whether a function, or a helper from its own module, makes or holds a random generator."""
    if not (code := getattr(function, "__code__", None)) or code in seen:
        return False
    names, scope = set(_names(code)), function.__globals__
    values = [scope[name] for name in names & scope.keys()]
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    values += [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    helpers = [each for each in values if getattr(each, "__globals__", None) is scope]
    return (
        bool(names & _MAKERS)
        or any(isinstance(each, _GENERATORS) for each in values)
        or any(mentions_a_generator(each, seen | {code}) for each in helpers)
    )


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)
