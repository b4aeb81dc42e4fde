import datetime
import warnings
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from co2lib import load, read_table
from co2lib.base.checks import InputError
from co2lib.data import TABLES, DataNote, time_series
from co2lib.data.catalogue import table_path
from co2lib.data.reading import cells

pytestmark = pytest.mark.filterwarnings("ignore::co2lib.data.reading.notes.DataNote")
CLEAN = "year,co2\n2000,987.5\n2001,1012.25\n2002,-3\n"
EXPECTED = pd.DataFrame({"year": [2000, 2001, 2002], "co2": [987.5, 1012.25, -3]})
PANEL = "Country,year,co2\nIndia,2000,1\nIndia,2001,2\nCôte d’Ivoire,2000,3\nNA,2000,4\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


@pytest.mark.parametrize("name", [name for name in TABLES if name != "flights"])
def test_bundled_tables_are_read_unchanged(name):
    table = read_table(table_path(name))
    pd.testing.assert_frame_equal(table, load(name))
    assert table.attrs["notes"] == []


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n\n") + ",,\n  \n",
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("1012.25", '"1,012.25"').replace("-", "−"),
        CLEAN.replace("1012.25", "1.01225E+03"),
        "sep=;\nyear;co2\n2000;987,5\n2001;1.012,25\n2002;-3",
        "year;co2\n2000;987,5\n2001;1\u00a0012,25\n2002;-3",
        "year;co2\n2000;987.5\n2001;1'012.25\n2002;-3",
        'year,co2\n2000,"987,5"\n2001,"1012,25"\n2002,-3',
    ],
)
def test_spellings_give_the_same_table(read, text):
    pd.testing.assert_frame_equal(read(text, "table.txt"), EXPECTED)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Emissions, India, 2000 to 2002\n\n" + CLEAN, "row 1 above the header"),
        ("Source,bp\nDate,2024-06-07\n" + CLEAN, "rows 1 to 2 above the header"),
        ("Details,Values\n" + CLEAN, "row 1 above"),
        (CLEAN.replace("co2\n", "co2\n,Mt\n"), "row 2 as units"),
        (CLEAN.replace("co2\n", "co2\nyr,Mt\n"), "row 2 as units"),
        (CLEAN + "Total,1996.75\n", "row 5 below the data: 'Total'"),
        (CLEAN + "\nSource: bp, 2021\nFigures are provisional, sorry\n", "rows 6 to 7 below"),
    ],
)
def test_what_surrounds_the_table_is_skipped_and_reported(read, text, note):
    with pytest.warns(DataNote, match=note):
        table = read(text)
    pd.testing.assert_frame_equal(table, EXPECTED)
    assert note in table.attrs["notes"][0]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("CO₂", "utf-8"), ("CO₂", "utf-8-sig"), ("排放", "utf-16"), ("Größe €", "cp1252")],
)
def test_encodings(read, name, encoding):
    table = read(CLEAN.replace("co2", name).encode(encoding))
    assert list(table) == ["year", name]
    assert bool(table.attrs["notes"]) == (encoding == "cp1252")


@pytest.mark.parametrize("separator", [",", ", "])
def test_two_whole_numbers_are_not_one_with_a_decimal_comma(read, separator):
    table = read("year,x\n2012,20\n2013,300\n".replace(",", separator), "table.txt")
    assert table.to_dict("list") == {"year": [2012, 2013], "x": [20, 300]}


@given(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=8))
def test_any_floats_survive_either_convention(tmp_path_factory, values):
    path = tmp_path_factory.mktemp("floats") / "table.csv"
    table = pd.DataFrame({"x": [0.25, *values], "label": "a; b, c"})
    for separator, decimal in (",.", ";,", "\t,"):
        table.to_csv(path, sep=separator, decimal=decimal, index=False)
        pd.testing.assert_frame_equal(read_table(path), table, check_exact=True)


def test_a_number_with_two_readings_is_settled_or_refused(read):
    text = "year;co2\n2000;1.234\n2001;987\n"
    with pytest.raises(InputError, match=r"'1.234' in 'co2' could be 1.234 or 1234"):
        read(text)
    assert read(text, decimal=".")["co2"][0] == 1.234
    assert read(text, decimal=",")["co2"][0] == 1234
    assert read("year;co2;gdp\n2000;1.234;0,5\n")["co2"][0] == 1234
    assert read("c;co2\nA;1.234\nB;0.5\n", where="c=A")["co2"][0] == 1.234
    with pytest.warns(DataNote, match="'1,234' in 'co2' as 1234"):
        assert read('year,co2\n2000,"1,234"\n')["co2"][0] == 1234


