"""What `co2lib diff` does: how the parameters, claims and tables of two outputs differ."""

import io
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from co2lib.base.checks import InputError
from co2lib.publish.results import read_claims
from co2lib.report.claims import Claim
from co2lib.report.text import format_number

# Timings are about the machine too, so they are not compared.
_TIMING_CLAIM = "timing"
_TIMING_COLUMN = re.compile(r"\((CPU )?s\)")
_ROUNDING = 1e-9


@dataclass
class Output:
    """One chapter's results. A recorded run has claims alone, so its `tables` are None."""

    claims: dict[str, Claim]
    parameters: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, Path] | None = None


@dataclass
class Difference:
    """A line for each thing that differs, and how many claims and tables agree."""

    lines: list[str] = field(default_factory=list)
    agreeing: dict[str, list[bool]] = field(default_factory=lambda: {"claims": [], "tables": []})

    @property
    def found(self) -> bool:
        return not all(all(each) for each in self.agreeing.values())

    def __str__(self) -> str:
        counts = [f"{sum(v)} of {len(v)} {kind} agree." for kind, v in self.agreeing.items() if v]
        return "\n".join([*self.lines, " ".join(counts) or "There are no claims or tables."])


def read_outputs(path: Path) -> dict[str, Output]:
    """The results of `run`, `build`, `sweep` or the recorded run, by chapter or grid point."""
    try:
        if path.is_file():
            recorded = json.loads(path.read_bytes())["claims"].items()
            return {name: Output({c["id"]: c for c in claims}) for name, claims in recorded}
        for pattern in ("claims.csv", "results/*/claims.csv", "*/claims.csv"):
            if folders := [file.parent for file in sorted(path.glob(pattern))]:
                return {_label(each, path): _read_folder(each) for each in folders}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} does not hold results as co2lib writes them: {error}") from None
    raise InputError(f"{path} holds no results: there is no claims.csv in it.")


def difference(
    old: Mapping[str, Output],
    new: Mapping[str, Output],
    agree: Callable[[Claim, Claim], bool] | None = None,
) -> Difference:
    """`agree` says whether two versions of a claim are close enough, if they need not be equal."""
    if len(old) == len(new) == 1:
        new = dict(zip(old, new.values()))  # a copy of a chapter may have another name
    elif 1 in (len(old), len(new)) and (shared := old.keys() & new.keys()):
        old, new = ({name: each[name] for name in shared} for each in (old, new))
    found = Difference()
    for name in {**old, **new}:
        a, b = old.get(name, Output({})), new.get(name, Output({}))
        if a.parameters and b.parameters:
            found.lines += [f"{name}: {line}" for line in _changes(a.parameters, b.parameters)]
        faults = {"claims": _claims(a.claims, b.claims, agree or _equal), "tables": _tables(a, b)}
        for kind, by_item in faults.items():
            found.agreeing[kind] += [not fault for fault in by_item.values()]
            found.lines += [f"{name}.{item}: {fault}" for item, fault in by_item.items() if fault]
    return found


def _described(claim: Claim) -> str:
    """A verdict with its number, such as "reproduced at 37.1 (36.9 to 38.0)"."""
    if pd.isna(claim["ours"]):
        return claim["verdict"]
    ours, low, high = (format_number(claim[key]) for key in ("ours", "low", "high"))
    spread = "" if low == high else f" ({low} to {high})"
    return f"{claim['verdict']} at {ours}{spread}"


def _label(folder: Path, top: Path) -> str:
    pages = [page.stem for page in folder.glob("*.html") if page.with_suffix(".ipynb").exists()]
    return pages[0] if folder == top and len(pages) == 1 else folder.resolve().name


def _read_folder(folder: Path) -> Output:
    rows = read_claims((folder / "claims.csv").read_bytes())
    used = folder / "parameters.json"
    parameters = json.loads(used.read_bytes()) if used.exists() else {}
    # The raw runs are left out, since the tables sum them up.
    paths = [p for p in sorted(folder.glob("*.csv")) if not p.name.endswith("-runs.csv")]
    tables = {path.name: path for path in paths if path.name != "claims.csv"}
    return Output({row["id"]: row for row in rows}, parameters, tables)


def _changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for name in {**old, **new}:
        a, b = old.get(name), new.get(name)
        if isinstance(a, dict) and isinstance(b, dict):
            yield from (f"{name}: {line}" for line in _changes(a, b))
        elif a != b:
            yield f"{name}: " + " -> ".join("unset" if v is None else repr(v) for v in (a, b))


def _claims(
    old: dict[str, Claim], new: dict[str, Claim], agree: Callable[[Claim, Claim], bool]
) -> dict[str, str]:
    def fault(key: str) -> str:
        if key in old and key in new:
            a, b = old[key], new[key]
            unnumbered = pd.isna(a["ours"]) or pd.isna(b["ours"])
            if key == _TIMING_CLAIM or (
                a["verdict"] == b["verdict"] if unnumbered else agree(a, b)
            ):
                return ""
        return " -> ".join(
            _described(each[key]) if key in each else "absent" for each in (old, new)
        )

    return {key: fault(key) for key in old | new}


def _equal(old: Claim, new: Claim) -> bool:
    close = math.isclose(old["ours"], new["ours"], rel_tol=1e-6)  # a record keeps seven digits
    return close and old["verdict"] == new["verdict"]


def _tables(old: Output, new: Output) -> dict[str, str]:
    if old.tables is None or new.tables is None:
        return {}
    faults = dict.fromkeys(old.tables, "only in the first")
    faults |= dict.fromkeys(new.tables, "only in the second")
    for name in old.tables.keys() & new.tables.keys():
        faults[name] = _table_fault(old.tables[name].read_bytes(), new.tables[name].read_bytes())
    return faults


def _table_fault(old: bytes, new: bytes) -> str:
    if old == new:
        return ""
    try:
        a, b = (pd.read_csv(io.BytesIO(each), dtype=str, na_filter=False) for each in (old, new))
    except ValueError:
        return "differs, and is not a table"
    if a.shape != b.shape or list(a) != list(b):
        return "has other rows or columns"
    a, b = (each[[c for c in each if not _TIMING_COLUMN.search(c)]] for each in (a, b))
    x, y = (each.apply(pd.to_numeric, errors="coerce").to_numpy(float) for each in (a, b))
    changed = a.ne(b).to_numpy() & ~np.isclose(x, y, rtol=_ROUNDING, atol=0)
    if not changed.any():
        return ""
    row, column = np.argwhere(changed)[0]
    cells = [
        repr(text.iat[row, column])
        if np.isnan(value[row, column])
        else format_number(value[row, column])
        for text, value in ((a, x), (b, y))
    ]
    first = f"{a.iat[row, 0]}, {a.columns[column]}: {' -> '.join(cells)}"
    return f"{changed.sum():,} of {changed.size:,} cells differ, such as {first}"
