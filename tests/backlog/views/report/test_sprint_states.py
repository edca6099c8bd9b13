from pathlib import Path

from tests.runner.sprint.conftest import QUESTION


def page(example):
    example("report", "-o", ".backlogc/out.html")
    return Path(".backlogc/out.html").read_text()


def test_a_blocker_shows_its_question_and_an_abandoned_sprint_its_answer(example):
    example.agent(before=f"report = {{'blocker': {QUESTION}}}")
    example("run", "s1", status=3)
    assert all(text in page(example) for text in ("Waiting for an answer", "2. Postgres", "backlogc resolve B1"))
    example("resolve", "B1", "1")
    example("sprint", "abandon")
    assert all(text in page(example) for text in ("Abandoned", "<blockquote>SQLite</blockquote>"))


def test_the_output_of_the_checks_is_found_from_any_folder(example, monkeypatch):
    example.skip_to("G3")
    Path("src").mkdir()
    monkeypatch.chdir("src")
    example("report", "-o", "out.html")
    assert "backlogc: searched 128 inputs\n" in Path("out.html").read_text()


def test_gate_3_stands_without_its_page_and_a_parked_page_sees_a_later_commit(example):
    example.skip_to("G2")
    Path(".backlogc/sprints/s1/report.html").mkdir()
    example("gate", "G2", "approve")
    printed = example.to("G3")
    assert "The page for Gate 3 was not written" in printed
    assert "on one page" not in printed
    example("gate", "G3", "replan", "--shape", "park")
    assert "would be refused" not in page(example)
    example.commit({"extra.py": ""}, example.worktree)
    assert "what G3 showed has changed" in page(example)
