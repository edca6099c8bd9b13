import json
import subprocess
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.backlog.views.report.conftest import browser, team_backlog  # noqa: F401
from tests.conftest import BIN
from tests.runner.sprint.conftest import example  # noqa: F401

# In milliseconds. Only a failure waits this long.
PATIENCE = 120_000


class Server:
    """`backlogc serve`, as a real process."""

    def __init__(self, *args):
        self.process = subprocess.Popen(
            [BIN / "backlogc", "serve", *args], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        printed = self.process.stdout.readline().strip()
        assert printed, self.process.stderr.read()
        self.address = json.loads(printed)["address"] if "--json" in args else printed
        self.url = urlsplit(self.address)

    def ask(self, path, message=None, query=None, **headers):
        """The status and the text. A message is posted."""
        body = json.dumps(message) if isinstance(message, dict) else message
        connection = HTTPConnection(self.url.netloc)
        target = f"{path}?{self.url.query if query is None else query}"
        connection.request("GET" if body is None else "POST", target, body, headers)
        with connection.getresponse() as response:
            answer = response.status, response.read().decode()
        connection.close()
        return answer

    def edit_of(self, *ops):
        """On the backlog as it is now."""
        script = self.ask("/parts/cards")[1]
        return {"version": json.loads(script[script.index("{") : script.rindex("<")])["version"], "patch": {"ops": ops}}

    def stop(self):
        self.process.terminate()
        return "".join(self.process.communicate())


@pytest.fixture
def serve():
    servers = []
    yield lambda *args: servers.append(Server(*args)) or servers[-1]
    assert all("Traceback" not in said for said in [each.stop() for each in servers if each.process.poll() is None])


@pytest.fixture
def shop():
    (path := Path("backlog.md")).write_text(team_backlog())
    return path


@pytest.fixture
def open_tab(browser):  # noqa: F811
    """A tab may raise no error, break no policy, open no dialog and ask no other server."""
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE)
    pages, faults = [], []

    def open_tab(server, **options):
        pages.append(page := browser.new_page(**options))
        page.set_default_timeout(PATIENCE)
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda asked: urlsplit(asked.url).netloc != server.url.netloc and faults.append(asked.url))
        page.goto(server.address)
        return page

    yield open_tab
    for page in pages:
        page.close()
    assert [fault for fault in faults if not str(fault).startswith("data:")] == []
