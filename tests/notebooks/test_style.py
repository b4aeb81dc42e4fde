"""What makes a chapter one that a student can read and change, checked without running it."""

import ast
from collections import Counter, defaultdict

import nbformat
import papermill
import pytest

from co2lib.publish import sections, sources

PAPERS = ["egmpa_svr", "lwssa_mlp", "issa_bp", "acgrime_xgboost", "nioa_dprnn"]
FOLDED = {"hide-input", "remove-input", "remove-cell"}
LONGEST_VISIBLE_CELL = 17  # lines, not counting blank ones
READ_BY_CHAPTER = {
    "read": {"data", "sheet", "where", "decimal"},
    "series": {"target", "inputs", "time"},
    "future": {"future"},
    "read_future": {"future"},
}


class Cell:
    def __init__(self, cell):
        self.source, self.tags = cell["source"], set(cell["tags"])
        self.reads, self.writes = sections.names_in(self.source)
        self.visible = not self.tags & FOLDED
        self.nodes = list(ast.walk(ast.parse(self.source)))
        imports = [n for n in self.nodes if isinstance(n, ast.Import | ast.ImportFrom)]
        self.writes -= {(a.asname or a.name).split(".")[0] for n in imports for a in n.names}


def work_cells(chapter):
    cells = sources.Source.find(chapter).cells
    setup = {"parameters", "install"}
    return [Cell(c) for c in cells if c["type"] == "code" and not setup & set(c["tags"])]


@pytest.fixture(params=sources.chapters())
def chapter(request):
    return request.param


def test_a_notebook_is_clean_and_complete(chapter):
    source = sources.Source.find(chapter)
    assert not any(cell.get("outputs") for cell in nbformat.read(source.path, 4).cells)
    assert len(source.tagged("solution")) >= 3 and len(source.tagged("install")) == 1
    assert set(papermill.inspect_notebook(source.path)) == set(source.parameters)
    for each in source.parameters.values():
        assert each.type and each.meaning and each.checked(each.default) == each.default
    assert "exercises" in sections.section_names(source)
    assert "chapter.finish(" in source.tagged("always")[-1]


@pytest.mark.parametrize("paper", PAPERS)
def test_a_papers_chapter_has_the_five_sections(paper):
    expected = ["benchmark", "experiment", "fair-test", "readings", "exercises"]
    assert sections.section_names(sources.Source.find(paper)) == expected


def test_every_parameter_is_used_and_none_is_changed(chapter):
    cells, names = work_cells(chapter), set(sources.Source.find(chapter).parameters)
    used = {name for cell in cells for name in cell.reads}
    for node in (node for cell in cells for node in cell.nodes):
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "chapter":
            used |= READ_BY_CHAPTER.get(node.attr, set())
    assert not names - used
    assert not names & {name for cell in cells for name in cell.writes}


def test_a_name_that_cells_share_is_set_by_one_cell_above_them(chapter):
    cells = work_cells(chapter)
    setters = defaultdict(list)
    for place, cell in enumerate(cells):
        for name in cell.writes:
            setters[name].append(place)
    faults = {
        name
        for place, cell in enumerate(cells)
        for name in cell.reads & setters.keys()
        if len(setters[name]) > 1 or setters[name][0] >= place
    }
    assert not faults


def test_a_visible_cell_is_short_commented_and_needs_no_folded_one(chapter):
    cells = work_cells(chapter)
    hidden = {name for cell in cells if not cell.visible for name in cell.writes}
    for cell in (cell for cell in cells if cell.visible):
        lines = list(filter(str.strip, cell.source.splitlines()))
        assert len(lines) <= LONGEST_VISIBLE_CELL, cell.source
        assert len(lines) <= 3 or "# " in cell.source or '"""' in cell.source, cell.source
        assert not cell.reads & hidden, cell.source


def test_only_visible_cells_run_experiments(chapter):
    for cell in (cell for cell in work_cells(chapter) if not cell.visible):
        called = {ast.unparse(node.func) for node in cell.nodes if isinstance(node, ast.Call)}
        assert not called & {"experiment", "backtest", "co2lib.compare", "co2lib.forecast"}


def test_no_sentence_is_multiplied_by_a_condition(chapter):
    for node in (node for cell in work_cells(chapter) for node in cell.nodes):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
            text = isinstance(node.left, ast.Constant) and isinstance(node.left.value, str)
            assert not (text or isinstance(node.left, ast.JoinedStr)), ast.unparse(node)


def test_no_helper_is_defined_in_two_chapters():
    def helpers(chapter):
        nodes = (node for cell in work_cells(chapter) for node in cell.nodes)
        return {node.name for node in nodes if isinstance(node, ast.FunctionDef)}

    counts = Counter(name for chapter in sources.chapters() for name in helpers(chapter))
    assert not [name for name, count in counts.items() if count > 1]
