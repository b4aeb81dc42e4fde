"""The book's Sphinx extension: generated sections, and alternative text for figures.

A page under `book/` asks for a section with a line `<!-- generated: NAME -->`. Notebooks are read
first, so a section can use their results, whether papermill or Jupyter Book executed them.
"""

import html
import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx

from co2lib.publish import generated, results
from co2lib.report.exhibits import STYLESHEET, unstyled


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("co2lib_profile", "quick", "env")
    app.connect("builder-inited", _add_stylesheet)
    app.connect("env-get-outdated", _prose_pages)
    app.connect("env-before-read-docs", _notebooks_first)
    app.connect("source-read", _fill_in)
    app.connect("doctree-resolved", _drop_repeated_styles)
    app.connect("doctree-resolved", _describe_images)
    return {"parallel_read_safe": False}


def _add_stylesheet(app: Sphinx) -> None:
    app.config.html_static_path.append(str(STYLESHEET))
    app.add_css_file(STYLESHEET.name)


def _prose_pages(app: Sphinx, env: Any, *changes: Any) -> list[str]:
    return [name for name in env.found_docs if name.startswith("book/")]


def _notebooks_first(app: Sphinx, env: Any, names: list[str]) -> None:
    names.sort(key=lambda name: not name.startswith("notebooks/"))


def _executed(app: Sphinx) -> Path:
    return Path(app.outdir).parent / "jupyter_execute"  # where MyST-NB leaves what it has read


def _fill_in(app: Sphinx, name: str, source: list[str]) -> None:
    def files(chapter: str) -> dict[str, bytes]:
        return results.carried(nbformat.read(_executed(app) / f"notebooks/{chapter}.ipynb", 4))

    if name.startswith("book/"):
        build = generated.Build(app.config.co2lib_profile, files)
        pattern = r"<!-- generated: (\w+) -->"
        source[0] = re.sub(pattern, lambda found: generated.SECTIONS[found[1]](build), source[0])


def _drop_repeated_styles(app: Sphinx, tree: nodes.document, name: str) -> None:
    for raw in tree.findall(nodes.raw):
        raw.children = [nodes.Text(unstyled(raw.astext()))]


def _describe_images(app: Sphinx, tree: nodes.document, name: str) -> None:
    """MyST-NB drops an output's alternative text, so take it from the caption that follows."""
    shown = tree.findall(lambda node: isinstance(node, nodes.image | nodes.raw))
    for image, following in pairwise(shown):
        caption = re.search('class="co2-caption".*?>(.*)</p>', following.astext())
        if caption and isinstance(image, nodes.image):
            image["alt"] = html.unescape(re.sub("<.*?>", "", caption[1]))
