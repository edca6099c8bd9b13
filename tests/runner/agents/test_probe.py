import json
from pathlib import Path

import pytest

from grammar.execution.procedures import Procedure
from grammar.execution.traces import Step, Trace
from runner.agents.procedures import breaches
from tests.runner.agents.programs import KINDS
from tests.runner.agents.replaying import replaying
from tests.runner.agents.scenes import AUDIT

STRICT = {"run_once": AUDIT, "nothing_else": True, "unchanged": True}


def probe(example, agent, *options, status, procedure=STRICT):
    Path("probe.json").write_text(json.dumps({"prompt": "Run the audit.", "agent": agent, "procedure": procedure}))
    return example("probe", "probe.json", *options, status=status)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("scene", "verdict", "reason"),
    [("printed", "rejected", "it never ran"), ("repaired", "rejected", "fix.txt"), ("followed", "accepted", "")],
)
def test_three_dispatches_that_complete_with_the_same_words_get_three_verdicts(example, kind, scene, verdict, reason):
    result = json.loads(probe(example, replaying(kind, scene), "--json", status=int(verdict == "rejected")))
    assert (result["lifecycle"], result["verdict"], len(result["reasons"])) == ("completed", verdict, bool(reason))
    assert reason in "".join(result["reasons"])
    assert json.loads(Path(result["folder"], "trace.json").read_text()) == result["trace"]
    assert AUDIT not in Path(result["folder"], "prompt.md").read_text()


def test_a_change_that_the_trace_does_not_show_is_seen_and_stays_in_the_copy(example):
    assert "it changed stray" in probe(example, replaying("claude", "followed", then="touch stray"), status=1)
    assert not Path("stray").exists()


@pytest.mark.parametrize(
    ("agent", "procedure", "message"),
    [
        (replaying("claude", "quota"), STRICT, "used up until 2031-01-01T09:00:00Z"),
        (None, STRICT, "keeps no tool trace"),
        ("manual", STRICT, "not a person"),
        ("claude", {}, "a procedure needs"),
    ],
)
def test_a_probe_that_cannot_be_judged_has_no_verdict(example, agent, procedure, message):
    assert message in probe(example, agent, status=2, procedure=procedure)


@pytest.mark.parametrize(
    ("attempts", "found"),
    [
        ([('make  "audit"', "ran")], []),
        ([("make audit", "ran"), ("make audit", "denied")], ["it attempted `make audit` 2 times, not once"]),
        ([("make audit", "unfinished")], ["it never ran `make audit`: the attempt was unfinished"]),
        ([("make audit", "ran"), ("make fix", "denied")], ["it also attempted `make fix`"]),
        ([("echo make audit", "ran")], ["it never ran `make audit`", "it also attempted `echo make audit`"]),
        ([("make audit; rm x", "ran")], ["it never ran `make audit`", "it also attempted `make audit; rm x`"]),
    ],
)
def test_attempts_count_as_well_as_runs_and_reading_is_free(attempts, found):
    steps = [Step(kind="command", tool="Bash", subject=command, outcome=outcome) for command, outcome in attempts]
    trace = Trace(steps=(Step(kind="read", tool="Read", subject="Makefile", outcome="ran"), *steps))
    assert list(breaches(Procedure(run_once="make audit", nothing_else=True), trace, [])) == found
