"""What an agent is told depends on the sprint, and not on the rest of the backlog."""

import pytest

from runner.sprint.session.choose_stories import MOST_STORIES
from tests.runner.sprint.conftest import QUESTION

STAGES = ("SCOPE", "REFINE", "PLAN", "EXECUTE", "FIX", "REVIEW")
# One task for all the stories. It fails twice, which calls for FIX. The blocker ends the run at its last prompt.
AGENT = f"""
    names = [story["id"] for story in brief["stories"]]
    contract = {{"deliverables": [{{"path": "a.txt"}}], "criteria": [{{"says": "It is there", "run": "cat a.txt"}}]}}
    work = {{"id": "T1", "title": "Write it", "stories": names, "instructions": "Write it", "contract": contract}}
    report = {{
        "REFINE": {{"summary": "They hold"}},
        "PLAN": {{"tasks": [work]}},
        "EXECUTE": {{"summary": "Written"}},
        "REVIEW": {{"blocker": {QUESTION}}},
    }}.get(stage)
    if stage == "EXECUTE" and brief["fix"]:
        Path("a.txt").write_text("a")
"""


def backlog(stories, epic_size):
    lines = ["# Backlog"]
    for number in range(stories):
        if epic_size and number % epic_size == 0:
            lines.append(f"\n## E{number // epic_size + 1} — An area")
        if number % (epic_size or stories) == 0:
            lines.append("\n| ID | Story | Pts | Status |\n|---|---|---|---|")
        lines.append(f"| S-{number + 1} | Story {number + 1} | 1 | To do |")
    return "\n".join(lines) + "\n"


def prompt_sizes(example, text):
    example.skip_to("start")
    example.configure(checks=[])
    example.commit({"backlog.md": text})
    example.agent(before=AGENT)
    example.to("blocker")
    return {stage: [len(prompt) for prompt in example.prompts(stage)] for stage in STAGES}


@pytest.mark.parametrize("epic_size", [25, 10_000, None], ids=["400 epics", "one epic", "no epics"])
def test_every_prompt_is_the_same_size_for_50_stories_and_for_10_000(example, epic_size):
    small, large = (prompt_sizes(example, backlog(stories, epic_size)) for stories in (50, 10_000))
    assert all(small.values())
    assert large == small


def test_a_huge_epic_is_taken_in_parts_unless_a_person_asks_for_more(example):
    example.commit({"backlog.md": backlog(60, 60)})
    assert f"at most {MOST_STORIES} stories" in example.to("G1")
    assert [story["id"] for story in example.facts()["stories"]] == [f"S-{n + 1}" for n in range(MOST_STORIES)]
    example("sprint", "abandon")
    assert "at most" not in example.to("G1", "--points", "55", name="s2")
    assert len(example.facts("s2")["stories"]) == 55
