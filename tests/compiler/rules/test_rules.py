import pytest

from compiler.compilation import compile_files
from compiler.lint import lint
from compiler.rules import RULES
from tests.compiler.samples import compiled, rules, written, wrong_figures


def table(*rows):
    return written("table", *rows)


CART = "## Epic 1: Cart\n\n" + table(("A-1", 3, "done"), ("A-2", 5, "todo"))
PAY = "## Epic 2: Pay\n\n" + table(("A-3", 2, "todo"))
SUMMARY = "| Epic | Points |\n|-|-|\n| Epic 1 | 8 |\n"
FAULTS = {
    "ambiguous-date": "- [ ] A-1: Cart\n  - Due: 03/04/2026\n",
    "broken-front-matter": "---\nid: A-1\nstatus: todo\ntitle: Cart: the one\n---\n",
    "broken-row": CART.replace("Build A-2", "Export csv | tsv"),
    "build-order": "## Epic 1: Cart\n\n" + table(("A-1", 3, "todo", "A-3")) + PAY,
    "conflict-marker": "<<<<<<< ours\n\n" + CART,
    "dependency-cycle": table(("A-1", 1, "todo", "A-2"), ("A-2", 1, "todo", "A-1")),
    "done-before-dependency": table(("A-1", 1, "todo"), ("A-2", 1, "done", "A-1")),
    "duplicate-id": CART.replace("| A-2 |", "| A-1 |"),
    "epic-not-in-summary": f"{SUMMARY}\n{CART}{PAY}",
    "mention-disagrees": CART + "## Sprint 1\n\n- A-2 Build A-2 (8 pts)\n",
    "no-stories": "# Shop\n",
    "open-subtask": "- [x] A-1: Cart\n  - [ ] Draw it\n",
    "stale-progress": "- [ ] **Phase 1: Cart**\n\n### Phase 1: Cart\n\n- [x] 01-01-PLAN.md -- Fill it\n",
    "unknown-dependency": table(("A-1", 1, "todo", "A-9")),
    "unknown-epic": f"{SUMMARY}| Epic 7 | 4 |\n\n{CART}",
    "unknown-status": table(("A-1", 1, "simmering")),
    "unread-dependency": "### A-1: Cart\n\n### A-2: Pay\n\n#### Dependencies\n\n- **Related:** A-1\n",
    "unread-story": CART + "A-7: Refunds\n",
    "unreadable-points": table(("A-1", "3-5", "todo")),
    "wrong-count": "Total: 3 stories\n\n" + CART,
    "wrong-percentage": "Done: 1/2 stories (90%)\n\n" + CART,
    "wrong-subtotal": CART.replace("Cart", "Cart (9 pts)") + PAY,
    "wrong-total": "Total: 9 pts\n\n" + CART,
}


@pytest.mark.parametrize("name", RULES)
def test_each_rule_finds_its_fault_and_can_be_switched_off(name, snapshot):
    (found,) = lint(compiled(FAULTS[name]))
    assert found.rule == name
    assert f"{found.line}:{found.column} {found.severity}: {found.message}" == snapshot
    assert rules(FAULTS[name], rules={name: "off"}) == []


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("Total: 9 pts <!-- backlogc: ignore wrong-total -->", []),
        ("<!-- backlogc: ignore -->\nTotal: 9 pts", []),
        ("<!-- backlogc: ignore-file wrong-total -->\nIntro\n\nTotal: 9 pts", []),
        ("Total: 9 pts <!-- backlogc: ignore wrong-count -->", ["wrong-total"]),
    ],
)
def test_a_comment_switches_a_rule_off(line, left):
    assert rules(f"{line}\n\n{CART}") == left


@pytest.mark.parametrize(
    "text",
    [
        "Velocity: 20 points",
        "Original estimate: 40 points",
        "Committed: 7 points",
        "Planned points: 7",
        "Total: ~10.5 points",
        "- Epic 1: 2 requirements - 2 stories",
        "- Medium (4-6 points): 7 stories",
        "## Sprint 1\n\n- Epic 1: 3 points",
    ],
)
def test_a_number_that_is_no_sum_raises_no_alarm(text):
    assert wrong_figures(f"# Shop\n\n{text}\n\n{CART}{PAY}") == []


@pytest.mark.parametrize("status", ["dropped", "parked"])
def test_a_total_may_leave_out_what_is_set_aside(status):
    assert wrong_figures("Total: 3 pts\n\n" + table(("A-1", 3, "todo"), ("A-2", 5, status))) == []


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("Total: ~20 pts\n\n" + CART, 20),
        ("Total: 300 pts\n\n" + CART, 300),
        ("Total: 12 pts\n\nCapacity: 12\n\n" + CART, 12),
        ("Total: 12 pts\n\n" + table(("A-1", 8, "todo"), ("A-2", "?", "todo")), 12),
    ],
)
def test_what_is_in_doubt_is_reported_and_not_fixed(text, stated):
    assert wrong_figures(text) == [(stated, 8, False)]


def test_a_number_in_the_title_of_an_epic_is_no_figure():
    summary = "| # | Epic | Pts |\n|---|---|---|\n| E1 | Move to Python 3 | 2 |\n"
    backlog = compile_files({"b.md": f"{summary}\n## E1 — Move to Python 3\n\n- [ ] S-1: Port it (2 pts)\n".encode()})
    assert [(figure.measure, figure.stated) for figure in backlog.model.figures] == [("points", 2)]
