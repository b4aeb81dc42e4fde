"""Judged claims, as rows of `claims.csv` and as HTML."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from co2lib.base.checks import unknown
from co2lib.report.judge import CONTRADICTED, SUPPORTED, UNTESTABLE, Judgement
from co2lib.report.protocol import BASES, OTHER_SETTINGS, YOUR_DATA, Protocol

Claim = Mapping[str, Any]
COLUMNS = ["id", "claim", "paper", "ours", "low", "high", "basis", "verdict", "evidence", "primary"]
ON_A_PAPER = {SUPPORTED: "reproduced", CONTRADICTED: "not reproduced"}
ON_OUR_QUESTION = {SUPPORTED: "holds", CONTRADICTED: "does not hold"}
OUTCOMES = {word: each for words in (ON_A_PAPER, ON_OUR_QUESTION) for each, word in words.items()}
_ON_WHAT = {"similar data": "on similar data", "stand-in": "on a stand-in"}


@dataclass(frozen=True)
class Statement:
    """One of a paper's claims, or with `ours` a question of our own, before it is judged."""

    key: str
    text: str
    protocol: Protocol
    primary: bool
    ours: bool

    def judged(self, judgement: Judgement, parameters: Mapping[str, Any]) -> Claim:
        """Its row of `claims.csv`, for a run with these parameters."""
        if self.protocol.basis not in BASES:
            raise unknown("basis", self.protocol.basis, BASES)
        basis = ", ".join([self.protocol.basis, *self.protocol.departures(parameters)])
        judgement = self.protocol.limited(judgement, parameters, self.ours)
        words = ON_OUR_QUESTION if self.ours else ON_A_PAPER
        row = {"id": self.key, "claim": self.text, "basis": basis, "primary": self.primary}
        row |= vars(judgement) | {"verdict": words.get(judgement.outcome, judgement.outcome)}
        return {column: row[column] for column in COLUMNS}


def full_protocols(claim: Claim, recorded: Mapping[str, Claim]) -> Claim | None:
    """The recorded claim that a page shows in place of this run's, if that fell short of it."""
    full = recorded.get(claim["id"])
    if not full or full["claim"] != claim["claim"] or full["basis"] == claim["basis"]:
        return None
    return None if {YOUR_DATA, OTHER_SETTINGS} & set(claim["basis"].split(", ")) else full


def badge(verdict: str, more: str = "") -> str:
    text = f"{verdict} {more}".strip()
    return f'<span class="co2-verdict {escape(verdict.replace(" ", "-"))}">{escape(text)}</span>'


def verdict_badge(claim: Claim) -> str:
    """A verdict that was reached on other data than the paper's says so wherever it appears."""
    data = claim["basis"].partition(",")[0]
    return badge(claim["verdict"], "" if claim["verdict"] == UNTESTABLE else _ON_WHAT.get(data, ""))


def claim_html(claim: Claim, recorded: Mapping[str, Claim]) -> str:
    """A claim beside its evidence: the full protocol's, and then this run's if that differs."""
    full = full_protocols(claim, recorded)
    evidence = _evidence(claim)
    if full:
        own = _evidence(claim, "This run")
        if full["evidence"].startswith(claim["evidence"]):
            own = _evidence({**claim, "evidence": "The same numbers."}, "This run")
        evidence = f"{_evidence(full, 'Recorded')}<br>{own}"
    return (
        f'<p class="co2-claim" id="claim-{escape(claim["id"])}">{verdict_badge(full or claim)} '
        f"<b>{escape(claim['claim'])}.</b><br>{evidence}</p>"
    )


def claims_table(claims: Iterable[Claim], recorded: Mapping[str, Claim], page: str = "") -> str:
    """A row per claim, with its verdict and numbers, linked to its place on `page`."""
    rows = []
    for claim in claims:
        full = full_protocols(claim, recorded)
        link = f'<a href="{page}#claim-{escape(claim["id"])}">{escape(claim["claim"])}</a>'
        evidence = _evidence(full, "Recorded") if full else _evidence(claim)
        rows.append(
            f"<tr><td>{link}<br>{evidence}</td><td>{verdict_badge(full or claim)}</td></tr>"
        )
    return f'<table class="co2-verdicts">{"".join(rows)}</table>' if rows else ""


def citation_html(claims: Iterable[Claim], page: str) -> str:
    """Recorded claims of another chapter. The links work on the site."""
    return "".join(
        f'<p class="co2-claim">{verdict_badge(claim)} <a href="{page}#claim-{escape(claim["id"])}">'
        f"{escape(claim['claim'])}</a>.<br>{_evidence(claim, 'Recorded')}</p>"
        for claim in claims
    )


def _evidence(claim: Claim, source: str = "") -> str:
    lead = f"<b>{source}:</b> " if source else ""
    words = f"{escape(claim['evidence'])} <i>{escape(claim['basis'])}</i>"
    return f'<span class="co2-evidence">{lead}{words}</span>'
