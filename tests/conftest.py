import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

settings.register_profile("quick", max_examples=25, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    os.environ["CO2LIB_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def supplied():
    """A file or folder under CO2LIB_DATA. Other people's files are not in the repository."""

    def find(name):
        folder = os.environ.get("CO2LIB_DATA")
        if not folder or not Path(folder, name).exists():
            pytest.skip(f"needs {name} in the folder that CO2LIB_DATA names")
        return Path(folder, name).resolve()

    return find


@pytest.fixture
def kernel(tmp_path):
    """Runs a cell in a real kernel, as JupyterLab would, and returns what the cell showed."""
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.start_kernel(cwd=tmp_path, stderr=subprocess.DEVNULL)
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(60)

    def run(cell):
        shown = SimpleNamespace(html="", value="", error="")

        def collect(message):
            content = message["content"]
            shown.html += content.get("data", {}).get("text/html", "")
            shown.error += "\n".join(content.get("traceback", ()))
            if message["msg_type"] == "execute_result":
                shown.value = content["data"]["text/plain"]

        client.execute_interactive(cell, output_hook=collect, stop_on_error=False, timeout=120)
        return shown

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)
