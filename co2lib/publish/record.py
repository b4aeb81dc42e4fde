"""The recorded run at the full protocols, and how a build compares with it."""

import datetime
import json
import math
import os
import platform
from pathlib import Path
from typing import Any

from co2lib.base.checks import InputError
from co2lib.publish import sources
from co2lib.publish.output import write_together
from co2lib.publish.results import read_claims
from co2lib.report.text import format_number

Claims = dict[str, list[dict[str, Any]]]
_FIELDS = ("id", "verdict", "ours", "low", "high")
_TIMING = ".timing"  # a claim with this id is about the machine too, so it may differ


def path() -> Path:
    return sources.root() / "book" / "recorded.json"


def recorded_claims() -> Claims:
    return json.loads(path().read_text("utf-8"))["claims"] if path().exists() else {}


def record(out: Path) -> None:
    """Make the build in `out` the recorded run."""
    claims = _built_claims(out)
    used = json.loads((out / "results" / next(iter(claims)) / "parameters.json").read_text("utf-8"))
    about = {
        "profile": "paper",
        "date": datetime.date.today().isoformat(),
        "hardware": f"{os.cpu_count()} cores, {_processor()}, {platform.system()}",
        "versions": used["versions"],
    }
    text = json.dumps(about | {"claims": claims}, ensure_ascii=False)
    text = text.replace('{"id"', '\n{"id"').replace(" \n", "\n") + "\n"
    write_together(path().parent, {path().name: text.encode()})


def differences(out: Path) -> tuple[int, list[str]]:
    """How many claims were compared, and a line for each that differs from the record."""
    built, recorded = _built_claims(out), recorded_claims()
    if not recorded:
        raise InputError(f"There is no recorded run at {path()}.")
    new, old = (
        {f"{chapter}.{claim['id']}": claim for chapter, rows in claims.items() for claim in rows}
        for claims in (built, recorded)
    )
    lines = [f"{key}: not in this build" for key in old if key not in new]
    lines += [f"{key}: not in the record" for key in new if key not in old]
    lines += [
        f"{key}: {_described(new[key])}, but recorded as {_described(old[key])}"
        for key in old
        if key in new and not key.endswith(_TIMING) and not _agree(new[key], old[key])
    ]
    return len(old | new), lines


def _agree(new: dict[str, Any], old: dict[str, Any]) -> bool:
    """The same verdict, and a number no further off than another processor's searches take it."""
    if new["verdict"] != old["verdict"]:
        return False
    if new["ours"] is None or old["ours"] is None:
        return True
    if old["low"] < old["high"]:  # a few seeds' range is narrower than what all seeds can give
        margin = max(old["high"] - old["low"], 0.01 * abs(old["ours"]))
        return old["low"] - margin <= new["ours"] <= old["high"] + margin
    # A count, a rank or a p-value sums up all seeds at once, and has no spread of its own.
    return math.isclose(new["ours"], old["ours"], rel_tol=0.25, abs_tol=1)


def _built_claims(out: Path) -> Claims:
    about = out / "results" / "build.json"
    if not about.exists():
        raise InputError(f"{out} holds no build. Run `co2lib build --profile paper` first.")
    build = json.loads(about.read_text("utf-8"))
    if build["profile"] != "paper" or build["changes"]:
        used = " with ".join([repr(build["profile"]), *build["changes"]])
        raise InputError(f"The record is of the profile 'paper', but {out} was built with {used}.")
    files = {chapter: out / "results" / chapter / "claims.csv" for chapter in sources.chapters()}
    return {
        chapter: [{field: _short(claim[field]) for field in _FIELDS} for claim in rows]
        for chapter, file in files.items()
        if file.exists() and (rows := read_claims(file.read_bytes()))
    }


def _short(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.7g}") if math.isfinite(value) else None
    return value


def _described(claim: dict[str, Any]) -> str:
    if claim["ours"] is None:
        return claim["verdict"]
    ours, low, high = (format_number(claim[field]) for field in ("ours", "low", "high"))
    return f"{claim['verdict']} at {ours}" + f" ({low} to {high})" * (low != high)


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.processor()} ({platform.machine()})"
