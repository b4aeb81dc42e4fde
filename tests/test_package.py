import ast
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import co2lib

REPOSITORY = Path(__file__).parent.parent
LAYERS = "cli publish report evaluation models optimizers search plots problems data base".split()  # noqa: SIM905


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def test_the_wheel_runs_a_chapter_outside_the_checkout(tmp_path):
    python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=REPOSITORY)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "installed")}}
    root = python(
        "-c", "from co2lib.report.recorded import book_root; print(book_root())", **elsewhere
    )
    assert Path(root.strip()) == tmp_path / "installed" / "co2lib" / "_book"
    python("-m", "co2lib", "run", "primer", "-p", "runs=5", "-p", "evaluations=300", **elsewhere)
    assert "co2-swarm" in (tmp_path / "_build/runs/primer/primer.html").read_text("utf-8")


def test_heavy_packages_load_only_when_used():
    def loaded(code):
        return set(python("-c", f"import sys; {code}; print(*sys.modules)").split())

    assert not loaded("import co2lib.cli") & {"numpy", "pandas", "numba"}
    light = "import co2lib as c; c.compare, c.forecast, c.methods(), c.models.MetaheuristicSearchCV"
    assert not loaded(light) & {"torch", "xgboost", "sphinx", "optuna"}


def test_a_part_imports_only_the_parts_below_it():
    package = Path(co2lib.__file__).parent
    for path in package.glob("*/**/*.py"):
        allowed = LAYERS[LAYERS.index(path.relative_to(package).parts[0]) :]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("co2lib"):
                parts = node.module.split(".")[1:2] or [name.name for name in node.names]
                assert set(parts) <= set(allowed), path


def test_every_imported_package_is_declared():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {re.match(r"[\w-]+", each)[0] for each in project["dependencies"]}
    imported = set()
    for path in (REPOSITORY / "co2lib").rglob("*.py"):
        imported |= set(
            re.findall(r"^ *(?:from (?=\S+ import)|import )(\w+)", path.read_text("utf-8"), re.M)
        )
    providers = packages_distributions()
    for module in imported - sys.stdlib_module_names - {"co2lib", "distributed"}:
        assert declared & {name.lower().replace("_", "-") for name in providers[module]}, module
