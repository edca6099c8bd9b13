import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from grammar.limits import REQUEST_BYTES

START = {"op": "set_status", "story": "US-43", "status": "wip"}


def test_a_stranger_changes_nothing_and_sees_nothing(serve, shop):
    server, before = serve(), shop.read_bytes()
    edit, port = server.edit_of(START), server.url.port
    strangers = [
        {"query": ""},
        {"query": "token="},
        {"query": server.url.query[:-1]},
        {"query": "token=%C3%A9"},
        {"Host": f"example.test:{port}"},
        {"Host": f"127.0.0.1.example.test:{port}"},
        {"Origin": "http://example.test"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "null"},
    ]
    reads = [(path, None) for path in ("/", "/stamps", "/parts/cards", "/parts/sprint", "/nothing")]
    writes = [(path, edit) for path in ("/edit", "/undo", "/gate", "/resolve")]
    answers = {server.ask(path, message, **stranger) for stranger in strangers for path, message in reads + writes}
    assert answers == {(403, "Refused. Open the address that `backlogc serve` printed.\n")}
    assert shop.read_bytes() == before
    assert [each.laddr.ip for each in psutil.Process(server.process.pid).net_connections() if not each.raddr] == [
        "127.0.0.1"
    ]

    assert "US-43" in server.ask("/", Host=f"localhost:{port}")[1]
    assert server.ask("/edit", edit, Origin=f"http://{server.url.netloc}")[0] == 200
    assert shop.read_bytes() != before
    assert server.url.query not in server.stop()


def test_a_bad_request_is_told_why_and_changes_nothing(serve, shop):
    server, before = serve(), shop.read_bytes()
    large = server.edit_of({"op": "add_note", "story": "US-43", "text": "x" * REQUEST_BYTES})
    for message, status, words in [
        (large, 413, ""),
        (iter([json.dumps(large).encode()]), 413, ""),  # In chunks, with no length stated.
        ("{", 422, "EOF while parsing"),
        (server.edit_of({"op": "paint"}), 422, "unknown operation"),
        (server.edit_of(START, {"op": "set_points", "story": "US-43", "points": "many"}), 422, "not a number"),
        (server.edit_of(START, START | {"story": "US-999"}), 409, "there is no story US-999"),
        (server.edit_of(START) | {"version": "older"}, 409, "has changed since"),
    ]:
        answered, said = server.ask("/edit", message)
        assert (answered, words in said) == (status, True), said
    assert shop.read_bytes() == before


def test_two_tabs_and_a_command_line_lose_no_edit(serve, backlogc):
    Path("backlog.md").write_text("# Shop\n\n- [ ] S-1 Sign in\n- [ ] S-2 Pay\n")
    server, saved = serve(), ["Sign in", "Pay"]

    def in_a_tab(tab):
        while not commands.done():
            title = f"Wish {len(saved)} of tab {tab}"
            status, answer = server.ask("/edit", server.edit_of({"op": "add_story", "title": title}))
            assert status == 200 or json.loads(answer)["is_stale"]
            saved.extend([title] * (status == 200))

    def on_the_command_line():
        for title in ("Search", "Export", "Print"):
            backlogc("add", title, status=0)
            saved.append(title)

    with ThreadPoolExecutor(3) as pool:
        commands = pool.submit(on_the_command_line)
        list(pool.map(in_a_tab, "ab"))
        commands.result()
    stories = json.loads(backlogc("compile", "--json").stdout)["stories"]
    assert sorted(story["title"] for story in stories) == sorted(saved)
    assert len({story["id"] for story in stories}) == len(saved) > 5


def test_undo_gives_the_bytes_back_but_never_over_a_later_edit(serve, shop):
    shop.write_bytes(before := shop.read_text().replace("\n", "\r\n").encode("cp1252"))
    server = serve("--json")
    for op in (START, {"op": "remove", "story": "US-45"}):
        assert server.ask("/edit", server.edit_of(op))[0] == 200
    assert "not the latest" in server.ask("/undo", {"step": 1})[1]
    edited = shop.read_bytes()
    shop.write_bytes(edited + b"\r\nA remark.\r\n")
    assert "something else has changed" in server.ask("/undo", {"step": 2})[1]
    shop.write_bytes(edited)
    assert [server.ask("/undo", {"step": step})[0] for step in (2, 1, 1)] == [200, 200, 409]
    assert shop.read_bytes() == before


def test_undo_takes_away_a_file_that_was_added(serve):
    (tasks := Path("backlog/tasks")).mkdir(parents=True)
    criteria = "## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [ ] #1 It is dark\n<!-- AC:END -->\n"
    (tasks / "task-1 - Theme.md").write_text(f"---\nid: TASK-1\ntitle: Theme\nstatus: To Do\n---\n\n{criteria}")
    server = serve()
    assert server.ask("/edit", server.edit_of({"op": "add_story", "title": "Backups"}))[0] == 200
    cards = server.ask("/parts/cards")[1]
    assert [words in cards for words in ("Backups", "It is dark", "AC:END")] == [True, True, False]
    assert server.ask("/undo", {"step": 1})[0] == 200
    assert [path.name for path in tasks.iterdir()] == ["task-1 - Theme.md"]


def test_it_says_why_it_cannot_start(backlogc):
    assert "no backlog was found" in backlogc("serve", status=2).stderr
    Path("backlog.md").write_text("- [ ] S-1 Sign in\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "address already in use" in backlogc("serve", "--port", taken.getsockname()[1], status=2).stderr
    without_extra = "import sys; sys.modules['uvicorn'] = None; from backlog.__main__ import main; main()"
    done = subprocess.run([sys.executable, "-c", without_extra, "serve"], capture_output=True, text=True)
    assert (done.returncode, "backlog-compiler[servers]" in done.stderr) == (2, True)
