"""Find a running notebook's parameters, and set stale results aside when they change."""

import ast
import inspect
from collections.abc import Callable
from html import escape
from typing import Any

from IPython import get_ipython

from co2lib.base.checks import InputError
from co2lib.report import exhibits
from co2lib.report.parameters import Parameter, assignments, declared

EARLIER = "earlier_results"


class LiveNotebook:
    """Puts results out of reach once a parameter changes, so that no cell can mix two runs."""

    _only: "LiveNotebook | None" = None

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.chapter: Any = None
        self.changes: Callable[[], list[str]] = list
        self._opening_cells = len(shell.user_ns["In"])
        self._opening_names = set(shell.user_ns)
        shell.events.register("post_run_cell", self.check)
        shell.set_custom_exc((NameError,), self._explain)

    @classmethod
    def current(cls) -> "LiveNotebook":
        if not (shell := get_ipython()):
            raise InputError("A chapter runs in Jupyter, in IPython or through `co2lib run`.")
        if cls._only is None or cls._only.shell is not shell:
            cls._only = cls(shell)
        return cls._only

    def parameters(self) -> dict[str, Parameter]:
        """Those in the cells that ran, whatever file they came from.

        A parameters cell holds nothing but assignments and imports. Some line has a type and a
        comment, or else it ran before the first `Chapter` and calls no function.
        """
        names = self.shell.user_ns
        cells = [
            cell
            for number, cell in enumerate(names["In"])
            if _sets_parameters(cell, early=number < self._opening_cells)
        ]
        return {
            name: each
            for name, each in declared(cells).items()
            if name in names and (each.type or isinstance(names[name], int | float | str | list))
        }

    def check(self, _: Any = None) -> None:
        """After each cell: if a parameter has changed, set aside what the old values gave."""
        if changed := self.changes():
            self.set_aside(", ".join(changed))

    def set_aside(self, what: str) -> None:
        names = self.shell.user_ns
        kept = self._opening_names | self.shell.user_ns_hidden.keys() | self.parameters().keys()
        stale = [name for name in names.keys() - kept - {EARLIER} if _is_result(name, names[name])]
        names.setdefault(EARLIER, {}).update({name: names.pop(name) for name in stale})
        self.chapter, self.changes = None, list
        exhibits.note(
            f"<b>{escape(what)} changed.</b> What the other cells show is from before. "
            "Run the chapter again from the top."
        )

    def _explain(self, shell: Any, kind: type, error: Any, trace: Any, **_: Any) -> None:
        if error.name in shell.user_ns.get(EARLIER, ()):
            error = InputError(
                f"`{error.name}` was computed before a parameter changed. Run the cells above "
                f"again. Its old value is in {EARLIER}[{error.name!r}]."
            )
        shell.showtraceback((type(error), error, trace))


def _sets_parameters(cell: str, early: bool) -> bool:
    try:
        tree = ast.parse(cell)
    except SyntaxError:
        return False
    imports = [line for line in tree.body if isinstance(line, ast.Import | ast.ImportFrom)]
    if len(list(assignments(cell))) + len(imports) < len(tree.body):
        return False
    if any(each.type and each.meaning for each in declared([cell]).values()):
        return True
    return early and not any(isinstance(node, ast.Call) for node in ast.walk(tree))


def _is_result(name: str, value: Any) -> bool:
    """Whether it may depend on the parameters. What was imported does not."""
    if inspect.isclass(value) or inspect.isfunction(value):
        return value.__module__ == "__main__"
    return not (name.startswith("_") or inspect.ismodule(value))
