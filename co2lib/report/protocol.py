"""What a run must have for a verdict to be the full protocol's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from co2lib.base.checks import unknown
from co2lib.report.judge import CONTRADICTED, INCONCLUSIVE, UNTESTABLE, Judgement
from co2lib.report.text import list_in_words

SAME_DATA, YOUR_DATA = "same data", "your data"
BASES = (SAME_DATA, "similar data", "stand-in", "official data", "bundled data", YOUR_DATA)
CUT, OTHER_SETTINGS, OTHER_READING = "cut budget", "other settings", "another reading"
MAIN_READING, ALL_READINGS = "main reading", "all readings"


@dataclass(frozen=True)
class Protocol:
    """The settings that a verdict belongs to, by the names of the chapter's parameters.

    Args:
        budget: The full protocol's values. With a smaller number, or another value such as a
            generated instance, nothing is refuted.
        stated: What the paper states. With another value, its claims are not testable.
        forks: The plausible values of what the paper leaves open, with our main reading first.
        settled: Those forks at which the paper's own printed numbers single out the main reading.
        basis: How near the data are to the paper's, if not as for the whole chapter.

    Examples:
        >>> full = Protocol(budget={"runs": 30}, forks={"hidden": [10, 5]})
        >>> full.departures({"runs": 3, "hidden": 5})
        ['cut budget', 'another reading']
    """

    budget: Mapping[str, Any] = field(default_factory=dict)
    stated: Mapping[str, Any] = field(default_factory=dict)
    forks: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    settled: Sequence[str] = ()
    basis: str = ""

    def departures(self, parameters: Mapping[str, Any]) -> list[str]:
        """How a run with these parameters falls short of it, in the words of a verdict's basis."""
        for name in (*self.budget, *self.stated, *self.forks):
            if name not in parameters:
                raise unknown("parameter", name, parameters)
        found = [CUT] if self._is_cut(parameters) else []
        if self._unlike_the_paper(parameters):
            return [*found, OTHER_SETTINGS]
        if any(parameters[name] != values[0] for name, values in self.forks.items()):
            return [*found, OTHER_READING]
        return [*found, MAIN_READING] if self.forks.keys() - set(self.settled) else found

    def limited(self, judgement: Judgement, parameters: Mapping[str, Any], ours: bool) -> Judgement:
        """What is left of a judgement, given the run's parameters and data.

        A question of `ours` can be asked of any data or method, and then has no full protocol.
        """
        changes, own_data = self._unlike_the_paper(parameters), self.basis == YOUR_DATA
        if judgement.outcome == UNTESTABLE or ours and (changes or own_data):
            return judgement
        if changes:
            outcome, why = UNTESTABLE, f"This run has {list_in_words(changes)}."
        elif own_data:
            outcome, why = UNTESTABLE, "These are not the paper's data."
        elif judgement.needs_papers_data and self.basis != SAME_DATA:
            outcome, why = UNTESTABLE, "Only the paper's own data can test its number."
        elif judgement.outcome == CONTRADICTED and self._is_cut(parameters):
            outcome, why = INCONCLUSIVE, "A cut budget refutes nothing."
        else:
            return judgement
        return replace(judgement, outcome=outcome).noting(why)

    def _is_cut(self, parameters: Mapping[str, Any]) -> bool:
        return any(
            parameters[name] != full if isinstance(full, str) else parameters[name] < full
            for name, full in self.budget.items()
        )

    def _unlike_the_paper(self, parameters: Mapping[str, Any]) -> list[str]:
        return [
            f"{name} = {parameters[name]} in place of {value}"
            for name, value in self.stated.items()
            if parameters[name] != value
        ]
