"""Finding the book, and reading its recorded run at the full protocols."""

import json
import math
from pathlib import Path
from typing import Any

from co2lib.base.cache import LIBRARY
from co2lib.base.checks import InputError


def book_root() -> Path:
    """The book in or just above the current folder, or else the one that came with the library."""
    places = Path.cwd(), Path.cwd().parent, LIBRARY / "_book", LIBRARY.parent
    return next(place for place in places if (place / "book" / "profiles").is_dir())


def record_path() -> Path:
    return book_root() / "book" / "recorded.json"


def recorded_rows(part: str, chapter: str) -> list[dict[str, Any]]:
    """A chapter's recorded "claims" or "readings". Those of format 1 have no words to show."""
    if not (path := record_path()).exists():
        return []
    try:
        rows = json.loads(path.read_bytes()).get(part, {}).get(chapter, [])
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}") from None
    return [
        {key: math.nan if value is None else value for key, value in row.items()}
        for row in rows
        if "evidence" in row
    ]


def recorded_claims(chapter: str) -> dict[str, dict[str, Any]]:
    return {claim["id"]: claim for claim in recorded_rows("claims", chapter)}
