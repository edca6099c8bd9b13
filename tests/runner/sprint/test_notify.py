import json
import os
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from runner.sprint.session import notifier
from tests.conftest import ROOT
from tests.runner.sprint.conftest import QUESTION

LISTENING = "cat >>~/heard"


def heard():
    messages = [json.loads(line) for line in (Path.home() / "heard").read_text().splitlines()]
    assert all(list(each) == ["sprint", "waiting_for", "text"] and each["sprint"] == "s1" for each in messages)
    return [(each["waiting_for"], each["text"].removeprefix("Sprint s1 ")) for each in messages]


def test_a_command_committed_during_a_sprint_hears_of_its_gate_its_refusal_and_its_end(example):
    example.skip_to("G3")
    example.configure(notify=LISTENING)
    example("run", "s1", status=3)
    example("gate", "G3", "approve")
    Path("slugs.py").write_text("mine = 1\n")
    example("run", "s1", status=1)
    Path("slugs.py").unlink()
    example("run", "s1")
    gate, refusal, end = heard()
    assert (gate, end) == (("G3", "waits at Gate 3."), (None, "is merged into main."))
    assert refusal[0] == "error"
    assert refusal[1].startswith("has stopped: your checkout cannot be fast-forwarded")


def test_a_pause_that_is_waited_out_is_told_once_and_then_the_blocker(example, monkeypatch):
    monkeypatch.setattr("backlog.operations.running._LEAST_WAIT", 0)
    example.configure(notify=LISTENING)
    used_up = {"quota_until": "2001-01-01T00:00:00Z"}
    example.agent(before=f"report = {used_up} if once('1') or once('2') else {{'blocker': {QUESTION}}}")
    example("run", "s1", "--wait", status=3)
    pause = "is paused: the agent's quota is used up until 2001-01-01T00:00:00Z"
    assert heard() == [("pause", pause), ("blocker", "waits for an answer to B1.")]


@pytest.mark.parametrize(
    ("command", "deadline", "said"), [("echo No bus >&2; exit 1", 30, "No bus"), ("sleep 600", 0.2, "it timed out")]
)
def test_its_failure_is_only_a_remark(example, monkeypatch, command, deadline, said):
    monkeypatch.setattr(notifier, "DEADLINE", deadline)
    example.skip_to("G1")
    example.configure(notify=command)
    assert f"The `notify` command failed: {said}" in example("run", "s1", status=3)
    assert example.facts()["waiting_for"] == "G1"


def documented(program):
    return re.search(rf"(?m)^notify: ({program} .*)", (ROOT / "docs/notifications.md").read_text())[1]


def test_the_manuals_example_for_a_desktop_passes_the_text_as_one_argument():
    (program := Path.home() / "notify-send").write_text('#!/bin/sh\nprintf "%s|" "$@"\n')
    program.chmod(0o755)
    env = {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
    message = json.dumps({"text": 'It\'s "$(false)"'})
    shown = subprocess.check_output(documented("notify-send"), shell=True, input=message, text=True, env=env)
    assert shown == 'backlogc|It\'s "$(false)"|'


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_manuals_example_for_a_chat_posts_the_message():
    posted = []

    class Webhook(BaseHTTPRequestHandler):
        def do_POST(self):
            posted.append((self.headers["Content-Type"], self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Webhook) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        env = {"PATH": os.environ["PATH"], "CHAT_WEBHOOK": f"http://127.0.0.1:{server.server_port}"}
        subprocess.run(documented("curl"), shell=True, input=b'{"text": "Hi"}\n', env=env, check=True)
    assert posted == [("application/json", b'{"text": "Hi"}')]
