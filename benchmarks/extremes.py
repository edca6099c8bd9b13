"""Awkward inputs at one size and at four times that. Linear work gives a ratio near 4, and quadratic near 16."""

import gc
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from compiler.compilation import compile_files
from compiler.lint import lint
from compiler.next_work import Schedule
from grammar.errors import BacklogError
from grammar.patch import Patch
from writer.fix import fix
from writer.write import write

HEADER = "| ID | Story | Pts | Depends on | Status |\n|---|---|---|---|---|\n"
START = f"# Backlog\n\n{HEADER}| S-1 | First | 1 | - | To do |\n"
TICK = Patch.model_validate({"ops": [{"op": "set_status", "story": "S-1", "status": "done"}]})


def rows(count: int, needs: Callable[[int], str]) -> str:
    return START + "".join(f"| S-{n} | Story {n} | 1 | {needs(n)} | To do |\n" for n in range(2, count))


def epics(count: int) -> str:
    summary = "| # | Epic | Pts |\n|---|---|---|\n" + "".join(f"| E{n} | Area {n} | 2 |\n" for n in range(1, count, 2))
    return summary + "".join(
        f"\n## E{n} — Area {n} (2 pts)\n\n- [ ] S-{n}: Story {n} (1 pts)\n" for n in range(1, count)
    )


def totals(count: int) -> str:
    return "# Backlog\n" + "".join(
        f"\n{HEADER}| S-{n} | Story {n} | 1 | - | To do |\n\n**Total: 1 pts**\n" for n in range(1, count)
    )


def repeated(text: str) -> Callable[[int], str]:
    """The same run in a cell, a heading, an item and a paragraph."""
    return lambda n: (
        f"{START}| S-2 | a {text * n} | 1 | {text * n} | To do |\n\n## a "
        f"{text * n}\n\n- [ ] a {text * n}\n\na {text * n}\n"
    )


CASES: dict[str, tuple[Callable[[int], str], int]] = {
    "one huge table": (lambda n: rows(n, lambda _: "-"), 10_000),
    "10,000 epics, half unlisted, all wrong": (epics, 10_000),
    "4,000 tables in one section, each with a total": (totals, 4000),
    "a chain of 10,000 dependencies": (lambda n: rows(n, lambda each: f"S-{each + 1}"), 10_000),
    "one line of a megabyte": (repeated("word "), 200_000),
    **{
        f"thousands of {text!r}": (repeated(text), 40_000)
        for text in ("[", "*", ">", "`", "(", " ", "1", "_", "<!--", "✅")
    },
    "nested quotes": (lambda n: START + "\n" + ">" * n + " deep\n", 40_000),
}


def seconds(text: str) -> float:
    gc.collect()
    began = time.process_time()
    with suppress(BacklogError):
        backlog = compile_files({"backlog.md": text.encode()})
        lint(backlog)
        Schedule(backlog).next_work()
        write(backlog, TICK)
        fix(backlog)
    return time.process_time() - began


def show(name: str, quarter: float, whole: float) -> None:
    print(f"{name:48} {whole / quarter:5.1f} × a quarter of it  ({whole:.2f} s)", flush=True)


if __name__ == "__main__":
    scale = float(sys.argv[1]) if len(sys.argv) > 1 else 1
    gc.disable()  # As the command does.
    seconds(START)
    for name, (make, size) in CASES.items():
        show(name, *(seconds(make(int(size * scale * share))) for share in (0.25, 1)))
