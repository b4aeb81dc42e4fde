"""Finding the book's sources, and reading what a notebook file declares."""

import ast
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from co2lib.base.checks import InputError, unknown
from co2lib.report.parameters import Parameter, declared
from co2lib.report.recorded import book_root
from co2lib.report.text import filename


def chapters() -> list[str]:
    """The notebooks' names, in the book's order."""
    parts = yaml.safe_load((book_root() / "_toc.yml").read_text("utf-8"))["parts"]
    files = [Path(entry["file"]) for part in parts for entry in part["chapters"]]
    return [file.name for file in files if file.parent.name == "notebooks"]


@dataclass(frozen=True)
class Source:
    """A notebook file as it was when we read it: one of the book's chapters, or any other."""

    path: Path
    text: str

    @classmethod
    def find(cls, name: str) -> "Source":
        """The chapter with that name, or the file at that path."""
        if name.endswith(".ipynb"):
            path = Path(name).expanduser()
            if not path.is_file():
                raise InputError(f"There is no notebook {name}.")
        else:
            paths = {
                path.stem: path for path in sorted((book_root() / "notebooks").glob("*.ipynb"))
            }
            if name not in paths:
                raise unknown("chapter", name, paths)
            path = paths[name]
        return cls(path, path.read_text("utf-8-sig", "replace"))

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def original(self) -> str:
        """The chapter that this is a copy of, whose profiles apply to it too."""
        found = re.search(r"""\bChapter\(\s*["'](\w+)""", "\n".join(self.code))
        return found[1] if found else self.name

    @cached_property
    def cells(self) -> list[dict[str, Any]]:
        """Each cell's `type`, `tags` and `source`."""
        try:
            return [
                {
                    "type": cell["cell_type"],
                    "tags": cell["metadata"].get("tags", []),
                    "source": "".join(cell["source"]),
                }
                for cell in json.loads(self.text)["cells"]
            ]
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{self.path} is not a Jupyter notebook.") from None

    @property
    def code(self) -> list[str]:
        return [cell["source"] for cell in self.cells if cell["type"] == "code"]

    @property
    def title(self) -> str:
        heading = re.match(r"# (.+)", self.cells[0]["source"]) if self.cells else None
        return heading[1] if heading and self.cells[0]["type"] == "markdown" else self.name

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        try:
            written = declared(self.tagged("parameters"))
            # In plain papermill's output, the injected cell has the values that were in force.
            latest = declared(self.tagged("parameters") + self.tagged("injected-parameters"))
        except SyntaxError as error:
            raise InputError(f"The parameters of {self.path} are not Python: {error}.") from None
        return {name: latest[name] for name in written}

    def tagged(self, tag: str) -> list[str]:
        """The source of each cell that has the tag."""
        return [cell["source"] for cell in self.cells if tag in cell["tags"]]

    @cached_property
    def expected_files(self) -> list[str]:
        """Patterns for the files that it will write, as far as its code shows beforehand."""
        patterns = [f"{self.name}.ipynb", "claims.csv", "parameters.json"]
        patterns += ["table-[0-9]*.csv", "figure-[0-9]*.png", "*-runs.csv"]
        if any("chapter.readings(" in cell for cell in self.code):
            patterns += ["readings.csv", "all-readings.png"]
        for cell in self.code:
            with suppress(SyntaxError):  # IPython's own syntax
                patterns += filter(None, map(_exhibit_pattern, ast.walk(ast.parse(cell))))
        return patterns


def _exhibit_pattern(node: ast.AST) -> str | None:
    """The file of a call such as `chapter.table(frame, "Table 2", …)`."""
    match node:
        case ast.Call(
            ast.Attribute(ast.Name("chapter"), "table" | "figure" | "keep" as kind),
            [_, ast.Constant(str()) | ast.JoinedStr() as name, *_],
        ):
            stem = "*".join(map(filename, re.split("{.*?}", ast.unparse(name).removeprefix("f"))))
            return f"{stem}.{'png' if kind == 'figure' else 'csv'}" if stem.strip("*") else None
    return None
