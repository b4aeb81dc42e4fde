"""The changes that a notebook gets before it runs, and before a page is made of it."""

import copy
import json
from collections.abc import Mapping
from typing import Any

import nbformat
from nbformat import NotebookNode

from co2lib.publish.results import our_metadata
from co2lib.publish.sections import cells_to_run
from co2lib.publish.settings import Run
from co2lib.report.parameters import assignments, declared
from co2lib.report.text import escape, list_in_words

PAPER_DATA = "paper-data"  # the tag of cells that pages leave out on a reader's data


def prepared(run: Run) -> NotebookNode:
    """The cells to execute, with the values written where a reader will later change them."""
    notebook = nbformat.reads(run.source.text, as_version=4)
    for number, cell in enumerate(notebook.cells, 1):
        cell.metadata["co2lib_cell"] = number  # for messages, since cells come and go
        if "parameters" in _tags(cell):
            cell.source = _with_values(cell.source, run.values)
    cells = [notebook.cells[k] for k in cells_to_run(run.source, run.only)]
    if "data" in run.own_files:
        cells = [c for c in cells if c.cell_type != "code" or PAPER_DATA not in _tags(c)]
    if run.only:
        note = f"*Only {list_in_words(map(escape, run.only))} ran, with the cells needed for that.*"
        cells.insert(1, nbformat.v4.new_markdown_cell(note))
    notebook.cells = cells
    return nbformat.v4.upgrade(notebook) if notebook.nbformat_minor < 5 else notebook


def finished(notebook: NotebookNode) -> NotebookNode:
    """Titled by a reader's data, and without papermill's cell, which would undo their edits."""
    notebook.cells = [c for c in notebook.cells if "injected-parameters" not in _tags(c)]
    for cell in notebook.cells:
        passing = "co2lib_cell", "papermill", "execution"
        cell.metadata = NotebookNode({k: v for k, v in cell.metadata.items() if k not in passing})
    if (subject := _subject(notebook)) and notebook.cells[0].cell_type == "markdown":
        heading, _, rest = notebook.cells[0].source.partition("\n")
        if heading.startswith("# "):
            notebook.cells[0].source = f"{heading.partition(':')[0]}: {escape(subject)}\n{rest}"
    return notebook


def presented(notebook: NotebookNode) -> NotebookNode:
    """A copy that opens with its verdicts, and has one note for each stretch that was skipped."""
    notebook, noted = copy.deepcopy(notebook), False
    _lift_summary(notebook.cells)
    for cell in notebook.cells if _subject(notebook) else ():
        marks = [each.get("skipped") for each in our_metadata([cell])]
        tags = cell.metadata.setdefault("tags", [])
        if PAPER_DATA in tags:
            tags.append("remove-cell")
        elif marks and all(marks):
            tags[:] = ["remove-cell" if noted or "solution" in tags else "remove-input"]
            noted = True
        else:
            noted = False
    return notebook


def _lift_summary(cells: list[NotebookNode]) -> None:
    """Only the output moves above the code that sets up, so a download still runs in order."""
    for first in [cell for cell in cells if "parameters" in _tags(cell)][:1]:
        for cell in cells:
            for output, ours in list(zip(cell.get("outputs", ()), our_metadata([cell]))):
                if ours.get("summary"):
                    cell.outputs.remove(output)
                    first.outputs.append(output)


def _with_values(cell: str, values: Mapping[str, Any]) -> str:
    lines, defaults = [line.encode() for line in cell.split("\n")], declared([cell])
    for name, line in reversed(list(assignments(cell))):
        if name in values and values[name] != defaults[name].default:
            first, last = line.value.lineno - 1, line.value.end_lineno - 1
            before, after = (
                lines[first][: line.value.col_offset],
                lines[last][line.value.end_col_offset :],
            )
            lines[first : last + 1] = [before + _as_python(values[name]).encode() + after]
    return b"\n".join(lines).decode()


def _as_python(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_as_python, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def _subject(notebook: NotebookNode) -> str:
    return next((each["subject"] for each in our_metadata(notebook.cells) if "subject" in each), "")


def _tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])
