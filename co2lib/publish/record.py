"""The recorded run at the full protocols, and `co2lib verify`: a diff against it."""

import datetime
import json
import math
import os
import platform
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from co2lib.base.checks import InputError
from co2lib.publish import sources
from co2lib.publish.diff import Difference, Output, difference, read_outputs
from co2lib.publish.output import write_together
from co2lib.report.claims import Claim
from co2lib.report.judge import INCONCLUSIVE, UNTESTABLE
from co2lib.report.recorded import record_path


def recorded() -> dict[str, Output]:
    return read_outputs(record_path()) if record_path().exists() else {}


def record(out: Path) -> None:
    """Make the build in `out` the recorded run."""
    built = _paper_build(out)
    about = {
        "format": 2,
        "profile": "paper",
        "date": datetime.date.today().isoformat(),
        "hardware": f"{os.cpu_count()} cores, {_processor()}, {platform.system()}",
        "versions": next(iter(built.values())).parameters["versions"],
        "claims": {name: _shortened(c.claims.values()) for name, c in built.items() if c.claims},
        "readings": {
            name: _shortened(pd.read_csv(each.tables["readings.csv"]).to_dict("records"))
            for name, each in built.items()
            if each.tables and "readings.csv" in each.tables
        },
    }
    # A line for each claim or reading, so that a change shows as one.
    text = json.dumps(about, ensure_ascii=False).replace("[{", "[\n{").replace("}, {", "},\n{")
    write_together(record_path().parent, {record_path().name: f"{text}\n".encode()})


def verify(out: Path) -> Difference:
    """How the build's claims differ from the recorded ones, by more than processors do."""
    built = _paper_build(out)
    if not recorded():
        raise InputError(f"There is no recorded run at {record_path()}.")
    return difference(recorded(), built, _within_reach)


def _within_reach(old: Claim, new: Claim) -> bool:
    """Whether a claim is no further off than another processor's searches take it."""
    verdicts = {old["verdict"], new["verdict"]}
    # An interval near its threshold can fall on either side, but a verdict may not turn round.
    if len(verdicts) > 1 and (INCONCLUSIVE not in verdicts or UNTESTABLE in verdicts):
        return False
    if old["low"] < old["high"]:  # a few seeds' range is narrower than what all seeds can give
        margin = max(old["high"] - old["low"], 0.01 * abs(old["ours"]))
        return old["low"] - margin <= new["ours"] <= old["high"] + margin
    # A count, a rank or a p-value sums up all seeds at once, and has no spread of its own.
    return math.isclose(new["ours"], old["ours"], rel_tol=0.25, abs_tol=1)


def _paper_build(out: Path) -> dict[str, Output]:
    about = out / "results" / "build.json"
    if not about.exists():
        raise InputError(f"{out} holds no build. Run `co2lib build --profile paper` first.")
    build = json.loads(about.read_text("utf-8"))
    if build["profile"] != "paper" or build["changes"]:
        used = " with ".join([repr(build["profile"]), *build["changes"]])
        raise InputError(f"The record is of the profile 'paper', but {out} was built with {used}.")
    built = read_outputs(out / "results")
    return {chapter: built[chapter] for chapter in sources.chapters() if chapter in built}


def _shortened(rows: Iterable[Claim]) -> list[Claim]:
    return [{key: _short(value) for key, value in row.items()} for row in rows]


def _short(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.7g}") if math.isfinite(value) else None
    return value


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.processor()} ({platform.machine()})"
