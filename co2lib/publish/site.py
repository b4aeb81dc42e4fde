"""Rendering executed notebooks and the book's pages into a static site."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import nbformat
import yaml
from nbformat import NotebookNode

from co2lib.base.checks import InputError
from co2lib.publish.editing import presented
from co2lib.report.recorded import book_root

_JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"


def render(notebooks: Mapping[str, NotebookNode], profile: str) -> dict[str, bytes]:
    """The site's files. The sources are staged in a copy of the repository's layout."""
    with tempfile.TemporaryDirectory() as temporary:
        stage, root = Path(temporary, "source"), book_root()
        shutil.copytree(root / "book", stage / "book", copy_function=shutil.copyfile)
        shutil.copyfile(root / "_toc.yml", stage / "_toc.yml")
        config = _config(root, profile)
        (stage / "_config.yml").write_text(yaml.safe_dump(config), "utf-8")
        (stage / "notebooks").mkdir()
        for chapter, notebook in notebooks.items():
            path = stage / "notebooks" / f"{chapter}.ipynb"
            nbformat.write(_for_readers(notebook, config["repository"]["url"]), path)

        options = ["build", stage, "--path-output", temporary, "-W", "--keep-going", "-q"]
        done = subprocess.run(
            [sys.executable, "-c", _JUPYTER_BOOK, *map(str, options)], capture_output=True
        )
        if done.returncode:
            log = done.stderr.decode(errors="replace").replace(f"{stage}/", "")
            raise InputError(
                f"Jupyter Book found faults:\n{log.split('Traceback (most')[0] or log}"
            )
        html = Path(temporary, "_build", "html")
        paths = [path for path in sorted(html.rglob("*")) if path.is_file()]
        return {path.relative_to(html).as_posix(): path.read_bytes() for path in paths}


def _config(root: Path, profile: str) -> dict:
    config = yaml.safe_load((root / "_config.yml").read_text("utf-8"))
    config["execute"]["execute_notebooks"] = "off"
    config["sphinx"]["config"]["co2lib_profile"] = profile
    if config.setdefault("repository", {}).setdefault("url", ""):
        config["html"] |= {"use_repository_button": True, "use_edit_page_button": True}
        config["html"] |= {"use_issues_button": True}
        config["launch_buttons"] = {
            "notebook_interface": "jupyterlab",
            "binderhub_url": "https://mybinder.org",
            "colab_url": "https://colab.research.google.com",
        }
    return config


def _for_readers(notebook: NotebookNode, repository: str) -> NotebookNode:
    """As the page shows it. Its download installs the library from the book's own repository."""
    notebook = presented(notebook)
    for cell in notebook.cells:
        if "install" in cell.metadata.get("tags", ()):
            cell.source = cell.source.replace('repository = ""', f"repository = {repository!r}")
    return notebook
