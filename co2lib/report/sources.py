"""Where the book's sources are, and what chapters it has."""

import ast
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from co2lib.base.checks import unknown

_PACKAGE = Path(__file__).parent.parent


def root() -> Path:
    """The book in or just above the current folder, or else the one that came with the library."""
    places = Path.cwd(), Path.cwd().parent, _PACKAGE / "_book", _PACKAGE.parent
    return next(place for place in places if (place / "book" / "profiles").is_dir())


def chapters() -> list[str]:
    """The notebooks' names, in the book's order."""
    parts = yaml.safe_load((root() / "_toc.yml").read_text("utf-8"))["parts"]
    files = [Path(entry["file"]) for part in parts for entry in part["chapters"]]
    return [file.name for file in files if file.parent.name == "notebooks"]


def notebook_path(chapter: str) -> Path:
    paths = {path.stem: path for path in sorted((root() / "notebooks").glob("*.ipynb"))}
    if chapter not in paths:
        raise unknown("chapter", chapter, paths)
    return paths[chapter]


def tagged(chapter: str, tag: str) -> list[str]:
    """The source of each of a chapter's cells that has the tag."""
    cells = _cells(chapter)
    return ["".join(cell["source"]) for cell in cells if tag in cell["metadata"].get("tags", ())]


def exhibit_names(chapter: str) -> list[tuple[str, str]]:
    """The kind and name in each call such as `chapter.table(frame, "Table 2", …)`."""
    found: list[tuple[str, str]] = []
    for cell in _cells(chapter):
        with suppress(SyntaxError):  # prose, or IPython's own syntax
            for node in ast.walk(ast.parse("".join(cell["source"]))):
                match node:
                    case ast.Call(
                        ast.Attribute(attr="table" | "figure" | "keep" as kind),
                        [_, ast.Constant(str()) | ast.JoinedStr() as name, *_],
                    ):
                        found.append((kind, ast.unparse(name).removeprefix("f")))
    return found


def title(chapter: str) -> str:
    return "".join(_cells(chapter)[0]["source"]).splitlines()[0].lstrip("# ")


def _cells(chapter: str) -> list[dict[str, Any]]:
    return json.loads(notebook_path(chapter).read_text("utf-8"))["cells"]
