"""Whole processes on generated backlogs, as ratios to two yardsticks in the same run.

Usage: speed.py [LARGEST], where LARGEST is 50, 1000, 10000 or 100000 stories.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from backlogs import FORMS, patch, story_id
from timing import Cost, once, typical

BIN = Path(sys.executable).parent
GENERATOR = Path(__file__).resolve().parent / "backlogs.py"
FLOOR = "import typer, markdown_it, ruamel.yaml, pydantic\nclass Model(pydantic.BaseModel):\n    value: int"


def report(work: str, value: float, unit: str, target: float | None, cost: Cost) -> None:
    verdict = "" if target is None else f"target {target:g}: {'met' if value <= target else 'MISSED'}"
    print(f"{work:44} {value:7.2f} {unit:22} {verdict:20} ({cost.seconds:.2f} s, {cost.megabytes:.0f} MB)", flush=True)


def generated(form: str, stories: int, folder: Path) -> Path:
    """Written by another process, because a child's peak memory starts at its parent's."""
    once([sys.executable, str(GENERATOR), form, str(stories)], folder)
    return folder / f"{form}-{stories}.md"


def backlogc(file: Path, *words: str) -> Cost:
    return once([str(BIN / "backlogc"), *words, file.name], file.parent)


def mdformat(file: Path) -> Cost:
    return once([str(BIN / "mdformat"), "--check", file.name], file.parent, statuses=(0, 1))


def saved(file: Path, *words: str) -> Cost:
    """An edit of a fresh copy, so that every round has something to save."""
    copy = file.with_name("copy.md")
    copy.write_bytes(file.read_bytes())
    return backlogc(copy, *words, "-b")


def small(form: str, folder: Path) -> None:
    """A settings file adds the import of ruamel.yaml, so both cases are shown."""
    configured = folder / "configured"
    configured.mkdir(exist_ok=True)
    (configured / "backlogc.yaml").write_text(f"backlog: {form}-50.md\n")
    runs = {}
    for place, remark in ((folder, ""), (configured, ", with backlogc.yaml")):
        file = generated(form, 50, place)
        runs[f"lint: 50, {form}{remark}"] = partial(backlogc, file, "lint")
        runs[f"next: 50, {form}{remark}"] = partial(backlogc, file, "next")
        runs[f"set: 50, {form}{remark}"] = partial(saved, file, "set", story_id(2), "--points", "13")
    floor, *costs = typical([partial(once, [sys.executable, "-c", FLOOR], folder), *runs.values()], rounds=40)
    for work, cost in zip(runs, costs, strict=True):
        report(work, cost.seconds / floor.seconds, "× the floor", 1.6 if work.startswith("set") else 1.4, cost)


def medium(form: str, folder: Path) -> None:
    file = generated(form, 1000, folder)
    lint, yardstick = typical([partial(backlogc, file, "lint"), partial(mdformat, file)], rounds=3)
    report(f"lint: 1,000, {form}", lint.seconds / yardstick.seconds, "× mdformat --check", None, lint)


def large(form: str, folder: Path) -> None:
    file, is_table = generated(form, 10_000, folder), form == "table"
    (folder / "patch.yaml").write_text(patch(1000, 10_000))
    runs = [partial(backlogc, file, "lint"), partial(saved, file, "patch", "patch.yaml", "--write")]
    lint, patched, yardstick = typical([*runs, partial(mdformat, file)], rounds=8)
    ratio = lint.seconds / yardstick.seconds
    report(f"lint: 10,000, {form}", ratio, "× mdformat --check", 0.15 if is_table else 0.3, lint)
    report(f"lint: 10,000, {form}: memory", lint.megabytes, "MB", 150 if is_table else None, lint)
    report(f"patch: 1,000 operations on 10,000, {form}", patched.seconds / lint.seconds, "× lint", 3, patched)


def huge(form: str, folder: Path) -> None:
    runs = [partial(backlogc, generated(form, stories, folder), "lint") for stories in (10_000, 100_000)]
    tenth, whole = typical(runs, rounds=3)
    report(f"lint: 100,000, {form}: time", whole.seconds / tenth.seconds, "× 10,000", 12, whole)
    report(f"lint: 100,000, {form}: memory", whole.megabytes / tenth.megabytes, "× 10,000", 12, whole)


def main(largest: int) -> None:
    sizes = {50: small, 1000: medium, 10_000: large, 100_000: huge}
    with tempfile.TemporaryDirectory() as folder:
        for form in FORMS:
            for stories, measure in sizes.items():
                if stories <= largest:
                    measure(form, Path(folder))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
