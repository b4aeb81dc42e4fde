"""A notebook's parameters, read from the text of its cells, and the checks on their values.

Each line of a parameters cell is `name: type = default  # meaning (constraint)`, where the type is
int, float, bool, str or a list of one, and the constraint, if any, is one of:

    (2 to 1000)    (one of: a, b)    (any optimizer)    (a file, or: table, other_table)

The type and the comment may be left out, and the default may be any expression.
"""

import ast
import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from co2lib.base.checks import InputError, check_integer, check_number, unknown

_WORDS = {"true": True, "yes": True, "false": False, "no": False}
_KINDS = {"int": int, "float": float, "str": str, "bool": bool}
_TYPES = [*_KINDS, *(f"list[{kind}]" for kind in _KINDS)]


@dataclass(frozen=True)
class Parameter:
    """`type` is "" if none is declared, and `default` is None if it is not a plain value."""

    name: str
    type: str
    default: Any
    meaning: str

    def __str__(self) -> str:
        typed = f"{self.name}: {self.type}" if self.type else self.name
        return typed if self.default is None else f"{typed} = {self.default!r}"

    def parse(self, text: str) -> Any:
        """The value that a command line's text stands for. A list is separated by commas."""
        if not (self.type.startswith("list") or isinstance(self.default, list)):
            return self.checked(self._converted(text))
        text = text.strip()
        if text.startswith("[") and text.endswith("]"):
            text = text[1:-1]
        return self.checked([self._converted(item) for item in split_list(text)])

    def checked(self, value: Any) -> Any:
        """The value in its usual spelling, or an error that says what is wrong with it."""
        if isinstance(value, str) and self.type.startswith("list"):
            return self.parse(value)  # as plain papermill passes a list
        many = isinstance(value, list | tuple | range)
        if self.type.startswith("list") and not many:
            raise InputError(f"{self.name} must be a {self.type}, not {value!r}.")
        if not many or self.type in _KINDS:
            return self._checked_item(value)
        if not value and self.meaning.endswith("(any optimizer)"):
            raise InputError(f"{self.name} must have at least one item.")
        return [self._checked_item(item) for item in value]

    def is_file(self, value: Any) -> bool:
        """Whether the value is a reader's own file."""
        names = self._choices("a file, or")
        return names is not None and bool(value) and value not in names

    @property
    def _kind(self) -> str:
        return self.type.removeprefix("list[").removesuffix("]")

    def _converted(self, text: str) -> Any:
        if self._kind == "bool" or isinstance(self.default, bool):
            return _WORDS.get(text.lower(), text)
        guess: Any = str if isinstance(self.default, str) else ast.literal_eval
        try:
            return _KINDS.get(self._kind, guess)(text)
        except (ValueError, SyntaxError):
            return text  # `checked` says what is wrong with it

    def _choices(self, lead: str) -> list[str] | None:
        found = re.search(rf"\({lead}: ([^()]*)\)$", self.meaning)
        return found[1].split(", ") if found else None

    def _checked_item(self, value: Any) -> Any:
        found = re.search(r"\((-?[\d.]+(?:e-?\d+)?) to (-?[\d.]+(?:e-?\d+)?)\)$", self.meaning)
        limits = [float(end) for end in found.groups()] if found else []
        if self._kind == "int" or (limits and not self._kind and isinstance(value, int)):
            return check_integer(self.name, value, *limits)
        if self._kind == "float" or limits:
            return check_number(self.name, value, *limits)
        value = str(value) if isinstance(value, PathLike) else value
        if self._kind and not isinstance(value, _KINDS[self._kind]):
            wanted = "true or false" if self._kind == "bool" else "text"
            raise InputError(f"{self.name} must be {wanted}, not {value!r}.")
        if (choices := self._choices("one of")) and value not in choices:
            raise unknown(self.name, value, choices)
        if self.is_file(value) and not Path(str(value)).expanduser().is_file():
            error = unknown(self.name, value, self._choices("a file, or") or ())
            raise InputError(f"{error} Or give a file: there is none at that path.")
        if self.meaning.endswith("(any optimizer)"):
            from co2lib.optimizers import lookup

            return lookup(str(value)).rule.__name__
        return value


def split_list(text: str) -> list[str]:
    """Items separated by commas, with quotation marks around any that holds one."""
    quote = "'" if text.startswith("'") else '"'
    return [
        item.strip() for item in next(csv.reader([text], quotechar=quote, skipinitialspace=True))
    ]


def assignments(cell: str) -> Iterator[tuple[str, Any]]:
    """The name and the syntax tree of each plain assignment in a cell."""
    for line in ast.parse(cell).body:
        match line:
            case ast.AnnAssign(ast.Name(name), _, ast.expr()) | ast.Assign([ast.Name(name)]):
                yield name, line


def declared(cells: Iterable[str]) -> dict[str, Parameter]:
    """The parameters in these cells. A later line keeps the type and comment that it leaves out."""
    found: dict[str, Parameter] = {}
    for cell in cells:
        for name, line in assignments(cell):
            rest = cell.split("\n")[line.end_lineno - 1].encode()[line.end_col_offset :].decode()
            written = ast.unparse(line.annotation) if isinstance(line, ast.AnnAssign) else ""
            before = found.get(name, Parameter(name, "", None, ""))
            found[name] = replace(
                before,
                type=written if written in _TYPES else before.type,
                default=_plain_value(line.value),
                meaning=rest.partition("#")[2].strip() or before.meaning,
            )
    return found


def own_files(parameters: Mapping[str, Parameter], values: Mapping[str, Any]) -> dict[str, Path]:
    """The parameters whose value is a reader's own file."""
    return {
        name: Path(value).expanduser()
        for name, value in values.items()
        if isinstance(value, str) and parameters[name].is_file(value)
    }


def _plain_value(expression: ast.expr) -> Any:
    try:
        value = ast.literal_eval(expression)
    except (ValueError, TypeError):
        return None
    return value if isinstance(value, int | float | str | list) else None
