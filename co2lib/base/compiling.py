"""How the library compiles its hot loops, and a sine and cosine that LLVM can vectorise."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# Fused multiply-adds only. Reordering sums would make a value depend on the size of its batch.
_SETTINGS: dict[str, Any] = {"fastmath": {"contract"}, "error_model": "numpy", "nogil": True}


def compiled(function: Function) -> Function:
    """Compile on first use, and keep the result on disk if there is anywhere to write."""
    try:
        return numba.njit(cache=True, **_SETTINGS)(function)
    except RuntimeError:  # a read-only install, and no home folder
        return numba.njit(**_SETTINGS)(function)


def inline(function: Function) -> Function:
    """Compile a scalar helper into the compiled functions that call it."""
    return numba.njit(forceinline=True, **_SETTINGS)(function)


_TAYLOR = tuple((-1) ** k * math.pi ** (2 * k + 1) / math.factorial(2 * k + 1) for k in range(11))


@inline
def _sin_pi_near_zero(t: float) -> float:
    # Written out, since a loop over the coefficients keeps LLVM from vectorising the caller.
    c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10 = _TAYLOR
    s = t * t
    tail = c5 + s * (c6 + s * (c7 + s * (c8 + s * (c9 + s * c10))))
    return t * (c0 + s * (c1 + s * (c2 + s * (c3 + s * (c4 + s * tail)))))


@inline
def sin_pi_squared(t: float) -> float:
    """sin²(πt)."""
    sine = _sin_pi_near_zero(t - np.rint(t))
    return sine * sine


@inline
def cos_pi(t: float) -> float:
    """cos(πt) to about 1e-15, and never above 1."""
    return 1 - 2 * sin_pi_squared(0.5 * t)


@inline
def sin_pi(t: float) -> float:
    """sin(πt) to about 1e-15."""
    nearest = np.rint(t)
    odd = abs(nearest - 2 * np.rint(0.5 * nearest))
    return (1 - 2 * odd) * _sin_pi_near_zero(t - nearest)


@compiled
def _wave(angles: Array, sine: bool) -> Array:
    out = np.empty_like(angles)
    for i in range(angles.size):
        half_turns = angles[i] * (1 / np.pi)
        out[i] = sin_pi(half_turns) if sine else cos_pi(half_turns)
    return out


def sin(angles: Array) -> Array:
    """`np.sin` for an array of floats, many times faster."""
    return _wave(angles.ravel(), True).reshape(angles.shape)


def cos(angles: Array) -> Array:
    """`np.cos` for an array of floats, many times faster."""
    return _wave(angles.ravel(), False).reshape(angles.shape)
