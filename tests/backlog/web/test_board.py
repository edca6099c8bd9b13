from pathlib import Path

from playwright.sync_api import expect

from tests.backlog.views.report.conftest import HOSTILE, PHONE, card_ids, fits, team_backlog


def card(page, name, column=""):
    return page.locator(f"{column} .card[data-name={name}] summary")


def row(name):
    lines = Path("backlog.md").read_text().splitlines()
    return [cell.strip() for cell in next(line for line in lines if line.startswith(f"| {name} ")).split("|")[1:-1]]


def saved(page, words):
    expect(page.locator("#dock")).to_contain_text(words)
    expect(page.locator("#board")).to_have_attribute("aria-busy", "false")


def test_by_mouse_a_card_is_dragged_and_the_change_undone(serve, shop, open_tab):
    before, page = shop.read_bytes(), open_tab(serve(), color_scheme="dark")
    card(page, "US-43").drag_to(page.locator(".column.wip h3"))
    saved(page, "Saved: US-43 status: wip")
    assert (row("US-43")[-1], card_ids(page, ".wip")) == ("wip", ["US-41", "US-43"])
    assert "| wip |" in page.inner_text("#dock .added")
    card(page, "US-45").drag_to(card(page, "US-42"))
    saved(page, "US-45 is after US-42")
    assert card_ids(page, ".column.todo")[:3] == ["US-45", "US-42", "US-44"]
    page.click("#dock [data-undo]")
    saved(page, "Undone: US-45")
    page.click("#dock [data-undo]")
    saved(page, "Undone: US-43")
    assert (shop.read_bytes(), card_ids(page, ".wip")) == (before, ["US-41"])


def test_by_keyboard_a_card_is_moved_edited_and_added(serve, shop, open_tab):
    page = open_tab(serve())
    card(page, "US-42").focus()
    for key in ("ArrowDown", "Shift+ArrowRight", "Shift+ArrowRight"):
        page.keyboard.press(key)
    saved(page, "US-43 status: done")
    expect(card(page, "US-43", ".done")).to_be_focused()
    page.keyboard.press("e")
    typed = {"points": "8", "owners": "cy, di", "labels": "ui", "due": "2031-05-06", "depends_on": "US-1"}
    for name, text in typed.items():
        page.fill(f"#editor [name={name}]", text)
    page.keyboard.press("Enter")
    saved(page, "US-43 points: 8")
    assert set(typed.values()) < set(row("US-43"))
    expect(card(page, "US-43")).to_be_focused()
    expect(card(page, "US-43")).to_contain_text("@cy@diuidue 2031-05-06")
    page.keyboard.press("u")
    saved(page, "Undone")
    assert row("US-43")[2] == "2"

    page.keyboard.press("n")
    page.keyboard.insert_text(HOSTILE)
    page.keyboard.press("Enter")
    saved(page, "Saved: US-151")
    expect(card(page, "US-151")).to_be_focused()
    expect(card(page, "US-151")).to_contain_text("<script>alert(1)</script> <img src=x")
    assert page.locator("img, main script:not(#cards), a:not([href^='#'])").count() == 0


def test_on_a_phone_a_card_is_moved_by_its_menu_and_a_refused_move_goes_back(serve, shop, open_tab):
    page = open_tab(serve(), has_touch=True, **PHONE)
    card(page, "US-42").tap()
    page.select_option("[data-name=US-42] select", "blocked")
    saved(page, "US-42 status: blocked")
    assert fits(page)
    cards = page.locator("[data-part=cards]")
    seen = cards.get_attribute("data-stamp")
    with shop.open("a") as file:
        file.write("\n<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n")
    expect(cards).not_to_have_attribute("data-stamp", seen)
    expect(page.locator("#lint")).to_contain_text("conflict")
    page.select_option("[data-name=US-42] select", "done")
    saved(page, "conflict")
    assert card_ids(page, ".column.blocked") == ["US-42"]
    page.tap("[data-name=US-42] button")
    assert page.locator("#editor").bounding_box()["width"] <= PHONE["viewport"]["width"]


def test_the_page_follows_the_file_and_a_stale_edit_keeps_what_was_typed(serve, shop, open_tab, backlogc):
    server = serve()
    page, lagging = open_tab(server), open_tab(server)
    lagging.route("**/stamps?*", lambda route: route.abort())
    expect(lagging.locator("#trouble")).to_be_visible()
    page.fill("#filters [name=words]", "E2")
    for tab, typed in ((page, "First tab's title"), (lagging, "Second tab's title")):
        card(tab, "US-43").press("e")
        tab.fill("#editor [name=title]", typed)
    backlogc("set", "US-43", "--points", "13", "--status", "wip", status=0)
    expect(card(page, "US-43", ".wip")).to_contain_text("13 pts")
    assert page.inner_text("output") == "25 of 150 shown"

    for tab, typed in ((page, "First tab's title"), (lagging, "Second tab's title")):
        before = shop.read_bytes()
        tab.click("#editor .primary")
        expect(tab.locator("#editor .alert")).to_contain_text("points: 13")
        assert (tab.input_value("#editor [name=title]"), shop.read_bytes()) == (typed, before)
        tab.click("#editor .primary")
        saved(tab, "Saved")
        assert row("US-43")[1:3] == [typed, "13"]

    shop.rename("away")
    expect(page.locator("#trouble")).to_contain_text("No backlog was found")
    Path("away").rename(shop)
    expect(page.locator("#trouble")).to_be_hidden()


def test_ten_thousand_stories_can_be_searched_and_moved(serve, open_tab):
    Path("backlog.md").write_text(team_backlog(10_000))
    page = open_tab(serve())
    assert len(card_ids(page, ".column.todo")) == 50
    page.fill("#filters [name=words]", "case 9877")
    card(page, "US-9877").press("Shift+ArrowRight")
    assert card_ids(page, ".wip") == ["US-9877"]
    page.wait_for_selector("#dock .added")
    assert row("US-9877")[-1] == "wip"
