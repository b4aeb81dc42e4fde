"""A paper's claims under every plausible reading of it: the rows, and what they do to a verdict."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from co2lib.report.claims import OUTCOMES, Claim
from co2lib.report.judge import INCONCLUSIVE, UNTESTABLE
from co2lib.report.protocol import ALL_READINGS, MAIN_READING, OTHER_READING, Protocol
from co2lib.report.text import list_in_words

Reading = dict[str, Any]
# A row of `readings.csv` has a column for each fork, and then these.
COLUMNS = ["id", "scale", "paper", "ours", "low", "high", "basis", "verdict", "evidence", "command"]


def combinations(protocols: Iterable[Protocol]) -> Iterator[Reading]:
    """Every combination of the protocols' forks, with the main reading first."""
    forks = {name: values for each in protocols for name, values in each.forks.items()}
    return (dict(zip(forks, values)) for values in product(*forks.values()))


def reading_of(row: Claim) -> Reading:
    return {name: value for name, value in row.items() if name not in COLUMNS}


def as_typed(value: Any) -> str:
    """A value as it is written on the command line."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def command(chapter: str, changes: Mapping[str, Any], sections: Sequence[str]) -> str:
    """The command that runs one reading."""
    words = ["co2lib", "run", chapter, "--profile", "paper"]
    for name, value in changes.items():
        words += ["-p", f"{name}={as_typed(value)}"]
    for section in sections:
        words += ["--only", section]
    return shlex.join([*words, "--out", f"results/{chapter}-reading"])


def weighed(claim: Claim, protocol: Protocol, rows: Iterable[Claim]) -> Claim:
    """The main reading's verdict, unless the open readings disagree: then it is inconclusive."""
    if MAIN_READING not in claim["basis"] or claim["verdict"] == UNTESTABLE:
        return claim
    verdicts = {
        tuple(row[name] for name in protocol.forks): row["verdict"]
        for row in rows
        if row["id"] == claim["id"]
        and all(row[name] == protocol.forks[name][0] for name in protocol.settled)
    }
    counts = Counter(verdicts.values())
    tally = list_in_words(f"{verdict} in {count}" for verdict, count in counts.most_common())
    disagree = len({OUTCOMES[verdict] for verdict in counts if verdict in OUTCOMES}) > 1
    lead = "The verdict depends on the reading. Of" if disagree else "Of"
    return {
        **claim,
        "verdict": INCONCLUSIVE if disagree else claim["verdict"],
        "basis": claim["basis"].replace(MAIN_READING, ALL_READINGS),
        "evidence": f"{claim['evidence']} {lead} {len(verdicts)} readings, it is {tally}.",
    }


def without_reading(basis: str) -> str:
    """A row of readings names its reading itself."""
    return ", ".join(w for w in basis.split(", ") if w not in (MAIN_READING, OTHER_READING))
