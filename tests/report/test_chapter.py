"""A chapter in a live kernel, with its cells run in any order."""

PARAMETERS = """\
seed: int = 0  # the seed (0 to 99)
data: str = "panel.csv"  # the table (a file, or: cement)
where: list[str] = ["country=Kenya"]  # the rows to keep
optimizer: str = "DE"  # the optimizer (any optimizer)"""
SET_UP = """\
from co2lib.report import Chapter, judge
chapter = Chapter("any name", globals())
table = chapter.read()"""
COMPUTE = "total = table[['co2']].sum()"
SHOW = "chapter.table(total, 'total', 'The sum.')"
PANEL = "country,year,co2\nKenya,2020,111\nPeru,2020,222\n"


def start(kernel, folder, parameters=PARAMETERS):
    (folder / "panel.csv").write_text(PANEL)
    return [kernel(cell) for cell in (parameters, SET_UP, COMPUTE, SHOW)]


def test_no_cell_shows_one_runs_numbers_under_anothers_parameters(kernel, tmp_path):
    assert ">111<" in start(kernel, tmp_path)[-1].html
    kernel("import math\nmine = total")
    assert not kernel(PARAMETERS).html and not kernel(SET_UP).error  # nothing has changed
    assert ">111<" in kernel(SHOW).html

    assert "where changed" in kernel(PARAMETERS.replace("Kenya", "Peru")).html
    assert "`chapter` was computed before a parameter changed" in kernel(SHOW).error
    kernel(SET_UP)
    assert "`total` was computed before a parameter changed" in kernel(SHOW).error
    kernel(COMPUTE)
    assert ">222<" in kernel(SHOW).html
    assert kernel("math.floor(earlier_results['mine'].item())").value == "111"
    assert "is not defined" in kernel("nonsense").error

    assert "where has changed" in kernel(f"where.append('year=2020')\n{SHOW}").error

    kernel(PARAMETERS), kernel(SET_UP), kernel(COMPUTE)
    (tmp_path / "panel.csv").write_text(PANEL.replace("111", "3333"))
    assert "Your file changed" in kernel(SET_UP).html
    assert "`total` was computed" in kernel(SHOW).error


def test_parameters_are_whatever_the_cells_that_ran_say(kernel, tmp_path):
    edited = PARAMETERS.replace("seed: int = 0", "seed = 10 * 2").replace('["country=Kenya"]', "[]")
    edited += "\nwidth: float = 1  # a new one (0 to 2)"
    assert not any(each.error for each in start(kernel, tmp_path, edited))
    expected = {"seed": 20, "data": "panel.csv", "where": [], "optimizer": "de", "width": 1.0}
    assert kernel(f"chapter.parameters == {expected}").value == "True"

    for mistake, message in [("width = 3", "at most 2"), ("width = 1\nseed = 100", "at most 99")]:
        kernel(mistake)
        first, second = kernel(SET_UP).error.splitlines()  # and no traceback
        assert message in first and "Chapter(" in second


def test_setting_up_again_keeps_the_claims(kernel, tmp_path):
    start(kernel, tmp_path)
    kernel("chapter.verdicts()\nchapter.question('a', 'It holds', judge.fact(True, 'Plainly.'))")
    kernel(SET_UP)
    assert "#claim-a" in kernel("chapter.finish('A test.')").html