def test_text_codes_and_empty_cells_stay_what_they_are(read):
    table = read("name,shift,code,x\nNA,day,007,1\n=1+1,,010,n/a\nd,,,\nc,night,011,..\n")
    assert table["name"].tolist() == ["NA", "=1+1", "d", "c"]
    assert table["code"].dropna().tolist() == ["007", "010", "011"]
    assert table["shift"].isna().tolist() == [False, True, True, False]
    np.testing.assert_array_equal(table["x"], [1, np.nan, np.nan, np.nan])
    assert table.attrs["notes"] == ["Read 'n/a', '..' as empty."]


def test_text_among_numbers_is_reported_with_its_row(read):
    with pytest.warns(DataNote, match="'co2' has text among its numbers: 'about 3' in row 4"):
        read(CLEAN.replace("-3", "about 3"))


def test_repeated_and_empty_names_are_told_apart(read):
    assert list(read(",x,x\n0,1,2\n1,3,4\n")) == ["column 1", "x (column 2)", "x (column 3)"]


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("country= india ", [1, 2]),
        ("Country=Côte d'Ivoire", [3]),
        ({"country": "India", "YEAR": 2001}, [2]),
        ({"country": ["India", "NA"]}, [1, 2, 4]),
        (["country=India", "country=NA", "year<=2000"], [1, 4]),
        ("year>=2001", [2]),
    ],
)
def test_where(read, where, kept):
    assert read(PANEL, where=where)["co2"].tolist() == kept


def test_where_compares_dates(read):
    text = "date,x\n2020-03-31,1\n2020-06-30,2\n2021-03-31,3\n"
    assert read(text, where=["date>=2020Q2", "date<=2020"])["x"].tolist() == [2]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        (" \n,,\n", {}, "empty"),
        ("year,co2\n", {}, "no rows of data"),
        ("2000,1\n2001,2\n", {}, "no header"),
        ("India,2000,1\nIndia,2001,2\n", {}, "no header"),
        (bytes(range(256)), {}, "binary"),
        (b"PK\x03\x04 cut short", {}, "not a readable xlsx"),
        (CLEAN.replace("1012", "1,012"), {}, "Row 3 has 3 cells, but the header has 2"),
        (CLEAN + "2003", {}, "Row 5 has 1 cells"),
        (CLEAN.replace("1012", '"1012'), {}, "Row 3 has an unclosed quotation mark"),
        (CLEAN, {"sheet": "Data"}, "no sheets"),
        (CLEAN, {"decimal": ";"}, "decimal mark"),
        (PANEL, {"where": "country=Indai"}, "Did you mean 'India'"),
        (PANEL, {"where": "nation=India"}, "Unknown column 'nation'"),
        (PANEL, {"where": "India"}, "COLUMN=VALUE"),
        (PANEL, {"where": "year>=2050"}, "No row"),
        (PANEL, {"where": "country>=I"}, "to be numbers"),
    ],
)
def test_refusals_name_the_cause_in_one_line(read, content, options, message):
    with pytest.raises(InputError, match=message) as error:
        read(content, **options)
    assert "\n" not in str(error.value)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="no file"):
        read_table(tmp_path)


def test_years_across_become_a_column(read):
    text = "Name,Code,2000,2001 [YR2001],2002*,2002\nIndia,IND,1,2,3,50\nTotal,WLD,4,,6,100\n"
    expected = {"year": [2000, 2001, 2002], "India": [1, 2, 3], "Total": [4, np.nan, 6]}
    pd.testing.assert_frame_equal(read(text), pd.DataFrame(expected))
    chosen = read(text, where=["code=IND", "year>=2001"])
    assert chosen.to_dict("list") == {"year": [2001, 2002], "India": [2, 3]}


def test_turned_rows_are_named_by_the_label_that_varies(read):
    text = "Country,Series,2020Q1,2020Q2,2020Q3\nA,co2,1,2,3\nA,gdp,4,5,6\nB,co2,7,8,9\n"
    assert list(read(text, where="country=A")) == ["period", "co2", "gdp"]
    assert list(read(text)) == ["period", "A / co2", "A / gdp", "B / co2"]


