import numpy as np
import pandas as pd
import pytest

from co2lib.base.checks import InputError
from co2lib.data import DataNote, read_table, time_series

pytestmark = pytest.mark.filterwarnings("ignore::co2lib.data.reading.notes.DataNote")
NAN = np.nan


def timed(times, name="when"):
    return pd.DataFrame({name: times, "y": np.arange(len(times))})


def yearly(**columns):
    return pd.DataFrame({"year": range(2000, 2000 + len(columns["y"])), **columns})


def test_rows_are_sorted_and_names_matched():
    table = pd.DataFrame({"CO₂_Mt": [3, 1, 2], " Year": [2002, 2000, 2001], "GDP": [6, 4, 5]})
    expected = {"GDP": [4.0, 5, 6], "CO₂_Mt": [1.0, 2, 3]}
    pd.testing.assert_frame_equal(
        time_series(table, "co2 mt", ["gdp "]),
        pd.DataFrame(expected, pd.Index([2000, 2001, 2002], name=" Year")),
    )


@pytest.mark.parametrize(
    "form",
    ["%Y-%m", "%YM%m", "%Y%m", "%m/%Y", "%b %Y", "%B %Y", "%b-%y", "%Y-%m-%d", "%Y%m%d"]
    + ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y-%m-%dT00:00:00+02:00"],
)
def test_months_however_written(form):
    months = pd.period_range("2019-11", periods=14, freq="M")
    table = timed(months.to_timestamp().strftime(form))
    assert time_series(table, "y", time="when").index.equals(months)


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (["2020Q4", "2021-Q1", "q2 2021"], pd.period_range("2020Q4", periods=3, freq="Q")),
        (["2020-12-31", "2021-03-31"], pd.period_range("2020Q4", periods=2, freq="Q")),
        (["2020-02-28", "2020-02-29"], pd.period_range("2020-02-28", periods=2, freq="D")),
        (["2021-01-04", "2021-01-11"], pd.period_range("2021-01-04", periods=2, freq="W-MON")),
        (["2019-12-31", "2020-12-31"], pd.Index([2019, 2020])),
        (["2019.0", "2020*"], pd.Index([2019, 2020])),
        (["2011-12", "2012-13"], pd.Index([2011, 2012])),
        (pd.period_range("2020Q1", periods=3, freq="Q"),) * 2,
    ],
)
def test_other_times(times, expected):
    assert time_series(timed(times, "period"), "y").index.equals(expected)


def test_a_year_and_a_month_in_two_columns():
    table = pd.DataFrame({"year": [2020, 2021, 2021], "month": [12, 1, 2], "y": 1})
    series = time_series(table, "y", None)
    assert series.index.equals(pd.period_range("2020-12", periods=3, freq="M"))
    assert list(series) == ["y"]


@pytest.mark.parametrize("index", [pd.Index([2000, 2001]), pd.date_range("2020", periods=2)])
def test_an_index_serves_as_time_and_a_series_is_its_own_series(index):
    series = time_series(pd.DataFrame({"y": [1, 2]}, index), "y")
    pd.testing.assert_frame_equal(time_series(series, "y"), series)


def test_empty_ends_are_trimmed_and_reported():
    table = yearly(x=[1, NAN, 3, 4, 5], y=[NAN, 2, 0, -4, NAN])
    with pytest.warns(DataNote) as caught:
        series = time_series(table, "y", ["x"])
    assert series["y"].to_dict() == {2002: 0, 2003: -4}
    assert series.attrs["notes"] == [str(each.message) for each in caught]
    assert series.attrs["notes"][0] == "Left out 2000 to 2001: no value for 'x', 'y'."


def test_gaps_are_for_inputs_only():
    table = yearly(x=[NAN, 2, NAN, 4], y=[1, 2, 3, 4])
    assert time_series(table, "y", None, gaps=True)["x"].isna().sum() == 2
    with pytest.raises(InputError, match="'x' has no value at 2002"):
        time_series(table, "x", ["y"], gaps=True)


