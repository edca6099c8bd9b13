"""The live board in Chromium, beside `backlogc set` on the same backlog."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from backlogs import backlog, story_id
from playwright.sync_api import Page, sync_playwright
from timing import once

BACKLOGC = str(Path(sys.executable).with_name("backlogc"))
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_SEARCH = """(words) => {
  const [box, began] = [document.querySelector("#filters [name=words]"), performance.now()];
  box.value = words;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  document.body.offsetHeight;
  return (performance.now() - began) / 1000;
}"""


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def measure(page: Page, folder: Path, address: str) -> dict[str, float]:
    took = {"first load": seconds(lambda: page.goto(address))}
    page.wait_for_selector("#lint")
    took["first search"] = page.evaluate(_SEARCH, "export flow")
    took["next search"] = page.evaluate(_SEARCH, "losing data")
    card = page.locator(f"[data-name={story_id(2)}] summary")
    took["a move, until drawn"] = seconds(lambda: card.press("Shift+ArrowRight"))
    took["and until its diff"] = seconds(lambda: page.wait_for_selector("#dock ins"))
    page.wait_for_selector(".epics .badge.wip")
    took["backlogc set"] = once([BACKLOGC, "set", story_id(3), "--status", "wip"], folder).seconds
    took["following that"] = seconds(lambda: page.wait_for_selector(f".column.wip [data-name={story_id(3)}]"))
    return took


def main() -> None:
    if not (chromium := shutil.which("chromium")):
        raise SystemExit("needs chromium on the PATH (apt-get install chromium)")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        page = playwright.chromium.launch(executable_path=chromium, args=_QUIET).new_page()
        page.set_default_timeout(300_000)
        for stories in (150, 10_000):
            Path(folder, "backlog.md").write_text(backlog("table", stories), encoding="utf-8")
            streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            with subprocess.Popen([BACKLOGC, "serve"], cwd=folder, text=True, **streams) as server:
                try:
                    took = measure(page, Path(folder), server.stdout.readline().strip())
                finally:
                    server.terminate()
            print(f"{stories:,} stories")
            for name, each in took.items():
                print(f"  {name:24}{each:7.2f} s {each / took['backlogc set']:6.2f} × set", flush=True)


if __name__ == "__main__":
    main()
