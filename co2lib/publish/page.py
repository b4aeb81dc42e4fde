"""An executed notebook as one self-contained HTML page, which needs no network and no script."""

import re
from collections.abc import Iterator
from html import escape, unescape
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from co2lib.publish.editing import presented
from co2lib.report.exhibits import STYLESHEET, unstyled

_STYLE = """
body { font: 1rem/1.6 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto; padding: 0 1rem }
img { max-width: 100%; height: auto } a { color: #0a6a9f } summary { cursor: pointer }
pre { overflow-x: auto; background: #f5f5f5; padding: .6rem; font-size: .8rem; line-height: 1.4 }
table { border-collapse: collapse } th, td { padding: .2em .6em; text-align: left }
.math.block { overflow-x: auto; margin: 1em 0 }
details.code > summary { color: #666; font-size: .8rem }
"""


def document(title: str, body: str) -> str:
    """A whole page around some HTML."""
    style = _STYLE + STYLESHEET.read_text("utf-8") + HtmlFormatter().get_style_defs("pre")
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{style}</style></head><body>{body}</body></html>"
    )


def notebook_page(name: str, notebook: NotebookNode) -> str:
    markdown = _markdown()
    body = "\n".join(part for cell in presented(notebook).cells for part in _cell(cell, markdown))
    heading = re.search("<h1.*?>(.*?)</h1>", body)
    return document(unescape(re.sub("<.*?>", "", heading[1])) if heading else name, body)


def _cell(cell: NotebookNode, markdown: MarkdownIt) -> Iterator[str]:
    tags = set(cell.metadata.get("tags", ()))
    if "remove-cell" in tags:
        return
    if cell.cell_type == "markdown":
        yield markdown.render(cell.source)
        return
    code = f"<pre>{_coloured(cell.source)}</pre>"
    outputs = "".join(_output(output, markdown) for output in cell.get("outputs", ()))
    if "hide-cell" in tags:
        yield f"<details><summary>Solution</summary>{code}{outputs}</details>"
    elif tags & {"remove-input", "parameters"}:
        yield outputs
    elif "hide-input" in tags:
        yield f'<details class="code"><summary>Code</summary>{code}</details>{outputs}'
    else:
        yield code + outputs


def _output(output: NotebookNode, markdown: MarkdownIt) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return unstyled(data["text/html"])
    if "image/png" in data:
        alt = escape(data.get("text/plain", ""))
        return f'<img alt="{alt}" src="data:image/png;base64,{data["image/png"]}">'
    if "text/markdown" in data:
        return markdown.render(data["text/markdown"])
    return f"<pre>{escape(data.get('text/plain') or output.get('text', ''))}</pre>"


def _coloured(code: str, *_: Any) -> str:
    return highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))


def _markdown() -> MarkdownIt:
    def maths(tex: str, options: dict[str, Any]) -> str:
        if not options["display_mode"]:
            return convert(tex)
        return convert(tex.replace("{aligned}", "{align*}"), display="block")

    def link(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
        if not tokens[index].attrs["href"].startswith(("http", "#")):
            del tokens[index].attrs["href"]  # the book's other pages are not beside this one
        return renderer.renderToken(tokens, index, options, env)

    markdown = MarkdownIt("commonmark", {"highlight": _coloured}).enable("table")
    markdown.use(dollarmath_plugin, renderer=maths).use(anchors_plugin, max_level=3)
    markdown.add_render_rule("link_open", link)
    return markdown
