"""The files that an executed notebook carries in its outputs."""

import base64
import io
from collections.abc import Iterable
from typing import Any

import nbformat
import pandas as pd
from nbformat import NotebookNode


def our_metadata(cells: Iterable[NotebookNode]) -> list[dict[str, Any]]:
    """What `Chapter` attached to each output of these cells."""
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    return [output.get("metadata", {}).get("co2lib", {}) for output in outputs]


def carried(notebook: NotebookNode) -> dict[str, bytes]:
    """Exhibits, raw results, claims and parameters, by file name."""
    files: dict[str, bytes] = {}
    for cell in notebook.cells:
        for output, ours in zip(cell.get("outputs", ()), our_metadata([cell])):
            files |= {name: text.encode() for name, text in ours.get("files", {}).items()}
            if "image" in ours:
                files[ours["image"]] = base64.b64decode(output.data["image/png"])
    return files


def result_files(chapter: str, notebook: NotebookNode) -> dict[str, bytes]:
    return carried(notebook) | {f"{chapter}.ipynb": nbformat.writes(notebook).encode()}


def read_claims(csv: bytes) -> list[dict[str, Any]]:
    texts = dict.fromkeys(["id", "claim", "evidence"], str)
    frame = pd.read_csv(io.BytesIO(csv), converters=texts)
    return frame.assign(primary=frame.get("primary", False)).to_dict("records")  # format 1 has none
