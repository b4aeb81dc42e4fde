"""What a run's settings, data and readings do to a verdict."""

import pytest

from co2lib.report import Protocol, judge, readings
from co2lib.report.claims import Statement, claim_html

YES, NO = judge.fact(True, "Up."), judge.fact(False, "Down.")
FULL = {"runs": 30, "suite": "official", "optimizer": "gwo", "width": 10, "split": "random"}
FORKS = {"width": [10, 5], "split": ["random", "last"]}


def judged(judgement, basis="same data", ours=False, forks=None, **changes):
    protocol = Protocol(
        {"runs": 30, "suite": "official"}, {"optimizer": "gwo"}, forks or {}, (), basis
    )
    return Statement("a", "It <wins>", protocol, True, ours).judged(judgement, FULL | changes)


@pytest.mark.parametrize(
    "judgement, settings, verdict, basis",
    [
        (NO, {}, "not reproduced", "same data"),
        (NO, {"runs": 50}, "not reproduced", "same data"),
        (NO, {"runs": 29}, "inconclusive", "same data, cut budget"),
        (NO, {"suite": "generated"}, "inconclusive", "same data, cut budget"),
        (YES, {"runs": 29}, "reproduced", "same data, cut budget"),
        (YES, {"optimizer": "pso"}, "not testable", "same data, other settings"),
        (NO, {"basis": "your data"}, "not testable", "your data"),
        (NO, {"basis": "stand-in"}, "not reproduced", "stand-in"),
        (judge.number(1, 1), {"basis": "similar data"}, "not testable", "similar data"),
        (NO, {"ours": True, "optimizer": "pso"}, "does not hold", "same data, other settings"),
        (NO, {"ours": True, "runs": 3}, "inconclusive", "same data, cut budget"),
        (
            NO,
            {"ours": True, "runs": 3, "basis": "your data"},
            "does not hold",
            "your data, cut budget",
        ),
        (NO, {"forks": FORKS, "width": 5}, "not reproduced", "same data, another reading"),
    ],
)
def test_a_verdict_belongs_to_its_protocol(judgement, settings, verdict, basis):
    row = judged(judgement, **settings)
    assert (row["verdict"], row["basis"]) == (verdict, basis)


def test_a_page_has_one_verdict_the_full_protocols_with_its_basis():
    recorded = {"a": judged(NO, "stand-in")}
    cut = claim_html(judged(YES, "stand-in", runs=3), recorded)
    assert cut.count('class="co2-verdict') == 1 and ">not reproduced on a stand-in<" in cut
    assert "Recorded:</b> Down." in cut and "This run:</b> Up." in cut and "&lt;wins&gt;" in cut
    for settings in ({}, {"optimizer": "pso"}):
        assert "Recorded" not in claim_html(judged(YES, "stand-in", **settings), recorded)


@pytest.mark.parametrize(
    "others, settled, verdict",
    [
        ("reproduced", [], "reproduced"),
        ("inconclusive", [], "reproduced"),
        ("not reproduced", [], "inconclusive"),
        ("not reproduced", ["width"], "reproduced"),
    ],
)
def test_open_readings_that_disagree_decide_nothing(others, settled, verdict):
    protocol = Protocol(forks=FORKS, settled=settled)
    rows = [
        each | {"id": "a", "verdict": others if each["width"] == 5 else "reproduced"}
        for each in readings.combinations([protocol])
    ]
    found = readings.weighed(judged(YES, forks=FORKS), protocol, rows)
    assert (found["verdict"], found["basis"]) == (verdict, "same data, all readings")
    assert ("depends on the reading" in found["evidence"]) == (verdict == "inconclusive")
