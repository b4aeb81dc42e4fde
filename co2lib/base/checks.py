"""Check arguments, with errors that name the cause and the nearest valid choice."""

import difflib
import linecache
import math
import traceback
from collections.abc import Callable, Iterable
from numbers import Integral, Real
from typing import Any


class InputError(ValueError):
    """The caller's input cannot be used. The command line shows it without a traceback."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows: the message, and the line of the notebook that led to it."""
        lines = [
            linecache.getline(frame.f_code.co_filename, number).strip()
            for frame, number in traceback.walk_tb(self.__traceback__)
            if frame.f_globals.get("__name__") == "__main__"
        ]
        return [f"InputError: {self}", *(f"  at: {line}" for line in lines[-1:] if line)]


def unknown(kind: str, name: object, choices: Iterable[object]) -> InputError:
    """The error for a name that is not among the choices."""
    names = [str(choice) for choice in choices]
    if not names:
        return InputError(f"Unknown {kind} {name!r}: there are none to choose from.")
    folded = {choice.casefold(): choice for choice in names}
    nearest = difflib.get_close_matches(str(name).casefold(), folded, n=1, cutoff=0.3)
    hint = f" Did you mean {folded[nearest[0]]!r}?" if nearest else ""
    listed = ", ".join(names[:40]) + (", …" if len(names) > 40 else "")
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {listed}.")


def chosen_labels(kind: str, labels: Iterable[Any] | None, known: Iterable[Any]) -> list[Any]:
    """One label or several, checked against the known ones. `None` stands for all of them."""
    known = list(known)
    chosen = known if labels is None else [labels] if isinstance(labels, str) else list(labels)
    for label in chosen:
        if label not in known:
            raise unknown(kind, label, known)
    return chosen


def check_integer(name: str, value: Any, low: float = 0, high: float = math.inf) -> int:
    """`value` as an integer between the limits, inclusive."""
    if isinstance(value, bool) or not isinstance(value, (int, Integral)):
        raise InputError(f"{name} must be a whole number, not {value!r}.")
    _within(name, value, low, high)
    return int(value)


def check_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """`value` as a finite float between the limits, inclusive."""
    if isinstance(value, bool) or not isinstance(value, (float, Real)) or not math.isfinite(value):
        raise InputError(f"{name} must be a finite number, not {value!r}.")
    _within(name, value, low, high)
    return float(value)


def read_only(name: str, get: Callable[[Any], Any]) -> Any:
    """A property that answers an assignment with advice."""

    def refuse(self: Any, value: Any) -> None:
        raise InputError(f"{name} is kept by the engine. Assign to a variable of your own instead.")

    return property(get, refuse)


def _within(name: str, value: Any, low: float, high: float) -> None:
    if value < low:
        raise InputError(f"{name} must be at least {low:,.12g}, not {value}.")
    if value > high:
        raise InputError(f"{name} must be at most {high:,.12g}, not {value}.")