def test_a_workbook_keeps_its_own_numbers_and_dates(workbook):
    rows = [[None, datetime.date(2020, k, 1), 1.234, f"{k},5"] for k in (1, 2, 3)]
    path = workbook(Notes=[["Read me"]], Data=[["Title"], [], [None, "date", "x", "y"], *rows])
    series = time_series(read_table(path), "x", ["y"])
    assert series.to_dict("list") == {"y": [1.5, 2.5, 3.5], "x": [1.234] * 3}
    assert series.index.equals(pd.period_range("2020-01", periods=3, freq="M"))


def test_a_workbook_of_several_tables_needs_a_sheet(workbook):
    path = workbook(Oil=[["x"], [1], [2]], Gas=[["x"], [3], [4]])
    with pytest.raises(InputError, match="Choose a sheet of the workbook: 'Oil', 'Gas'"):
        read_table(path)
    assert read_table(path, sheet="gas")["x"].tolist() == [3, 4]


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(cells.MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 500,000,000 bytes"):
        read_table(tmp_path / "large.csv")


def test_the_other_limits(read, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="20,000 columns"):
        read("a," * 20_001 + "\n1\n")
    with pytest.raises(InputError, match="5,000,000 rows"):
        read("a\n" + "1\n" * 5_000_000)
    monkeypatch.setattr(cells, "MAX_BYTES", 10_000)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 20_000)
    with pytest.raises(InputError, match="10,000 bytes"):
        read_table(tmp_path / "packed.xlsx")


@pytest.mark.parametrize(
    ("file", "options", "target", "span"),
    [
        (
            "owid-annual-co2-cement.csv",
            {"where": "Entity=India"},
            "annual co2 emissions from cement",
            (1928, 2021),
        ),
        ("owid-co2-data-2020.csv", {"where": ["country=India", "year>=1878"]}, "co2", (1878, 2018)),
        ("GCB2025v15_MtCO2_flat.csv", {"where": "country=China"}, "Total", (1907, 2024)),
        ("andrew-2018-cement-emissions.csv", {}, "India", (1900, 2016)),
        ("API_NY.GDP.TOTL.RT.ZS_DS2_en_csv_v2_362.csv", {}, "Thailand", (1970, 2021)),
    ],
)
def test_publishers_files(supplied, file, options, target, span):
    series = time_series(read_table(supplied(file), **options), target)
    assert list(series.index) == list(range(span[0], span[1] + 1))


def test_the_bp_workbook_agrees_with_the_bp_panel(supplied):
    book = read_table(
        supplied("bp-stats-review-2021-all-data.xlsx"), sheet="Carbon Dioxide Emissions"
    )
    panel = supplied("bp-stats-review-2021-consolidated-dataset-panel-format.csv")
    india = time_series(read_table(panel, where="Country=India"), "co2_mtco2")
    np.testing.assert_allclose(time_series(book, "India"), india, rtol=1e-6)


def test_the_flights_are_read_as_pandas_reads_them(supplied):
    path = supplied("kaggle_flights_nonstop.csv")
    with warnings.catch_warnings(action="error"):
        pd.testing.assert_frame_equal(read_table(path), pd.read_csv(path))


@pytest.mark.parametrize(
    "index", [["country", "year"], ["year", "country"], ["area", "country", "year"]]
)
@pytest.mark.parametrize("saved_again_as_csv", [False, True])
def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path, index, saved_again_as_csv):
    rows = [
        ("Asia", c, y, y + len(c)) for c in ("China", "India", "Laos") for y in range(2001, 2021)
    ]
    panel = pd.DataFrame(rows, columns=["area", "country", "year", "co2"])
    panel.set_index(index).sort_index().to_excel(path := tmp_path / "panel.xlsx")
    if saved_again_as_csv:
        pd.read_excel(path).to_csv(path := tmp_path / "panel.csv", index=False, float_format="%g")
    table = read_table(path, where="country=India")
    assert table["year"].tolist() == list(range(2001, 2021))
    assert (table["co2"] - table["year"]).eq(5).all()


def test_a_sparse_first_column_is_not_filled(tmp_path):
    (path := tmp_path / "sparse.csv").write_text("co2,year\n5,2001\n,2002\n,2003\n7,2004\n,2005\n")
    assert read_table(path)["co2"].count() == 2
