import html
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from co2lib import plots
from co2lib.report import beside, escape, format_number, list_in_words
from co2lib.report.tables import to_csv, to_html


@pytest.mark.parametrize(
    "value, text",
    [
        (37.4321, "37.43"),
        (10258.95, "10,259"),
        (-0.0123456, "−0.01235"),
        (9.99996, "10.00"),
        (1.7867e-145, "1.79e−145"),
        (3392700.0, "3.39e6"),
        (45000, "45,000"),
        (0.0, "0"),
        (np.nan, "–"),
    ],
)
def test_figures(value, text):
    assert format_number(value) == text


def test_listing():
    assert [list_in_words("abc"[:n]) for n in range(4)] == ["none", "a", "a and b", "a, b and c"]


def test_the_papers_value_stands_beside_ours():
    ours = pd.DataFrame({"RMSE": [1.0, 2.0], "R²": [0.5, 0.6]}, index=["a", "b"])
    both = beside(ours, pd.DataFrame({"RMSE": [20.0]}, index=["b"]))
    assert to_csv(both) == "name,RMSE ours,RMSE paper,R² ours\na,1.0,,0.5\nb,2.0,20.0,0.6\n"
    assert to_html(both).count('paper" >') == 2


def test_a_readers_text_stays_text():
    odd = "=1+1<script>alert(1)</script>"
    frame = pd.DataFrame({odd: [odd], "n": [-1.5]}, pd.Index([odd], name=odd + " "))
    assert "<script>" not in to_html(frame)
    cells = pd.read_csv(io.StringIO(to_csv(frame)), header=None).to_numpy().ravel().tolist()
    assert cells == [f"'{odd} ", f"'{odd}", "n", f"'{odd}", f"'{odd}", "-1.5"]


@given(st.text("ab *_`<>[]()$\\&#|{}!", min_size=1).map(lambda text: f"x{text}x"))
def test_escaped_markdown_renders_as_itself(text):
    rendered = MarkdownIt().renderInline(escape(text))
    assert "<" not in rendered and html.unescape(rendered) == text


def test_dollars_in_a_label_are_not_mathematics():
    figure, axes = plots.figure()
    plots.lines(axes, pd.DataFrame({r"US$ \bad{ $": [1, 2]}), r"$\worse{$")
    plots.legend(figure)
    figure.savefig(io.BytesIO())
    assert axes.get_ylabel() == r"\$\worse{\$"


def test_a_method_keeps_its_colour_and_others_get_distinct_ones():
    looks = plots.styles(["mine", "GWO", "yours", "bSCA"])
    assert looks["GWO"] == plots.styles(["gwo"])["gwo"]
    assert looks["bSCA"] == plots.styles(["SCA"])["SCA"]
    assert looks == plots.styles(["bSCA", "yours", "GWO", "mine"])
    assert len({look["color"] for look in looks.values()}) == 4
