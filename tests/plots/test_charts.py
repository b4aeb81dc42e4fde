import pandas as pd

from co2lib import plots


def test_a_label_has_one_colour_in_every_panel():
    frame = pd.DataFrame({"coal": [1, 2], "gas": [2, 3], "oil": [3, 4]})
    figure = plots.line_chart({"One": frame[["coal", "oil"]], "Two": frame[["gas", "oil"]]})
    drawn = {(line.get_label(), line.get_color()) for axes in figure.axes for line in axes.lines}
    assert len(drawn) == len({colour for _, colour in drawn}) == 3
