"""A run with nobody there. Whatever it does, Gate 3 is a person's."""

import json
from pathlib import Path

import pytest

from backlog.operations import running
from tests.runner.sprint.conftest import QUESTION
from tests.runner.sprint.test_recovery import restarted

NIGHT = ("run", "night", "--unattended", "--sprints")
ALL_DONE = {"SL-001": "done", "SL-002": "done", "SL-003": "done"}
DIES_AT_STARTS_AND_GATES = """
def append(journal, event, append=Journal.append):
    append(journal, event)
    if event.event in ("started", "gate_opened", "approved"): os.kill(os.getpid(), signal.SIGKILL)
Journal.append = append
"""


@pytest.fixture
def night(example):
    """Two sprints at their Gate 3, the second on the first."""

    def run(**settings):
        example.configure(checks=[], **settings)
        return example(*NIGHT, "3", status=3)

    return run


def decide(example, name, *decision, status=0):
    return example("gate", "G3", *(decision or ["approve"]), "--sprint", name, status=status)


def sprints(example):
    return {each["name"]: each["waiting_for"] for each in json.loads(example("sprint", "list", "--json"))["sprints"]}


def test_two_sprints_wait_at_gate_3_and_merge_in_order(example, night, git):
    example.agent(after="report['usage'] = {'usd': 0.5}")
    summary = night().partition("Cost in all")
    assert git("log", "-1", "--format=%s", "main") == "A person's change"
    assert sprints(example) == {"night": "G3", "night-2": "G3"}
    assert all(each in summary[0] for each in ("night: waiting for G3; cost: $3.50", "built on night", "no story is"))
    assert summary[2].startswith(": $6.50")
    assert "+def slugify" not in example.prompts("REVIEW", "night-2")[0]

    gate = example("sprint", "show", "night-2")
    for text in (gate, Path(".backlogc/sprints/night-2/report.html").read_text()):
        assert all(each in text for each in ("Gate 2 was delegated by Tester", "builds on sprint night"))
        assert "-p test_slug_cli.py" in text.partition("no one has approved")[2]
    assert "G1 delegated by Tester" in example("sprint", "log", "night")
    assert "night, which must be merged first" in decide(example, "night-2", status=1)

    decide(example, "night", "replan")
    decide(example, "night-2")
    assert "must be merged first" in example("run", "night-2", status=1)
    assert not Path("slugs.py").exists()
    example("run", "night")
    example("run", "night-2")
    assert example.statuses() == ALL_DONE | {"SL-004": "todo"}
    assert "No problems" in example("lint")
    assert "Delegated by Tester" in Path("docs/sprints/night-2/decisions.md").read_text()

    example("run", "later", status=3)
    assert sprints(example)["later"] == "G1"


def test_turning_one_down_says_what_that_means_for_those_above(example, night):
    night()
    assert "night-2. They wait until it is merged" in decide(example, "night", "replan", "--shape", "park")
    assert "night-2. Its work is in there" in example("sprint", "abandon", "night")
    assert "sprint abandon night-2" in decide(example, "night-2", status=1)


def test_a_fix_below_is_kept_and_finished_branches_hold_each_others_ticks(example, night, git):
    night(promote="branch")
    decide(example, "night", "replan", "--shape", "fix")
    example.agent(before="if task: Path('slugs.py').open('a').write('fixed = 1\\n'); report = {'summary': 'Fixed.'}")
    example("run", "night", status=3)
    for name in ("night", "night-2"):
        decide(example, name)
        example("run", name)
    git("merge", "--ff-only", "sprint/night-2")
    assert (example.statuses(), "fixed = 1" in Path("slugs.py").read_text()) == (ALL_DONE, True)


@pytest.mark.parametrize(
    ("script", "gate", "says"),
    [
        ("if stage == 'REFINE': report['ops'][0]['points'] = 5", "G1", "grows from 5 to 8 points, by more than 50%"),
        (
            "if stage == 'REFINE': report['ops'] += [{'op': 'set_status', 'story': 'SL-002', 'status': 'dropped'}]",
            "G1",
            "SL-002 would be dropped",
        ),
        (
            "if stage == 'PLAN': report['tasks'][1]['contract']['changes_tests'] = ['tests/*']",
            "G2",
            "T2 means to change existing tests: tests/*",
        ),
    ],
    ids=["growth", "drop", "tests"],
)
def test_some_things_stop_the_run_at_their_gate(example, night, script, gate, says):
    example.agent(after=script)
    assert says in night()
    assert sprints(example) == {"night": gate}


def test_the_delegation_ends_with_the_run_and_its_limit_is_a_setting(example, night):
    example.agent(
        after=f"""
        if stage == "REFINE": report["ops"][0]["points"] = 5
        if stage == "PLAN" and once("asked"): report = {{"blocker": {QUESTION}}}
    """
    )
    assert "B1: Which database?" in night(unattended_growth=0.6)
    example("resolve", "B1", "1")
    example("run", "night", status=3)
    assert (sprints(example), example.facts("night")["delegated"]) == ({"night": "G2"}, ["G1"])


@pytest.mark.parametrize(
    ("script", "says"),
    [
        ("if report.get('findings'): report['findings'][0]['severity'] = 'Critical'", "F1 is a Critical finding"),
        (
            "if stage == 'PLAN' and once('red'): report['tasks'][0]['contract']['commands'] = ['test ! -e docs']\n"
            "if task == 'repair-1': Path('tried').touch(); report = {'summary': 'Tried.'}",
            "its seal fails its checks",
        ),
    ],
    ids=["critical", "failing"],
)
def test_nothing_builds_on_an_unsound_sprint_but_other_work_goes_on(example, git, script, says):
    backlog = Path("backlog.md").read_text().replace("| 2 | S | SL-001 |", "| 2 | S | - |")
    example.commit({"backlog.md": backlog.replace("`python3 slug_cli.py TITLE` prints the slug.", "Keep accents")})
    example.configure(checks=[], attempts=1)
    example.agent(after=script)
    facts = json.loads(example(*NIGHT, "2", "--quick", "--json", status=3))
    assert says in facts["shown"]
    second = facts["sprints"][1]
    assert (second["waiting_for"], second["builds_on"], second["stories"][0]["id"]) == ("G3", None, "SL-003")
    assert git("merge-base", "sprint/night", "sprint/night-2") == git("rev-parse", "main")


def test_a_quota_is_waited_for_and_a_budget_is_for_the_whole_run(example, monkeypatch):
    monkeypatch.setattr(running, "_LEAST_WAIT", 0)
    example.configure(checks=[])
    example.agent(
        after="""
        report["usage"] = {"usd": 1}
        if once("quota"): report = {"quota_until": "2020-01-01T00:00:00Z"}
    """
    )
    summary = example(*NIGHT, "3", "--quick", "--budget", "4", status=3)
    assert sprints(example) == {"night": "G3", "night-2": "blocker"}
    assert "no further sprint is run: $4.00 is spent" in summary


def test_killed_at_each_start_and_gate_the_same_command_goes_on(example):
    example.configure(checks=[])
    assert restarted(DIES_AT_STARTS_AND_GATES, *NIGHT, "2", "--story", "next") == (3, 12)
    assert sprints(example) == {"night": "G3", "night-2": "G3"}
    assert [len(example.stages(name)) for name in ("night", "night-2")] == [6, 6]


def test_several_sprints_need_the_delegation(example):
    assert "--unattended" in example("run", "night", "--sprints", "2", status=2)
    assert not Path(".backlogc").exists()
