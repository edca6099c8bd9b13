import json
import shlex
import shutil
from pathlib import Path

import pytest

from backlog.operations.reporting import Report
from backlog.shell import here
from backlog.views.report.page import render_page
from runner.backlog_history import History
from tests.backlog.views.report.conftest import HOSTILE, PHONE, card_ids, fits, team_backlog


def page_of(path):
    project = here(path)
    Path("out.html").write_bytes(render_page(Report(project, "project", project.compile(), History(), None)))
    return "out.html"


def test_the_board_searches_and_filters_by_keyboard(visit, writeback):
    page = visit(page_of("after.md"))
    everything = card_ids(page)
    page.keyboard.press("/")
    page.keyboard.type("COLLIDE distinct")
    assert card_ids(page) == ["TD-002"]
    page.locator(".card summary").press("Enter")
    assert "after.md:24" in page.inner_text(".card")
    page.press("[name=words]", "Escape")
    assert card_ids(page) == everything
    page.locator(".epics a").first.press("Enter")
    assert card_ids(page) == ["TD-001", "TD-002", "TD-003"]
    page.check("[name=ready]")
    assert card_ids(page) == []


def test_search_matches_whole_ids_and_the_filters_come_back(visit):
    Path("backlog.md").write_text(team_backlog())
    page = visit(page_of("backlog.md"))
    for words, found in {"US-11": 1, "case 12": 1, "e2": 25, "Must": 30, "E6 area @ann": 9, "priority": 0}.items():
        page.fill("[name=words]", words)
        assert page.inner_text("output") == f"{found} of 150 shown", words
    page.fill("[name=words]", "")
    page.select_option("[name=owners]", label="ann")
    page.select_option("[name=labels]", label="api")
    chosen = card_ids(page)
    assert sorted(chosen) == ["US-120", "US-150", "US-30", "US-60", "US-90"]
    page.click(".next a[data-story=US-42]")
    assert card_ids(page) == ["US-42"]
    page.go_back()
    assert card_ids(page) == chosen
    page.goto("about:blank")
    page.go_back()
    assert (page.input_value("[name=owners]"), card_ids(page)) == ("=ann", chosen)


def test_a_card_has_its_whole_story_and_leads_to_what_it_needs_and_blocks(visit):
    Path("backlog.md").write_text(
        "## E1 — Base\n\n### S-1: Sign in\n\nStatus: done\n\n## E2 — Cart\n\n"
        "### S-2: Fill it\n\nStatus: todo\nDepends on: E1, S-1\n\n"
        "**Given** a cart\n**When** I add\n\n- [x] sketch\n- [ ] build\n\n```\nPOST /basket\n```\n\n"
        "| Size | Limit |\n|---|--:|\n| small | 3 |\n\n### S-3: Pay\n\nStatus: todo\nDepends on: S-2\n"
    )
    page = visit(page_of("backlog.md"))
    page.fill("[name=words]", "basket small sketch")
    page.click(".card summary")
    text = page.inner_text(".card .text")
    assert all(part in text for part in ("Given a cart\nWhen I add", "☑ sketch\n☐ build", "POST /basket", "small\t3"))
    assert page.locator(".needs li").all_inner_texts() == ["done Epic E1", "done S-1 Sign in"]
    page.click(".blocks a")
    assert page.locator(".needs li").all_inner_texts() == ["todo S-2 Fill it"]


def test_progress_and_lint_agree_with_the_commands(visit, backlogc):
    rows = "| S-1 | One | | | done |\n| S-2 | Two | 5 | S-9 | todo |\n| S-3 | Three | | | parked |\n"
    Path("backlog.md").write_text(f"## E1 — Cart\n\n| ID | Story | Pts | Depends on | Status |\n{'|---' * 5}|\n{rows}")
    page = visit(page_of("backlog.md"))
    assert page.inner_text(".tile").split("\n")[:3] == ["Complete", "50%", "by count, parked and dropped aside"]
    assert "1 parked" in page.inner_text(".epics")
    assert "S-9" in page.inner_text("#lint")
    backlogc("lint", "--update-baseline")
    assert "no new findings" in visit(page_of("backlog.md")).inner_text("#lint")


