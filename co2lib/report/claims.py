"""Judged claims, as rows of `claims.csv` and as HTML."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from co2lib.base.checks import unknown
from co2lib.report.judge import (
    DOES_NOT_HOLD,
    HOLDS,
    NOT_REPRODUCED,
    NOT_TESTABLE,
    REPRODUCED,
    TIE,
    Judgement,
)

Claim = Mapping[str, Any]
COLUMNS = ["id", "claim", "paper", "ours", "low", "high", "basis", "verdict", "evidence"]
VERDICTS = (REPRODUCED, NOT_REPRODUCED, NOT_TESTABLE, HOLDS, DOES_NOT_HOLD)
BASES = ("same data", "similar data", "stand-in", "official data", "bundled data", "your data")


def claim_row(key: str, text: str, judgement: Judgement, basis: str, cut: bool) -> Claim:
    if basis not in BASES:
        raise unknown("basis", basis, BASES)
    stated = f"{basis}, cut budget" if cut else basis
    row = {"id": key, "claim": text, "basis": stated, **vars(judgement)}
    if basis == "stand-in" and not judgement.comparative:
        row["verdict"] = NOT_TESTABLE
        row["evidence"] += " A stand-in cannot confirm or refute a number."
    return {column: row[column] for column in COLUMNS}


def is_finding(claim: Claim) -> bool:
    """Whether it is the fair test's own, not the paper's."""
    return claim["verdict"] in (HOLDS, DOES_NOT_HOLD)


def badge(verdict: str, count: int | None = None) -> str:
    text = verdict if count is None else f"{verdict}: {count}"
    return f'<span class="co2-verdict {escape(verdict.replace(" ", "-"))}">{escape(text)}</span>'


def claim_html(claim: Claim) -> str:
    """A claim beside its evidence."""
    return (
        f'<p class="co2-claim" id="claim-{claim["id"]}">{badge(claim["verdict"])} '
        f"<b>{escape(claim['claim'])}.</b> {_evidence(claim)}</p>"
    )


def verdicts_html(
    claims: Iterable[Claim], page: str = "", recorded: Mapping[str, Claim] | None = None
) -> str:
    """The paper's claims, then the fair test's, each linked to its evidence on `page`."""
    claims, rows = list(claims), []
    for heading, findings in (("The paper says", False), ("We tested", True)):
        group = [claim for claim in claims if is_finding(claim) == findings]
        if group:
            more = "<th>Recorded full run</th>" if recorded else ""
            verdict = "This build" if recorded else "Verdict"
            rows.append(f"<tr><th>{heading}</th><th>{verdict}</th>{more}</tr>")
        for claim in group:
            link = f'<a href="{page}#claim-{claim["id"]}">{escape(claim["claim"])}</a>'
            # On its own page the evidence is a click away, but a tie must not pass for a win.
            tied = claim["evidence"].startswith(TIE)
            tie = " <i>(not first, but a statistical tie)</i>" if tied else ""
            cells = [link + (f"<br>{_evidence(claim)}" if page else tie), badge(claim["verdict"])]
            if recorded:
                full = recorded.get(claim["id"])
                cells.append(badge(full["verdict"]) if full else "–")
            rows.append("<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>")
    return f'<table class="co2-verdicts">{"".join(rows)}</table>' if rows else ""


def _evidence(claim: Claim) -> str:
    return f'<span class="co2-evidence">{escape(claim["evidence"])} <i>{claim["basis"]}</i></span>'
