"""Numbers and names as a page should print them."""

import math
import re
from collections.abc import Iterable
from numbers import Integral
from typing import Any


def format_number(value: Any, digits: int = 4) -> str:
    """A number to a few significant digits, with an exponent only where it would be long."""
    if isinstance(value, Integral):
        text = f"{value:,}"
    elif math.isnan(value):
        return "–"
    elif math.isinf(value):
        text = "∞" if value > 0 else "-∞"
    elif value == 0:
        text = "0"
    elif 1e-3 <= abs(value) < 1e6:
        whole_digits = math.floor(math.log10(abs(float(f"{value:.{digits}g}")))) + 1
        text = f"{value:,.{max(digits - whole_digits, 0)}f}"
    else:
        text = re.sub(r"e\+?(-?)0*", r"e\1", f"{value:.{min(digits - 1, 2)}e}")
    return text.replace("-", "−")


def list_in_words(items: Iterable[object], none: str = "none") -> str:
    """The items as in a sentence: "a, b and c"."""
    names = [str(item) for item in items]
    return " and ".join([", ".join(names[:-1]), names[-1]] if len(names) > 1 else names) or none


def filename(name: str) -> str:
    """Table 2 is saved as table-2."""
    return re.sub(r"\W+", "-", name.lower()).strip("-")


def escape(text: object) -> str:
    """Text, such as a reader's column name, that Markdown will show exactly as it is."""
    return re.sub(r"[!-/:-@\[-`{-~\n]", lambda mark: f"&#{ord(mark[0])};", str(text))
