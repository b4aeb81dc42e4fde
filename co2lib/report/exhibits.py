"""Showing a table or a figure in a notebook, with the files that it stands for.

Nothing here writes to disk. Each output carries its files in its metadata, so an executed notebook
is the whole result, and `publish.results` unpacks it.
"""

import base64
import functools
import re
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import display

from co2lib.plots import png
from co2lib.report.tables import Format, to_csv, to_html
from co2lib.report.text import filename

STYLESHEET = Path(__file__).with_name("exhibits.css")


def wrapped(html: str) -> str:
    """Styled as the book's, and out of MathJax's reach, since a reader's text may hold dollars."""
    return f'<div class="co2 tex2jax_ignore mathjax_ignore">{html}</div>'


def styled(html: str) -> str:
    """`wrapped`, with the styles attached, since Colab shows each output in a page of its own."""
    return wrapped(html) + _style_element()


def unstyled(html: str) -> str:
    """Without the attached styles, for a page that has them once."""
    return html.replace(_style_element(), "")


@functools.cache
def _style_element() -> str:
    return f"<style>{' '.join(STYLESHEET.read_text('utf-8').split())}</style>"


def show(html: str, files: Mapping[str, str] | None = None, slot: Any = None, **more: Any) -> None:
    """Display HTML, or put it in the place of an earlier output."""
    metadata = {"co2lib": {"files": dict(files or {}), **more}}
    (slot.update if slot else display)({"text/html": styled(html)}, raw=True, metadata=metadata)


def note(html: str, **more: Any) -> None:
    show(f'<p class="co2-setting">{html}</p>', **more)


def placeholder(text: str = "") -> Any:
    return display({"text/html": wrapped(f"<i>{escape(text)}</i>")}, raw=True, display_id=True)


def show_table(
    frame: pd.DataFrame,
    name: str,
    caption: str,
    formats: Format | Mapping[Any, Format],
    bold: pd.DataFrame | None,
    fold: bool,
) -> None:
    csv, file = to_csv(frame), f"{filename(name)}.csv"
    link = f"data:text/csv;charset=utf-8;base64,{base64.b64encode(csv.encode()).decode()}"
    heading = f'{_caption(name, caption)} <a download="{file}" href="{link}">CSV</a>'
    anchor = f'class="co2-caption" id="{filename(name)}"'
    body = f'<div class="co2-scroll" tabindex="0">{to_html(frame, formats, bold)}</div>'
    folded = f"<details><summary {anchor}>{heading}</summary>{body}</details>"
    show(folded if fold else f"<p {anchor}>{heading}</p>{body}", {file: csv})


def show_figure(figure: Any, name: str, caption: str, slots: tuple[Any, Any] | None) -> None:
    image = {"image/png": base64.b64encode(png(figure)).decode(), "text/plain": caption}
    metadata = {
        "image/png": {"width": round(100 * figure.get_figwidth()), "alt": caption},
        "co2lib": {"image": f"{filename(name)}.png"},
    }
    (slots[0].update if slots else display)(image, raw=True, metadata=metadata)
    text = f'<p class="co2-caption" id="{filename(name)}">{_caption(name, caption)}</p>'
    show(text, slot=slots and slots[1])


def _caption(name: str, caption: str) -> str:
    numbered = re.fullmatch(r"(Table|Figure) \w+", name)  # the paper's own exhibits
    return (f"<b>{name}, regenerated.</b> " if numbered else "") + escape(caption)
