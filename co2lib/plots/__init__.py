"""The book's figure style, and plots of plain arrays and frames."""

from co2lib.plots.charts import (
    boxes,
    critical_difference,
    dot_chart,
    dots,
    heatmap,
    line_chart,
    lines,
    positions,
    tidy_ticks,
)
from co2lib.plots.style import ACCENT, GREY, INK, PALETTE, STYLE, figure, legend, plain, png, styles

__all__ = [
    "ACCENT",
    "GREY",
    "INK",
    "PALETTE",
    "STYLE",
    "boxes",
    "critical_difference",
    "dot_chart",
    "dots",
    "figure",
    "heatmap",
    "legend",
    "line_chart",
    "lines",
    "plain",
    "png",
    "positions",
    "styles",
    "tidy_ticks",
]
