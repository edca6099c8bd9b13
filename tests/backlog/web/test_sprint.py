import subprocess
from pathlib import Path

from playwright.sync_api import expect

from tests.backlog.views.report.conftest import HOSTILE
from tests.conftest import BIN
from tests.runner.sprint.conftest import QUESTION

WAITS_AND_ASKS = f"""
if stage == "PLAN" and once("asked"):
    (notes / "environment").write_text(json.dumps(dict(os.environ)))
    print("Reading the stories", flush=True)
    while not (notes / "go").exists():
        time.sleep(0.05)
    report = {{"blocker": {QUESTION}}}
"""


def test_a_sprint_is_decided_watched_and_answered(example, serve, open_tab):
    example.skip_to("G1")
    example.agent(before=WAITS_AND_ASKS)
    page = open_tab(server := serve())
    expect(page.locator("#gate")).to_contain_text("is this the right work?")
    page.fill("[data-to=gate] textarea", HOSTILE)
    example("sprint", "tell", "Mind the tests")
    expect(page.locator("#timeline")).to_contain_text("Mind the tests")
    page.click("[value=approve]")
    expect(page.locator("#decisions blockquote")).to_have_text(HOSTILE)

    with subprocess.Popen([BIN / "backlogc", "run", "s1"], stdin=subprocess.DEVNULL) as run:
        try:
            expect(page.locator("#activity")).to_contain_text("Reading the stories")
        finally:
            (example.notes / "go").touch()
    assert run.returncode == 3
    page.click("[value=answer]")
    expect(page.locator("[data-to=resolve] .alert")).to_contain_text("A blocker needs an answer")
    page.fill("[data-to=resolve] textarea", "2")
    page.click("[value=answer]")
    expect(page.locator("#decisions blockquote").last).to_have_text("Postgres")

    token = server.url.query.removeprefix("token=").encode()
    assert (example.notes / "environment").exists()
    assert [path for path in Path().rglob("*") if path.is_file() and token in path.read_bytes()] == []


def test_gate_3_has_the_checks_of_the_command_line(example, serve, open_tab, monkeypatch):
    example.skip_to("G2")
    example.agent(after='if stage == "REVIEW": report["findings"][0]["severity"] = "Critical"')
    example("gate", "G2", "approve")
    example.to("G3")
    journal = example.journal.read_bytes()
    waiver = {"sprint": "s1", "gate": "G3", "ruling": "approve", "waive": ["F1"], "words": "Rare"}
    with monkeypatch.context() as dispatch:
        dispatch.setenv("BACKLOGC_DISPATCH", "d1")
        assert "inside a dispatch" in serve().ask("/gate", waiver | {"seen": journal.count(b"\n")})[1]
    page = open_tab(server := serve())
    assert "has moved on" in server.ask("/gate", waiver | {"seen": journal.count(b"\n") - 1})[1]
    page.fill("[data-to=gate] textarea", "Rare")
    page.click("[value=approve]")
    expect(page.locator("[data-to=gate] .alert")).to_contain_text("a Critical finding is neither fixed")
    assert example.journal.read_bytes() == journal
    page.check("[name=waive]")
    page.click("[value=approve]")
    expect(page.locator("#decisions")).to_contain_text("G3 approved, waiving F1, by Tester")
    example("run", "s1")
    expect(page.locator("#sprint h2")).to_have_text("Merged into main")
    expect(page.locator(".column.done .card")).not_to_have_count(0)
