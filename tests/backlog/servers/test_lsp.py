"""`backlogc lsp`, as an editor meets it."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.backlog.servers.editor import Editor
from tests.conftest import ROOT

FILE = "backlog.md"
SHOP = """\
# Shop

🛒🛒 Total: 8 points

## E1 — Cart

| ID | Story | Pts | Depends on | Owner | Status |
|---|---|---|---|---|---|
| US-1 | Fill 🛒 ![x](y) | 3 | - | ana | Open |
| US-2 | Pay 🛒 | 5 | US-1 | bo | Open |

0 of 2 stories done.

We start with US-1."""
WRONG = SHOP.replace("Total: 8", "Total: 9")
NVIM = shutil.which("nvim", path=os.environ.get("EDITOR_PROGRAMS", ROOT / ".editor-programs/bin"))


@pytest.fixture
def start(tmp_path):
    editors = []

    def started(text=SHOP, **options):
        Path(FILE).write_text(text)
        editors.append(Editor(tmp_path, **options))
        editors[-1].type(FILE, text)
        return editors[-1]

    yield started
    assert [editor.close() for editor in editors] == [0] * len(editors)


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("utf-32", "\n")])
def test_unsaved_text_is_linted_and_fixed_in_the_agreed_encoding(start, encoding, end):
    editor = start(encoding=encoding)
    assert editor.diagnostics(FILE) == []
    editor.type(FILE, WRONG.replace("\n", end))
    [found] = editor.diagnostics(FILE)
    assert (found["code"], editor.text_in(FILE, found["range"])) == ("wrong-total", "9")
    editor.apply(editor.actions(FILE, "Total: ^9")[f"Fix: {found['message']}"]["edit"])
    assert (editor.texts[FILE], editor.diagnostics(FILE)) == (SHOP.replace("\n", end), [])


def test_a_fix_mends_its_own_finding_and_a_likely_one_is_marked(start):
    text = WRONG.replace("0 of 2", "1 of 2").replace("Cart\n", "Cart\n\nSubtotal: 7\n")
    editor = start(text)
    editor.apply(next(iter(editor.actions(FILE, "^1 of 2").values()))["edit"])
    assert editor.texts[FILE] == text.replace("1 of 2", "0 of 2")
    title, action = next(iter(editor.actions(FILE, "total: ^7").items()))
    assert (title.partition(":")[0], action["isPreferred"]) == ("Fix (unsafe)", False)


def test_a_tick_keeps_the_figures_and_is_worked_out_only_when_chosen(start):
    editor = start(textDocument={"codeAction": {"resolveSupport": {"properties": ["edit"]}}})
    action = editor.actions(FILE, "Fill^")["Mark US-1 done"]
    assert "edit" not in action
    editor.apply(editor.ask("codeAction/resolve", **action)["edit"])
    assert editor.texts[FILE] == SHOP.replace("ana | Open", "ana | Done").replace("0 of 2", "1 of 2")
    assert "has changed" in editor.ask("codeAction/resolve", **action)["message"]
    assert Path(FILE).read_text() == SHOP


def test_ids_and_figures_explain_themselves(start, snapshot):
    editor = start()
    hovers = [editor.at("hover", FILE, at)["contents"]["value"] for at in ("5 | U^S-1", "Total: ^8", "## ^E1")]
    assert hovers == snapshot
    assert editor.at("hover", FILE, "We st^art") is None
    assert editor.at("definition", FILE, "with US-^1")["range"]["start"] == editor.position(FILE, "^US-1 | Fill")
    places = editor.at("references", FILE, "^US-1", context={"includeDeclaration": False})
    assert [each["range"]["start"] for each in places] == [editor.position(FILE, at) for at in ("5 | ^US-1", "^US-1.")]
    [epic] = editor.ask("textDocument/documentSymbol", textDocument={"uri": editor.uri(FILE)})
    assert (epic["name"], epic["children"][1]["name"]) == ("E1 Cart", "US-2 Pay 🛒")


def test_completion_suits_the_column(start):
    editor = start(SHOP.replace("US-1 | bo | Open", "US-1, US | | "))

    def offered(marked):
        return [each["label"] for each in editor.at("completion", FILE, marked)["items"]]

    assert offered("US-1, US^ |") == ["US-1", "US-2"]
    assert offered("US | ^|") == ["ana"]
    assert offered("US | | ^")[:3] == ["Open", "wip", "done"]


def test_a_backlog_of_two_files_is_linted_and_renamed_as_one(start):
    Path("backlogc.yaml").write_text("backlog: [backlog.md, later.md]\nencoding: cp1252\n")
    later = "| ID | Story | Depends on |\n|-|-|-|\n| US-3 | Ship | US-2 |\n"
    Path("later.md").write_text(later)
    editor = start(SHOP.replace("US-2", "US-7"))
    assert [each["code"] for each in editor.diagnostics("later.md")] == ["unknown-dependency"]
    editor.type(FILE, SHOP)
    assert editor.diagnostics("later.md") == []
    assert "US-1" in editor.at("rename", FILE, "^US-2", newName="US-1")["message"]
    Path("later.md").write_text("# Later\n\n" + later)
    editor.apply(editor.at("rename", FILE, "^US-2", newName="US-9"))
    assert editor.texts["later.md"].startswith("# Later\n\n" + later.replace("US-2", "US-9"))
    assert "| US-9 | Pay" in editor.texts[FILE]


def test_a_story_file_follows_its_id(start):
    Path("tasks").mkdir()
    Path("tasks/S-1-pay.md").write_text("---\nid: S-1\nstatus: open\n---\n\n# Pay\n")
    Path("backlogc.yaml").write_text("backlog: tasks/*.md\n")
    editor = start()
    editor.type("tasks/S-1-pay.md")
    text, name = editor.at("rename", "tasks/S-1-pay.md", "^S-1", newName="S-5")["documentChanges"]
    assert (text["edits"][0]["newText"], name["newUri"]) == ("id: S-5\n", editor.uri("tasks/S-5-pay.md"))


def test_positions_count_the_escapes_of_an_export(start):
    editor = start(
        "\\# Backlog\n\n\\*\\*Total: 9 points\\*\\*\n\n\\- \\[ \\] US-1 Pay (3 pts)\n\\- \\[ \\] US-2 Go (5 pts)\n"
    )
    assert [editor.text_in(FILE, each["range"]) for each in editor.diagnostics(FILE)] == ["9"]


def test_it_is_silent_on_other_markdown_until_the_settings_name_it(start):
    editor = start()
    editor.type("notes.md", WRONG)
    assert (editor.diagnostics("notes.md"), editor.at("hover", "notes.md", "^US-1")) == (None, None)
    Path("backlogc.yaml").write_text("backlog: notes.md\n")
    editor.tell("workspace/didChangeWatchedFiles", changes=[{"uri": editor.uri("backlogc.yaml"), "type": 1}])
    assert [each["code"] for each in editor.diagnostics("notes.md")] == ["wrong-total"]


def test_nothing_ends_it(start):
    editor = start()
    for length in range(0, len(SHOP), 7):
        editor.type(FILE, SHOP[:length] + "|")
        assert "code" not in (editor.at("completion", FILE, SHOP[:length] + "|^") or {})
    editor.type(FILE, "\0\ud800")
    editor.send(b"{not json")
    editor.send(b'{"jsonrpc": "2.0", "method": "textDocument/didChange", "params": 5}')
    Path(FILE).unlink()
    Path("backlogc.yaml").write_text("backlog: [\n")
    editor.type(FILE, WRONG)
    assert len(editor.diagnostics("backlogc.yaml")) == 1
    Path("backlogc.yaml").unlink()
    editor.type(FILE, WRONG)
    assert (editor.diagnostics("backlogc.yaml"), len(editor.diagnostics(FILE))) == ([], 1)


@pytest.mark.programs
@pytest.mark.skipif(not NVIM, reason="needs Neovim, which `make test-programs` installs where there is micromamba")
def test_neovim_shows_a_wrong_total_and_applies_its_fix():
    [manual] = re.findall(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.DOTALL)
    Path(FILE).write_text(WRONG + "\n")
    Path("init.lua").write_text(manual)
    Path("fix.lua").write_text(
        """
        local function wait_for(n) assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == n end)) end
        wait_for(1)
        local found = vim.diagnostic.get(0)[1]
        local text = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})
        io.write(vim.json.encode({ found.code, text[1] }))
        vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
        vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
        wait_for(0)
        vim.cmd("silent write")
        """
    )
    command = [NVIM, "--headless", "-u", "init.lua", FILE, "-c", "luafile fix.lua", "-c", "qall!"]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=300)
    assert json.loads(done.stdout or "null") == ["wrong-total", "9"], done.stderr
    assert Path(FILE).read_text() == SHOP + "\n"
