"""Whole processes on generated backlogs, as ratios to two yardsticks in the same run.

Usage: speed.py [LARGEST], where LARGEST is 10000 to leave out the 100,000-story files.
"""

import sys
import tempfile
from pathlib import Path

from backlogs import FORMS, patch, story_id
from timing import Cost, fastest, once

BIN = Path(sys.executable).parent
GENERATOR = Path(__file__).resolve().parent / "backlogs.py"
BACKLOGC = str(BIN / "backlogc")
FLOOR = "import typer, markdown_it, ruamel.yaml, pydantic\nclass Model(pydantic.BaseModel):\n    value: int"


def report(work: str, value: float, unit: str, target: float | None, cost: Cost) -> None:
    verdict = "" if target is None else f"target {target:g}: {'met' if value <= target else 'MISSED'}"
    print(f"{work:44} {value:7.2f} {unit:22} {verdict:20} ({cost.seconds:.2f} s, {cost.megabytes:.0f} MB)", flush=True)


def small(form: str, folder: Path) -> None:
    name = f"{form}-50.md"
    commands = {
        "lint": [BACKLOGC, "lint", name],
        "next": [BACKLOGC, "next", name],
        "set": [BACKLOGC, "set", story_id(2), "--points", "13", "--dry-run", "-b", name],
    }
    floor, *costs = fastest([[sys.executable, "-c", FLOOR], *commands.values()], folder, rounds=7)
    for work, cost in zip(commands, costs, strict=True):
        report(f"{work}: 50, {form}", cost.seconds / floor.seconds, "× the floor", 1.25, cost)


def large(form: str, folder: Path, stories: int) -> Cost:
    name = f"{form}-{stories}.md"
    (lint,) = fastest([[BACKLOGC, "lint", name]], folder, rounds=2)
    yardstick = once([str(BIN / "mdformat"), "--check", name], folder, statuses=(0, 1))
    target = None if stories < 10_000 else 0.15 if form == "table" else 0.3
    report(f"lint: {stories:,}, {form}", lint.seconds / yardstick.seconds, "× mdformat --check", target, lint)
    return lint


def main(largest: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "patch.yaml").write_text(patch(1000, 10_000))
        for form in FORMS:
            for stories in (size for size in (50, 1000, 10_000, 100_000) if size <= largest):
                # Written by another process, because a child's peak memory starts at its parent's.
                once([sys.executable, str(GENERATOR), form, str(stories)], folder)
            small(form, folder)
            large(form, folder, 1000)
            lint = large(form, folder, 10_000)
            report(f"lint: 10,000, {form}: memory", lint.megabytes, "MB", 150 if form == "table" else None, lint)
            patched = once([BACKLOGC, "patch", "patch.yaml", "-b", f"{form}-10000.md"], folder)
            report(f"patch: 1,000 operations on 10,000, {form}", patched.seconds / lint.seconds, "× lint", 3, patched)
            if largest >= 100_000:
                huge = once([BACKLOGC, "lint", f"{form}-100000.md"], folder)
                report(f"lint: 100,000, {form}: time", huge.seconds / lint.seconds, "× 10,000", 12, huge)
                report(f"lint: 100,000, {form}: memory", huge.megabytes / lint.megabytes, "× 10,000", 12, huge)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
