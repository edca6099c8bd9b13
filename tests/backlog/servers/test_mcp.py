"""`backlogc mcp`, through the SDK's own client."""

import asyncio
import json
import subprocess
from pathlib import Path

import pytest
from mcp import Client

from backlog.mcp.server import build
from backlog.project import Project
from grammar.patch import Policy
from tests.backlog.cli.commands import run
from tests.conftest import BIN

SHOP = """\
# Shop

Total: 8 points

| ID | Story | Pts | Depends on | Owner | Status |
|---|---|---|---|---|---|
| US-1 | Fill | 3 | - | - | todo |
| US-2 | Pay | 5 | US-1 | bo | todo |
"""
DONE = {"op": "set_status", "story": "US-1", "status": "done"}
BACKLOG = Path("backlog.md")


@pytest.fixture(autouse=True)
def shop(own_environment):
    BACKLOG.write_text(SHOP)


@pytest.fixture
def checked(git):
    Path("backlogc.yaml").write_text("checks: grep -q full cart.txt\n")
    Path("cart.txt").write_text("empty\n")
    git("init")
    git("add", ".")
    git("commit", "-m", "Start")


def call(tool, policy=Policy.WRITEBACK, **arguments):
    """The typed result, or the words of the error."""

    async def ask():
        async with Client(build(Project(Path.cwd()), policy)) as client:
            return await client.call_tool(tool, arguments)

    result = asyncio.run(ask())
    return result.content[0].text if result.is_error else result.structured_content


def test_it_answers_what_the_commands_do():
    assert [each["id"] for each in call("next")["ready"]["items"]] == ["US-1", "US-2"]
    assert [each["id"] for each in call("list", owner="bo")["items"]] == ["US-2"]
    assert call("show", story="us-1")["blocks"]["items"] == ["US-2"]
    assert call("status")["total"]["points"] == 8
    assert "did you mean `US-1`" in call("show", story="US-11")
    BACKLOG.write_text(SHOP.replace("8 points", "9 points"))
    assert [each["rule"] for each in call("lint")["items"]] == ["wrong-total"]


def test_answers_stay_small():
    BACKLOG.write_text(SHOP + "".join(f"| US-{n} | Story {n} | 1 | X-{n} | - | todo |\n" for n in range(3, 600)))
    ops = [DONE | {"story": f"US-{n}"} for n in range(3, 400)]
    answers = [*map(call, ("list", "next", "lint", "status")), call("preview_patch", ops=ops)]
    assert max(len(json.dumps(each)) for each in answers) < 12_000
    page = call("list", offset=598)
    assert (page["total"], [each["id"] for each in page["items"]]) == (599, ["US-599"])


def test_a_patch_is_previewed_and_saved_under_the_policy():
    ops = [{"op": "add_story", "title": "Ship", "points": 2}]
    assert ("+Total: 10 points" in call("preview_patch", ops=ops)["diff"], BACKLOG.read_text()) == (True, SHOP)
    removal = [{"op": "remove", "story": "US-2"}]
    assert "does not allow remove" in call("apply_patch", ops=ops + removal)
    assert "unknown operation `delete`" in call("apply_patch", ops=[{"op": "delete"}])
    assert BACKLOG.read_text() == SHOP
    assert call("apply_patch", Policy.OPERATOR, ops=removal)["saved"]
    assert "Pay" not in BACKLOG.read_text()


def test_writeback_fills_an_empty_owner_and_replaces_none(checked):
    assert "does not allow set_owners" in call(
        "apply_patch", ops=[{"op": "set_owners", "story": "US-2", "owners": "al"}]
    )
    assert call("preview_patch", ops=[{"op": "set_owners", "story": "US-1", "owners": "al"}])["changed"]
    assert call("claim", owner="al")["story"]["owners"] == ["al"]
    assert call("claim", owner="cy") == {"story": None}
    run("diff", "HEAD", "--policy", "writeback")
    BACKLOG.write_text(SHOP.replace("bo", "al"))
    run("diff", "HEAD", "--policy", "writeback", status=1)


@pytest.mark.parametrize(
    "op",
    [
        DONE,
        {"op": "add_story", "title": "Ship", "status": "done"},
        {"op": "split", "story": "US-2", "into": [{"title": "Card", "status": "done"}, {"title": "Cash"}]},
    ],
)
def test_nothing_is_finished_over_a_failing_committed_check(checked, op):
    Path("backlogc.yaml").write_text("checks: []\n")
    assert "$ grep -q full cart.txt" in call("apply_patch", Policy.OPERATOR, ops=[op])
    assert BACKLOG.read_text() == SHOP


def test_the_answer_says_how_much_was_proven(checked, git):
    Path("cart.txt").write_text("full\n")
    assert call("apply_patch", ops=[DONE])["evidence"]["proof"] == "verified"
    git("commit", "-am", "Fill")
    evidence = call("apply_patch", ops=[DONE | {"story": "US-2"}])["evidence"]
    assert (evidence["proof"], "could have failed" in evidence["doubts"]["items"][0]) == ("unproven", True)
    assert BACKLOG.read_text() == SHOP.replace("todo", "done")


def test_without_checks_it_says_so():
    assert call("apply_patch", ops=[DONE])["evidence"]["proof"] == "unchecked"


def test_it_verifies_a_contract(checked):
    Path("contract.yaml").write_text("criteria:\n- {says: It is full, run: grep -q full cart.txt}\n")
    assert call("verify", contract="contract.yaml", base="HEAD")["verdict"] == "fail"
    Path("cart.txt").write_text("full\n")
    assert call("verify", contract="contract.yaml", base="HEAD")["proof"] == "verified"


def test_it_reaches_no_file_outside_the_project(tmp_path_factory):
    (outside := tmp_path_factory.mktemp("outside") / "backlog.md").write_text(SHOP)
    assert "outside the project" in call("verify", contract=str(outside), base="HEAD")
    BACKLOG.unlink()
    BACKLOG.symlink_to(outside)
    assert "outside the project" in call("list")
    Path("backlogc.yaml").write_text(f"backlog: {outside}\n")
    assert "outside the project" in call("apply_patch", ops=[DONE])
    assert outside.read_text() == SHOP


def test_nothing_ends_it_and_only_the_protocol_is_printed():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([BIN / "backlogc", "mcp"], **pipes) as server:

        def ask(method, **params):
            print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin)
            server.stdin.flush()
            return next(each["result"] for each in map(json.loads, server.stdout) if each.get("id") == 1)

        ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "test", "version": "1"})
        print('{"jsonrpc": "2.0", "method": "notifications/initialized"}\n{not json', file=server.stdin)
        names = {each["name"] for each in ask("tools/list")["tools"]}
        assert names == {"status", "next", "list", "show", "lint", "preview_patch", "apply_patch", "claim", "verify"}
        Path("backlogc.yaml").write_text("backlog: [\n")
        assert "backlogc.yaml:" in ask("tools/call", name="list")["content"][0]["text"]
        Path("backlogc.yaml").unlink()
        BACKLOG.unlink()
        assert "no backlog" in ask("tools/call", name="list")["content"][0]["text"]
        BACKLOG.write_text(SHOP)
        assert ask("tools/call", name="list")["structuredContent"]["total"] == 2
    assert server.returncode == 0
