"""Every name on the library's page has an example, and it gives what it says."""

import doctest
import inspect
import pkgutil
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import co2lib

PAGE = (Path(__file__).parent.parent / "book" / "api.md").read_text("utf-8")
NAMES = re.findall(r"\.\. auto(?:function|class):: ([\w.]+)", PAGE)


def test_the_page_has_all_that_the_package_offers():
    offered = [name for name in co2lib.__all__ if not inspect.ismodule(getattr(co2lib, name))]
    assert {f"co2lib.{name}" for name in offered} <= set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_example(name, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    described = pkgutil.resolve_name(":".join(name.rsplit(".", 1)))
    names = {"co2lib": co2lib, "np": np, "pd": pd, "Path": Path, described.__name__: described}
    test = doctest.DocTestParser().get_doctest(inspect.getdoc(described), names, name, None, None)
    assert any(example.want for example in test.examples)
    if name == "co2lib.report.Chapter":
        kernel = request.getfixturevalue("kernel")
        kernel("from co2lib.report import Chapter")
        assert [kernel(each.source).value for each in test.examples][-1] == test.examples[
            -1
        ].want.strip()
    else:
        assert not doctest.DocTestRunner().run(test).failed
