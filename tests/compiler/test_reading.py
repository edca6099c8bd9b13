import pytest

from compiler.compilation import compile_files
from compiler.lint import lint
from tests.compiler.samples import compiled, rules, stories, written, wrong_figures


@pytest.mark.parametrize(
    ("header", "done", "todo"),
    [
        ("Titre | Points | Statut", "Terminé", "À faire"),
        ("Título | Puntos | Estado", "Hecho", "Pendiente"),
        ("Título | Pontos | Situação", "Concluído", "A fazer"),
        ("Titel | Punkte | Zustand", "Erledigt", "Offen"),
        ("Titolo | Punti | Stato", "Fatto", "Da fare"),
        ("Taak | Punten | Status", "Klaar", "Te doen"),
        ("Название | Баллы | Статус", "Готово", "Не начато"),
        ("제목 | 포인트 | 상태", "완료", "미완료"),
        ("标题 | 故事点 | 状态", "已完成", "未完成"),
        ("タイトル | ポイント | ステータス", "完了", "未着手"),
    ],
)
def test_languages(header, done, todo):
    text = f"| ID | {header} |\n|-|-|-|-|\n| A-1 | Cart | 3 | {done} |\n| A-2 | Pay | 5 | {todo} |\n"
    assert stories(text, "title", "points", "status") == [("Cart", 3, "done"), ("Pay", 5, "todo")]


@pytest.mark.parametrize(
    ("estimate", "points"), [("3pt", 3), ("5 SP", 5), ("3 days", None), ("4h", None), ("XL", None)]
)
def test_only_points_are_points(estimate, points):
    assert stories(f"### US-1: Cart\n\n**Estimate:** {estimate}\n", "points") == [(points,)]


def test_a_sentence_makes_a_story_of_a_plain_item():
    text = "# Shop\n\n## Buyers\n\n1. As a buyer, I want a cart (3 pts)\n2. As a buyer, I want to pay\n"
    assert stories(text, "points", "epic") == [(3, "Buyers"), (None, "Buyers")]


def test_the_columns_of_a_board_are_statuses():
    text = "## Next up\n- [ ] Cart\n## Doing\n- [ ] Pay\n## Done\n- [x] Log in\n"
    assert stories(text, "status") == [("todo",), ("wip",), ("done",)]


def test_a_heading_that_only_starts_like_a_status_is_none():
    text = "## Duplicate detection\n- [ ] Hash files\n## Deferred to phase 2\n- [ ] Merge files\n"
    assert stories(text, "status") == [("todo",), ("parked",)]


def test_a_legend_outranks_the_built_in_marks():
    table = written("table", ("A-1", 1, "🔴"))
    assert stories(table, "status") == [("todo",)]
    assert stories("Legend: 🔴 blocked, 🟢 done\n\n" + table, "status") == [("blocked",)]


def test_epics_as_a_column_and_as_rows():
    column = "| ID | Epic | Story |\n|-|-|-|\n| A-1 | Cart | Add |\n| A-2 | Pay | Charge |\n"
    rows = "| ID | Story | SP |\n|-|-|-|\n| **Cart** | | |\n| A-1 | Add | 1 |\n| **Pay** | | |\n| A-2 | Bill | 1 |\n"
    assert stories(column, "epic") == stories(rows, "epic") == [("Cart",), ("Pay",)]


def test_forms_mix_in_one_file():
    forms = ["table", "heading", "checklist"]
    text = "".join(f"## Epic {n}: Part\n\n" + written(form, (f"{n}.1", n, "todo")) for n, form in enumerate(forms, 1))
    assert stories(text, "form") == [(form,) for form in forms]


def test_a_story_that_is_listed_again_is_one_story():
    text = written("table", ("A-1", 3, "todo")) + "## Sprint 1\n\n- [ ] A-1 Build A-1\n"
    assert stories(text, "id", "line") == [("A-1", 3)]


def test_an_overview_and_a_definition_of_done_are_not_stories():
    rest = "## Progress overview\n\n- **Points:** 3\n\n## Definition of done\n\n- [ ] Reviewed\n"
    assert stories("## Work\n\n- [ ] Cart (3 pts)\n\n" + rest, "title") == [("Cart",)]


def test_fields_give_the_id_and_title_that_a_heading_lacks():
    assert stories("## Story 1\n**ID:** PB-7\n**Title:** Cart\n", "id", "title") == [("PB-7", "Cart")]


def test_description_and_criteria_are_kept():
    text = "### US-1: Cart\n\nHolds goods.\n\n**Acceptance criteria:**\n- [ ] Adds\n- [ ] Removes\n"
    assert stories(text, "description", "criteria") == [("Holds goods.", ("Adds", "Removes"))]


