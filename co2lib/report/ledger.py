"""The claims that a notebook has judged so far, and their places on its page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from co2lib.base.checks import unknown
from co2lib.report import claims, exhibits, readings
from co2lib.report.claims import Claim, Statement
from co2lib.report.judge import Judgement
from co2lib.report.recorded import recorded_claims

JudgedUnder = Callable[..., Mapping[str, Judgement]]


@dataclass
class Ledger:
    """`chapter` is the name that the recorded run knows the notebook by."""

    chapter: str
    statements: dict[str, Statement] = field(default_factory=dict)
    _rows: dict[str, Claim] = field(default_factory=dict)
    _slots: dict[str, Any] = field(default_factory=dict)
    _readings: list[Claim] = field(default_factory=list)

    def add(self, statement: Statement, judgement: Judgement, parameters: Mapping) -> None:
        key = statement.key
        self.statements[key], self._rows[key] = statement, statement.judged(judgement, parameters)
        self._slots[key] = exhibits.placeholder()
        self._show(key)

    def judge_readings(
        self, judged_under: JudgedUnder, parameters: Mapping[str, Any], sections: Sequence[str]
    ) -> list[Claim]:
        """A row per reading and claim. Claims above change if the readings disagree on them."""
        protocols = [each.protocol for each in self.statements.values()]
        usual = {name: value for p in protocols for name, value in {**p.budget, **p.stated}.items()}
        changes = {
            name: value
            for name, value in parameters.items()
            if name == "seed" or usual.get(name, value) != value
        }
        rows: list[Claim] = []
        for reading in readings.combinations(protocols):
            command = readings.command(self.chapter, changes | reading, sections)
            for key, judgement in judged_under(**reading).items():
                if key not in self.statements:
                    raise unknown("claim", key, self.statements)
                row = dict(self.statements[key].judged(judgement, {**parameters, **reading}))
                row |= {"scale": judgement.scale, "command": command}
                row["basis"] = readings.without_reading(row["basis"])
                rows.append(reading | {column: row[column] for column in readings.COLUMNS})
        self._readings = rows
        for key in self._rows:
            self._show(key)
        return rows

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(map(self._weighed, self._rows), columns=claims.COLUMNS)

    def summary(self) -> str:
        """The primary claims, with the others folded below them."""
        groups: dict[str, list[Claim]] = {"": [], "The paper's other claims": [], "Our tests": []}
        any_primary = any(each.primary for each in self.statements.values())
        for key, each in self.statements.items():
            group = "Our tests" if each.ours else "The paper's other claims"
            groups[group if any_primary and not each.primary else ""].append(self._weighed(key))
        parts, recorded = [], recorded_claims(self.chapter)
        for heading, rows in groups.items():
            table = claims.claims_table(rows, recorded)
            folded = f"<details><summary>{heading} ({len(rows)})</summary>{table}</details>"
            parts.append(folded if heading and rows else table)
        return "".join(parts)

    def _weighed(self, key: str) -> Claim:
        if not any(row["id"] == key for row in self._readings):
            return self._rows[key]
        return readings.weighed(self._rows[key], self.statements[key].protocol, self._readings)

    def _show(self, key: str) -> None:
        html = claims.claim_html(self._weighed(key), recorded_claims(self.chapter))
        exhibits.show(html, slot=self._slots[key])
