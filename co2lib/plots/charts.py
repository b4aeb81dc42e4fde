"""Charts that several chapters draw. Each takes a frame with a column per method."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from co2lib.plots.style import GREY, INK, figure, legend, plain, styles

Frames: TypeAlias = pd.DataFrame | Mapping[str, pd.DataFrame]  # one panel, or several by title


def line_chart(
    frames: Frames, ylabel: str = "", *, height: float | None = None, log: bool = False, **look: Any
) -> Figure:
    """A whole figure of `lines`, with a legend if there are several.

    Examples:
        >>> len(line_chart(co2lib.load("cement").set_index("year"), "Mt CO₂").axes)
        1
    """
    canvas, panels = _panels(frames, height)
    labels = list(dict.fromkeys(label for _, frame in panels for label in frame))
    for axes, frame in panels:
        lines(axes, frame, ylabel, among=labels, **look)
        if log and frame.min(axis=None) > 0:
            axes.set_yscale("log")
    if len(labels) > 1:
        legend(canvas)
    return canvas


def dot_chart(frames: Frames, xlabel: str = "", *, log: bool = True, **shared: Any) -> Figure:
    """A whole figure of `dots`. With `sharex=True`, its panels share their scale.

    Examples:
        >>> errors = pd.DataFrame({"a": [1, 2], "b": [3, 5]})
        >>> len(dot_chart({"Training": errors, "Test": 2 * errors}, "RMSE").axes)
        2
    """
    tables = list(frames.values()) if isinstance(frames, Mapping) else [frames]
    same_rows = all(each.columns.equals(tables[0].columns) for each in tables)
    height = 1.1 + 0.21 * max(each.shape[1] for each in tables)
    canvas, panels = _panels(frames, height, sharey=same_rows, **shared)
    for axes, frame in panels:
        dots(axes, frame, xlabel, log)
    return canvas


def heatmap(axes: Axes, frame: pd.DataFrame, label: str, **colours: Any) -> None:
    """A coloured square per cell, first row on top. `cmap`, `vmin` and `vmax` set the colours."""
    squares = axes.pcolormesh(frame, edgecolor="#DDD", linewidth=0.5, **colours)
    axes.set_xticks(np.arange(frame.shape[1]) + 0.5, [plain(name) for name in frame.columns])
    axes.set_yticks(np.arange(len(frame)) + 0.5, [plain(name) for name in frame.index])
    axes.invert_yaxis()
    axes.grid(False)
    axes.figure.colorbar(squares, label=plain(label))


def _panels(frames: Frames, height: float | None, **shared: Any) -> tuple[Figure, list[Any]]:
    titled = frames if isinstance(frames, Mapping) else {"": frames}
    canvas, _ = figure(len(titled), height=height, **shared)
    for axes, title in zip(canvas.axes, titled):
        axes.set_title(plain(title))
    return canvas, list(zip(canvas.axes, titled.values()))


def positions(times: Any) -> pd.Index:
    """Times as Matplotlib can place them: periods become dates, and years stay as they are."""
    times = pd.Index(times)
    return times.to_timestamp() if isinstance(times, pd.PeriodIndex) else times


def lines(
    axes: Axes, frame: pd.DataFrame, ylabel: str = "", among: Iterable[Any] = (), **options: Any
) -> None:
    """Each column against the index. Panels that share a legend give all labels as `among`."""
    frame = frame.set_axis(positions(frame.index))
    looks = styles([*among, *frame.columns])
    for label in frame.columns:
        column = frame[label].dropna()
        axes.plot(column.index, column, label=plain(label), **(looks[label] | options))
    if pd.api.types.is_integer_dtype(frame.index):
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    time = frame.index.name or ""
    axes.set(xlabel=plain("Year" if time == "year" else time), ylabel=plain(ylabel))


def dots(axes: Axes, frame: pd.DataFrame, xlabel: str = "", log: bool = False) -> None:
    """A row per column: a small dot for each value, and a bar at their median."""
    for row, (label, look) in enumerate(styles(frame.columns).items()):
        values = frame[label].dropna()
        axes.plot(values, np.full(len(values), row), "o", color=look["color"], alpha=0.6)
        axes.plot(values.median(), row, "|", color=INK, markersize=12, markeredgewidth=1.6)
    _method_rows(axes, frame, xlabel, log)


def boxes(axes: Axes, frame: pd.DataFrame, xlabel: str = "", log: bool = False) -> None:
    """A box per column."""
    for row, (label, look) in enumerate(styles(frame.columns).items()):
        colour = look["color"]
        axes.boxplot(
            frame[label].dropna(),
            positions=[row],
            widths=0.65,
            orientation="horizontal",
            patch_artist=True,
            boxprops={"facecolor": (colour, 0.45), "edgecolor": colour},
            medianprops={"color": INK},
            whiskerprops={"color": colour},
            showcaps=False,
            flierprops={"markersize": 2.5, "markeredgecolor": colour},
        )
    _method_rows(axes, frame, xlabel, log)


def critical_difference(axes: Axes, ranks: pd.Series, difference: float) -> None:
    """Mean ranks with bars one critical difference long: no overlap means a difference."""
    ranks = ranks.sort_values()
    best = ranks.iloc[0]
    axes.axvspan(best - difference / 2, best + difference / 2, color=GREY, alpha=0.15, linewidth=0)
    for row, (label, look) in enumerate(styles(ranks.index).items()):
        axes.errorbar(ranks[label], row, xerr=difference / 2, fmt="o", color=look["color"])
    _method_rows(axes, ranks.to_frame().T, "Mean rank (1 is best)", log=False)


def _method_rows(axes: Axes, frame: pd.DataFrame, xlabel: str, log: bool) -> None:
    axes.set_yticks(range(frame.shape[1]), [plain(label) for label in frame.columns])
    axes.set(xlabel=plain(xlabel), ylim=(frame.shape[1] - 0.4, -0.6))
    axes.grid(False, axis="y")
    values = frame.to_numpy(float)
    if log and 0 < np.nanmin(values) < np.nanmax(values) / 10:
        axes.set_xscale("log")
    tidy_ticks(axes.xaxis)


def tidy_ticks(axis: Axis) -> None:
    """Few ticks, and on a short logarithmic axis plain numbers."""
    if axis.get_scale() != "log":
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        return
    axis.set_minor_formatter(NullFormatter())
    low, high = axis.get_view_interval()
    if low >= 0.005 and high < min(1e5, 300 * low):
        axis.set_major_locator(LogLocator(subs=(1, 3)))
        axis.set_major_formatter("{x:,g}")