def test_ids_are_checked_across_files():
    files = {"a.md": written("table", ("A-1", 1, "todo")), "b.md": written("table", ("A-2", 1, "todo", "A-1", "A-9"))}
    found = lint(compile_files({name: text.encode() for name, text in files.items()}))
    assert [(d.file, d.message) for d in found] == [("b.md", "A-2 waits for A-9, which does not exist")]


def test_settings_override_words_columns_and_headings():
    text = "## Work\n\n| ID | Story | Beans | Status |\n|-|-|-|-|\n| A-1 | Cart | 3 | simmering |\n\n"
    text += "## Old\n\n" + written("table", ("A-2", 1, "todo"))
    settings = {"words": {"status": {"wip": ["simmering"]}}, "columns": {"Beans": "points"}}
    assert stories(text, "points", "status") == [(None, "unknown"), (1, "todo")]
    assert stories(text, "points", "status", headings={"Old": "ignore"}, **settings) == [(3, "wip")]


def test_dependencies_override_the_order_of_the_document():
    first, second = written("table", ("1.1", 1, "todo", "2.1")), written("table", ("2.1", 1, "todo"))
    assert compiled(f"## Epic 1: A\n\n{first}## Epic 2: B\n\n{second}").model.build_order == ("2", "1")


def test_an_unknown_status_may_come_from_the_heading_above():
    legend = "# Plan\n\nLegend: 🚧 in progress, ⬜ to do, ✅ simmering\n\n"
    sections = "## ✅ Stories\n\n- US-1: Fill a cart (2 pts)\n\n## 🚧 Stories\n\n- US-2: Pay (1 pt)\n"
    assert rules(legend + sections) == ["unknown-status"]


def test_a_table_that_links_ids_holds_no_stories():
    links = "## Traceability\n\n| Requirement | Story |\n|---|---|\n| FR01 | US-1 |\n| FR02 | US-1, US-2 |\n"
    text = written("table", ("US-1", 5, "done"), ("US-2", 3, "todo")) + links
    assert stories(text, "id") == [("US-1",), ("US-2",)]
    assert rules(text) == []


def test_a_box_for_an_epic_with_stories_is_no_story():
    epic = "## EPIC-6: Cart\n\n" + written("table", ("US-1", 5, "done"))
    assert stories(epic + "## Roadmap\n\n- [ ] EPIC-6 — the cart\n", "id") == [("US-1",)]


@pytest.mark.parametrize("placeholder", ["(new)", "to be refined", "(a refinar)"])
def test_words_in_place_of_an_id_are_no_id(placeholder):
    text = f"| ID | Story | Pts |\n|---|---|---|\n| AUTH | Log in | 1 |\n| {placeholder} | Pay | 2 |\n"
    assert stories(text + f"| {placeholder} | Ship | 3 |\n", "id") == [("AUTH",), (None,), (None,)]


@pytest.mark.parametrize("points", ["`2 pts`", "(2 pts)", "— 2 pts", "**2 pts**"])
@pytest.mark.parametrize("handles", ["@ana", "@ana @bo #billing"])
def test_points_may_stand_before_names_and_labels(points, handles):
    assert stories(f"- [ ] T-10 Set up {points} {handles}\n", "title", "points") == [("Set up", 2)]


def test_a_column_of_free_text_may_say_what_a_story_waits_for():
    remarks = ("Start now", "Blocked by US-1", "Needs 2 reviewers", "Requires OAuth2", "Like US-1")
    rows = "".join(f"| US-{n} | Story {n} | 1 | {remark} |\n" for n, remark in enumerate(remarks, 1))
    text = "| ID | Story | Pts | Next steps |\n|---|---|---|---|\n" + rows
    assert stories(text, "depends_on") == [((),), (("US-1",),), ((),), ((),), ((),)]
    assert rules(text) == []


def test_the_whole_of_a_fraction_shows_that_tasks_are_the_stories():
    items = "- [x] T-10 Repo\n  - [x] Licence\n- [x] T-11 Schema\n- [ ] T-12 Search\n"
    assert wrong_figures("# Plan\n\nProgress: 1/3 tasks complete\n\n" + items) == [(1, 2, True)]
    assert wrong_figures("# Plan\n\nProgress: 3/4 tasks complete\n\n" + items) == []


def test_the_terms_of_a_sum_are_not_held_against_the_whole():
    rows = written("table", ("US-1", 10, "todo"), ("US-2", 6, "todo"))
    assert wrong_figures("## Epic 1: Cart\n\n**Estimate:** 10 points (+ 6 points optional)\n\n" + rows) == []
    assert wrong_figures("## Epic 1: Cart\n\n**Total:** 15 points (2 developers)\n\n" + rows) != []
