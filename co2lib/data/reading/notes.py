"""Notes and warnings on what was skipped, trimmed or assumed in a table."""

import warnings
from collections.abc import Iterable


class DataNote(UserWarning):
    """Part of a table was skipped, trimmed or read in one of two possible ways."""


# Chapters and commands print the notes themselves.
warnings.filterwarnings("ignore", category=DataNote, module=r"co2lib\.")


def announce(notes: Iterable[str]) -> None:
    """Warn whoever called the function that calls this one."""
    for note in notes:
        warnings.warn(note, DataNote, stacklevel=3)


def quoted(value: object) -> str:
    """A reader's text, short and on one line."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:59] + "…")


def list_briefly(items: Iterable[object], most: int = 4) -> str:
    """The first few items, and how many more there are."""
    texts = [str(item) for item in items]
    listed = ", ".join(texts[:most])
    return f"{listed} and {len(texts) - most:,} more" if len(texts) > most else listed
