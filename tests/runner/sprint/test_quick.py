from pathlib import Path

import pytest


def test_a_quick_sprint_is_three_dispatches_and_one_gate_that_shows_the_contract(example):
    shown = example("run", "s1", "--quick", status=3)
    assert (example.facts()["waiting_for"], example.stages()) == ("G3", ["PLAN", "EXECUTE", "REVIEW"])
    for text in (shown, Path(".backlogc/sprints/s1/report.html").read_text()):
        assert "-p test_slugify.py" in text.partition("no one has approved")[2]
    assert not Path("slugs.py").exists()
    example.finish()
    assert example.statuses() == {"SL-001": "done", "SL-002": "todo", "SL-003": "todo"}
    assert example.facts()["stories"][0]["proof"] == "verified"


def test_the_evidence_is_as_strict(example):
    example.agent(after="if stage == 'PLAN': report['tasks'][0]['contract']['criteria'][0]['run'] = 'test -d tests'")
    assert "no criterion could have failed" in example.to("G3", "--quick")
    assert example.facts()["stories"][0]["proof"] == "unproven"


def test_a_title_becomes_a_story_only_at_the_merge_under_an_id_that_is_free_then(example, git):
    example.to("G3", "--quick", "--title", "Keep accents | all of *them*", "--epic", "E1")
    assert (git("status", "--porcelain"), "SL-004" in example.statuses()) == ("", False)
    example("add", "A colleague's story")
    example.commit({"backlog.md": Path("backlog.md").read_text()})
    assert "is SL-005 in the backlog, and no longer SL-004" in example.finish()
    assert [example.statuses()[name] for name in ("SL-004", "SL-005")] == ["todo", "done"]
    assert "No problems" in example("lint")


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--title", "Keep accents"], "--quick --title"),
        (["--quick", "--title", " "], "title is empty"),
        (["--quick", "--title", "Keep accents", "--story", "SL-001"], "the one story"),
        (["--quick", "--story", "SL-001", "--story", "SL-002"], "takes one story"),
    ],
)
def test_a_refused_start_creates_nothing(example, options, says):
    assert says in example("run", "s1", *options, status=2)
    assert not Path(".backlogc").exists()
