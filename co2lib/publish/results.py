"""The files that an executed notebook carries in its outputs."""

import base64
import io
import re
from typing import Any

import nbformat
from nbformat import NotebookNode

from co2lib.report import sources
from co2lib.report.text import filename


def carried(notebook: NotebookNode) -> dict[str, bytes]:
    """Exhibits, raw results, claims and parameters, by file name."""
    files: dict[str, bytes] = {}
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            ours = output.get("metadata", {}).get("co2lib", {})
            files |= {name: text.encode() for name, text in ours.get("files", {}).items()}
            if "image" in ours:
                files[ours["image"]] = base64.b64decode(output.data["image/png"])
    return files


def result_files(chapter: str, notebook: NotebookNode) -> dict[str, bytes]:
    return carried(notebook) | {f"{chapter}.ipynb": nbformat.writes(notebook).encode()}


def expected_files(chapter: str) -> list[str]:
    """Patterns for the files that a chapter will write, as far as its code shows beforehand."""
    patterns = [f"{chapter}.ipynb", "claims.csv", "parameters.json"]
    patterns += ["table-[0-9]*.csv", "figure-[0-9]*.png", "*-runs.csv"]
    for kind, name in sources.exhibit_names(chapter):
        stem = "*".join(map(filename, re.split("{.*?}", name)))
        if stem.strip("*"):
            patterns.append(f"{stem}.png" if kind == "figure" else f"{stem}.csv")
    return patterns


def read_claims(csv: bytes) -> list[dict[str, Any]]:
    import pandas as pd

    return pd.read_csv(io.BytesIO(csv)).to_dict("records")
