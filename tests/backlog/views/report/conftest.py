import os
import shutil
from pathlib import Path

import pytest

from tests.runner.sprint.conftest import example  # noqa: F401

HOSTILE = "</script><script>alert(1)</script> <img src=x onerror=alert(2)> [a](javascript:alert(3)) `<b>`"
PHONE = {"viewport": {"width": 360, "height": 700}}
# Without these, Chromium calls home as it starts.
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def team_backlog(stories=150):
    """Epics of 25 stories. The first 40 are done, but for a dropped one. Every other story needs the one before."""
    text = "# Shop\n"
    for n in range(1, stories + 1):
        if n % 25 == 1:
            text += f"\n## E{n // 25 + 1} — Area {n // 25 + 1}\n\n"
            text += "| ID | Story | Pts | Priority | Depends on | Owner | Labels | Status |\n" + "|---" * 8 + "|\n"
        status = {3: "dropped", 41: "wip", 149: "parked"}.get(n, "done" if n <= 40 else "todo")
        needs, owner, label = f"US-{n - 1}" * (n % 2 == 0), ("ann", "bo", "")[n % 3], "api" * (n % 10 == 0)
        title, priority = f"Export the **orders** of case {n} as `csv`", ("Should", "Must")[n % 5 == 0]
        text += f"| US-{n} | {title} | {1 + n % 3} | {priority} | {needs} | {owner} | {label} | {status} |\n"
    return text


def card_ids(page, column=""):
    return page.locator(f"{column} .card .head b").all_inner_texts()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on the PATH (apt-get install chromium)")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a page from the disk. It may log no error, open no dialog and ask for no other file."""
    pages, faults = [], []

    def visit(path, **options):
        url = Path(path).resolve().as_uri()
        pages.append(page := browser.new_page(**options))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url != url and faults.append(request.url))
        page.goto(url)
        return page

    visit.faults = faults
    yield visit
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def commit(git):
    """Commits all that is in the current folder, on a day of January 2026."""
    git("init", "--quiet")

    def commit(day):
        git("add", "--all")
        git("commit", "-qm", "Change", env=os.environ | {"GIT_COMMITTER_DATE": f"2026-01-{day:02}T12:00:00Z"})

    return commit
