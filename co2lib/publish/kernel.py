"""Running one notebook with papermill, in a kernel of this same Python that can be stopped."""

import logging
import os
import sys
import tempfile
import threading
from collections.abc import Mapping
from typing import Any

import papermill
import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from co2lib.base.checks import InputError


class KernelDied(InputError):
    """The kernel did not start, or ended in the middle of a cell."""


class Kernels:
    """Starts kernels from any thread, and can end all that are running."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")  # older debuggers' chatter
        self.environment = {**os.environ, **environment}
        self._processes: list[Any] = []
        self._stopped = threading.Event()

    def stop(self) -> None:
        self._stopped.set()
        for process in self._processes:
            process.kill()  # its workers follow it

    def execute(
        self, notebook: NotebookNode, values: Mapping[str, Any], progress: str = ""
    ) -> NotebookNode:
        """The executed notebook. `progress` labels a bar, in a terminal."""
        logging.getLogger("papermill").setLevel(logging.CRITICAL)
        bar = progress and sys.stderr.isatty() and {"desc": progress, "leave": False}
        encrypt = zmq.has("curve") and hasattr(AsyncKernelManager, "transport_encryption")
        with tempfile.TemporaryFile() as log, tempfile.TemporaryDirectory() as scratch:
            try:
                return papermill.execute_notebook(
                    notebook,
                    None,
                    dict(values),
                    kernel_name="python3",
                    language="python",
                    progress_bar=bar or False,
                    config=Config(
                        {"KernelManager": {"transport_encryption": "auto"}} if encrypt else {}
                    ),
                    kernel_manager_class=self._manager(log, scratch),
                )
            except (DeadKernelError, RuntimeError) as error:
                log.seek(0)
                raise KernelDied(_cause_of_death(log.read(), error)) from None

    def _manager(self, log: Any, scratch: str) -> type:
        kernels = self
        # A profile of its own keeps a user's start-up scripts out. IPython fails without a home.
        environment = {"HOME": scratch} | self.environment | {"IPYTHONDIR": scratch}

        class Manager(AsyncKernelManager):
            async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
                # With no folders to search, "python3" is this interpreter, whatever is registered.
                self.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
                # A cell's messages are in its output, so the log matters only if the kernel dies.
                await super().start_kernel(**options, stderr=log, env=environment)
                kernels._processes.append(self.provisioner.process)  # type: ignore[union-attr]
                if kernels._stopped.is_set():
                    kernels.stop()

        return Manager


def _cause_of_death(log: bytes, error: Exception) -> str:
    lines = [line.strip() for line in log.decode(errors="replace").splitlines() if line.strip()]
    if lines:
        return f"the kernel died. Its last words: {' | '.join(lines[-4:])[-600:]}"
    if isinstance(error, DeadKernelError):
        return "the kernel died without a message, perhaps for lack of memory."
    return f"the kernel did not run: {error}"
