"""Find a column or value by name, whatever its case and spacing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from co2lib.base.checks import InputError, unknown
from co2lib.data.reading.notes import list_briefly, quoted

_TYPED = str.maketrans("‘’“”–—_", "''\"\"-- ", "\u200b\ufeff")


def simplified(text: object) -> str:
    """Text without differences of case, spacing or typography: "CO₂_Mt " becomes "co2 mt"."""
    return " ".join(unicodedata.normalize("NFKC", str(text)).translate(_TYPED).casefold().split())


def find(name: object, choices: Iterable[Any], kind: str = "column") -> Any:
    """The one choice that `name` stands for."""
    choices, wanted = list(choices), simplified(name)
    matches = [each for each in choices if each == name]
    matches = matches or [each for each in choices if simplified(each) == wanted]
    if not matches:
        raise unknown(kind, name, map(one_line, choices))
    if len(matches) > 1:
        raise InputError(
            f"The {kind} {quoted(name)} could be any of {list_briefly(map(quoted, matches))}."
        )
    return matches[0]


def one_line(text: object) -> str:
    """Text without line breaks or control characters."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", str(text)).strip()


def distinct(names: Sequence[str], places: Iterable[str]) -> list[str]:
    """Names that are empty or repeated get their place, such as "column 3", to tell them apart."""
    counts = Counter(names)
    return [
        place if not name else name if counts[name] == 1 else f"{name} ({place})"
        for name, place in zip(names, places)
    ]