def test_all_inputs_means_those_that_are_usable():
    table = yearly(a=[1, 2, 3], name="India", sparse=[NAN, NAN, 1], y=[1, 2, 3])
    series = time_series(table, "y", None)
    assert list(series) == ["a", "y"]
    assert ["'name'" in series.attrs["notes"][0], "'sparse'" in series.attrs["notes"][1]] == [1, 1]


def test_one_unit_sign_is_dropped_and_reported():
    with pytest.warns(DataNote, match="without its % signs"):
        assert time_series(yearly(y=["1.5%", "-2 %"]), "y")["y"].tolist() == [1.5, -2]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (yearly(y=[1, 2]).rename(columns={"y": "yy"}), {}, "Unknown column 'y'"),
        (yearly(y=["1", "two", "3"]), {}, "'y' has text among its numbers: 'two' at 2001"),
        (yearly(y=["1.5", "2,5", "3.5"]), {}, "another decimal mark: '2,5' at 2001"),
        (yearly(y=["a", "b"]), {}, "'y' holds text"),
        (yearly(y=[1, 2, 3], x=["1", "?!", "3"]), {"inputs": None}, "'x' has text"),
        (yearly(y=[1, np.inf]), {}, "infinite or too large at 2001"),
        (yearly(y=[1, NAN, 3]), {}, "no value at 2001.*'year>=2002'"),
        (yearly(y=[NAN, NAN]), {}, "no values"),
        (yearly(y=[1, 2]), {"shortest": 3}, "too short.* 2 usable periods"),
        (yearly(y=[1, 2]), {"inputs": ["Y"]}, "cannot be an input"),
        (yearly(y=[1, 2]), {"time": "y"}, "is the time column"),
        (timed([2000, 2001, 2004]), {}, "no row for 2002 to 2003"),
        (timed([2000, 2001, 2001]), {}, "repeats 2001"),
        (timed([2000, None, 2002]), {}, "empty in the row after '2000'"),
        (timed(["2000", "2001", "later"], "year"), {}, "'later', which is not a year"),
        (timed(["2020-01-30", "2020-02-30"]), {}, "'2020-02-30', which is not a time"),
        (timed(["01/02/2020", "01/03/2020"]), {}, "could be 01 February 2020 or 02 January 2020"),
        (timed([43831, 43862], "date"), {}, "spreadsheet's dates"),
        (timed(["a", "b"]), {}, "Which column holds the time"),
        (timed([2000, 2001] * 2).assign(plant=list("AABB")), {}, "several series.*'plant=A'"),
        (yearly(y=[1, 2], country=["A", "B"]), {}, "several series"),
    ],
)
def test_refusals_name_the_cause(table, options, message):
    with pytest.raises(InputError, match=message):
        time_series(table, "y", **options)


def panel():
    """Enough rows before India's that their numbers look like years."""
    names = [*(f"Country {k}" for k in range(99)), "India", "Peru"]
    rows = [(name, year, year - 1900.0) for name in names for year in range(2001, 2021)]
    return pd.DataFrame(rows, columns=["Country", "Year", "co2"])


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize("time", ["Year", "Periodo"])
def test_row_numbers_are_not_taken_for_years(newest_first, time):
    table = panel().sort_values(["Country", "Year"], ascending=[True, not newest_first])
    table = table.rename(columns={"Year": time}).reset_index(drop=True)
    india = table[table["Country"] == "India"]
    assert india.index[0] == 1980
    series = time_series(india, "co2")["co2"]
    assert series.to_dict() == {year: year - 1900 for year in range(2001, 2021)}


def test_an_unnamed_index_is_of_years_only_where_it_cannot_be_row_numbers(tmp_path):
    years = pd.DataFrame({"co2": [1.0, 2.0]}, [2001, 2002])
    assert time_series(years, "co2").index.tolist() == [2001, 2002]
    panel().to_csv(tmp_path / "panel.csv", index=False)
    read = read_table(tmp_path / "panel.csv")
    india = read[read["Country"] == "India"]
    unclear = india.rename(columns={"Year": "Periodo"}).reset_index()
    for table in (years.set_axis([2157, 2158]), india[["co2"]], unclear):
        with pytest.raises(ValueError, match="Which column holds the time"):
            time_series(table, "co2")