def test_markup_in_a_backlog_stays_text(visit):
    Path("backlog.md").write_text(
        f"## E1 — {HOSTILE}\n\n| ID | Story | Depends on | Status |\n|---|---|---|---|\n"
        f"| S-1 | {HOSTILE} | | todo |\n| S-2 | Plain | S-1 | {HOSTILE} |\n"
    )
    page = visit(page_of("backlog.md"))
    assert "<script>alert(1)</script>" in page.inner_text(".card")
    assert "<script>alert(1)</script>" in page.inner_text("#order")
    assert page.locator("img, main script:not(#cards), a:not([href^='#'])").count() == 0


def test_the_policy_stops_a_script_that_is_not_ours(visit, writeback):
    path = Path(page_of("after.md"))
    path.write_text(path.read_text().replace("<footer>", "<script>document.title = 'ran'</script><footer>"))
    assert visit(path).title() != "ran"
    assert "Content Security Policy" in visit.faults.pop()


@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_follows_the_colour_scheme_and_fits_a_phone(visit, scheme, is_light):
    Path("backlog.md").write_text(team_backlog().replace("| US-59 | ann", "| US-41, US-43, US-45, US-47 | ann"))
    page = visit(page_of("backlog.md"), color_scheme=scheme, **PHONE)
    red = page.evaluate(r"+getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]")
    assert (red > 128) == is_light
    assert fits(page)
    row = page.locator(".graph li:has([data-story=US-41])")
    assert "blocks US-42, US-60" in row.inner_text()
    assert row.bounding_box()["width"] > PHONE["viewport"]["width"] / 2


def test_ten_thousand_stories_are_drawn_a_page_at_a_time(visit):
    epics = (
        f"## E{epic + 1} — Epic\n\n| ID | Story | Pts | Status |\n|---|---|---|---|\n"
        + "".join(f"| S-{n} | Story number {n}. | 3 | todo |\n" for n in range(epic * 100 + 1, epic * 100 + 101))
        for epic in range(100)
    )
    Path("backlog.md").write_text("\n".join(epics))
    page = visit(page_of("backlog.md"))
    assert (len(card_ids(page)), page.inner_text("output")) == (50, "10,000 of 10,000 shown")
    page.click(".column.todo .more")
    assert len(card_ids(page)) == 100
    page.fill("[name=words]", "S-9876")
    assert card_ids(page) == ["S-9876"]


def test_gate_3_can_be_decided_from_its_page(visit, example):
    example.skip_to("G1")
    example.agent(after='if stage == "REVIEW": report["findings"][0]["severity"] = "Critical"')
    example("gate", "G1", "approve", "--response", HOSTILE)
    printed = example.to("G3")
    path = json.loads(example("run", "s1", "--json", status=3))["report"]
    assert path == ".backlogc/sprints/s1/report.html"
    assert path in printed

    page = visit(path, **PHONE)
    assert fits(page)
    assert page.inner_text("#decisions blockquote") == HOSTILE
    assert "F1: a Critical finding is neither fixed" in page.inner_text("#sprint > .alert")
    assert "A slug that is taken is never given" in page.inner_text(".results.searched")
    assert page.inner_text(".amendment") == f"Amendment A1 asked for at Gate 1\n{HOSTILE}"
    assert "Reviewer 2:" in page.inner_text("#review")
    assert page.inner_text("#commands dd").startswith("Waive the Critical F1")
    assert "Amendment A1 is met" in page.inner_text(".results.needs_review")
    assert "backlogc: searched 128 inputs" in page.text_content(".results.searched pre")
    assert "def slugify" in page.inner_text("#code tr:has(+ tr + .remark)")
    assert "Review findings from s1" in page.inner_text("#writeback-replan")
    assert "Review findings from s1" not in page.inner_text("#writeback-approve")
    assert page.locator("#cost tbody th").all_inner_texts() == ["SCOPE", "REFINE", "PLAN", "EXECUTE", "REVIEW", "Total"]

    commands = page.locator("#commands dt").all_inner_texts()
    for command in (commands[0], commands[-1]):
        example(*shlex.split(command)[1:])
    shutil.rmtree(".backlogc/receipts")
    example("report", "-o", "merged.html")
    page = visit("merged.html")
    assert page.inner_text("#sprint h2") == "Merged into main"
    assert "waiving F1" in page.inner_text("#decisions")
    assert "A slug that is taken is never given" in page.inner_text(".results.searched")
    assert page.get_attribute(".plot > svg", "aria-label") == "From 0 of 7 points done to 6 of 8"

    Path("other.md").write_text("- [ ] Another backlog's story\n")
    assert json.loads(example("report", "other.md", "-o", "other.html", "--json"))["sprint"] is None
