"""Choosing the cells that `--only` runs: some sections, and whatever those need from the others.

A section begins at a cell tagged `section:NAME`. The cells before the first section, and those
tagged `always`, belong to every run.
"""

import dis
from collections.abc import Iterable, Iterator
from types import CodeType

from co2lib.base.checks import chosen_labels
from co2lib.publish.sources import Source


def section_of_each_cell(source: Source) -> list[str]:
    sections, current = [], ""
    for cell in source.cells:
        begun = [tag.removeprefix("section:") for tag in cell["tags"] if tag.startswith("section:")]
        current = begun[0] if begun else current
        sections.append("" if "always" in cell["tags"] else current)
    return sections


def section_names(source: Source) -> list[str]:
    return list(dict.fromkeys(filter(None, section_of_each_cell(source))))


def checked_sections(source: Source, only: Iterable[str]) -> tuple[str, ...]:
    known = section_names(source)
    chosen = chosen_labels(f"section of {source.name}", only, known)
    return tuple(name for name in known if name in chosen)


def cells_to_run(source: Source, only: tuple[str, ...]) -> list[int]:
    """The positions of the cells to keep."""
    sections = section_of_each_cell(source)
    kept = {k for k, name in enumerate(sections) if not only or name in ("", *only)}
    needed: set[str] = set()
    for k, cell in reversed(list(enumerate(source.cells))) if only else ():
        reads, writes = names_in(cell["source"]) if cell["type"] == "code" else (set(), set())
        if k in kept or writes & needed:
            kept.add(k)
            needed = (needed - writes) | reads
    return sorted(kept)


def names_in(cell: str) -> tuple[set[str], set[str]]:
    """The global names that a cell needs from earlier cells, and those that it sets."""
    from IPython.core.inputtransformer2 import TransformerManager

    reads: set[str] = set()
    writes: set[str] = set()
    try:
        code = compile(TransformerManager().transform_cell(cell), "<cell>", "exec")
    except SyntaxError:
        return reads, writes  # running it will say so
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL") and step.argval not in writes:
            reads.add(step.argval)
        elif step.opname in ("STORE_NAME", "STORE_GLOBAL"):
            writes.add(step.argval)
    return reads | (set(_globals_of_functions(code)) - writes), writes


def _globals_of_functions(code: CodeType) -> Iterator[str]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            steps = dis.get_instructions(inner)
            yield from (s.argval for s in steps if s.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
            yield from _globals_of_functions(inner)
