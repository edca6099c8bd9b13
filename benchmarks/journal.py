"""A journal of 100,000 events, beside one of 25,000 in the same run. Four times the time is linear."""

import gc
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path

from timing import once, typical

from grammar.execution.reports import Question, RefineReport, Usage
from grammar.model import Story
from runner.sprint.machine import events as on
from runner.sprint.machine import transitions
from runner.sprint.machine.state import State
from runner.sprint.session.journal import FORMAT, Journal, Record
from runner.system.store import now, store_folder

SIZES = (25_000, 100_000)
ROUNDS = 3
COMMANDS = ("show", "show --json", "log", "cost --json")
STORIES = (Story(id="S-1", title="One", file="backlog.md", line=1),)
START = on.Started(
    name="s1", base="0" * 40, target="main", settings_file="", backlog_files=(), epic=None, stories=STORIES
)
QUESTION = Question(question="How should it go on?", options=("Try again", "Give up"), recommendation="Try again")
REFINEMENT = on.Refinement(report=RefineReport(summary="The stories hold."), stories=STORIES)


def history() -> Iterator[on.Event]:
    """A sprint that never gets past Gate 1, so that its dispatches, blockers and decisions all pile up."""
    names = (f"d{number}" for number in count(1))

    def dispatch(name: str) -> Iterator[on.Event]:
        yield on.Queued(dispatch=name, stage="REFINE", role="refine", work="refine", agent="command")
        yield on.Began(dispatch=name)
        yield on.Ended(dispatch=name, lifecycle="completed", tree="0" * 40, seconds=1, usage=Usage(usd=0.01))

    yield from (START, on.Prepared())
    yield from (*dispatch(name := next(names)), on.Accepted(dispatch=name, document="Build S-1."), on.Scoped())
    for number in count(1):
        for name in islice(names, 3):
            yield from (*dispatch(name), on.Rejected(dispatch=name, reasons=("no report was handed in",)))
        yield on.Blocked(work="refine", cause="attempts", question=QUESTION)
        yield on.Resolved(blocker=f"B{number}", by="A person", answer="Try again")
        yield from (*dispatch(name := next(names)), on.Accepted(dispatch=name, refinement=REFINEMENT))
        yield on.GateOpened(gate="G1", shown={})
        yield on.SentBack(gate="G1", by="A person", response="Once more", shown={})


def write(folder: Path, events: list[on.Event]) -> None:
    previous = ""
    with (folder / "journal.jsonl").open("wb") as file:
        for number, event in enumerate(events, 1):
            record = Record(version=FORMAT, tool="", number=number, at=now(), previous=previous, event=event)
            line, previous = record.as_line()
            file.write(line)


def fold(events: list[on.Event]) -> None:
    state = State(START)
    for event in events[1:]:
        transitions.check(state, event)
        transitions.advance(state, event)


def append(journal: Journal, events: list[on.Event]) -> None:
    for event in events:
        journal.append(event)


def seconds(work: Callable[[], object], rounds: int = ROUNDS) -> float:
    """Of the processor, so that waiting for the disk does not hide anything."""
    times = []
    for _ in range(rounds):
        gc.collect()
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def measure(size: int) -> dict[str, float]:
    """Each append waits for the disk, so only a hundredth more is appended."""
    source = history()
    events, more = list(islice(source, size)), list(islice(source, size // 100))
    with tempfile.TemporaryDirectory() as top:
        subprocess.run(["git", "init", "--quiet", top], check=True)
        write(folder := store_folder(Path(top), "sprints", "s1"), events)
        commands = [[sys.executable, "-m", "backlog", "sprint", *command.split()] for command in COMMANDS]
        costs = typical([partial(once, command, Path(top)) for command in commands], ROUNDS)
        return {
            "reading": seconds(lambda: Journal(folder)),
            "checking and folding": seconds(lambda: fold(events)),
            "appending a hundredth more": seconds(partial(append, Journal(folder), more), rounds=1),
            **{f"backlogc sprint {command}": cost.seconds for command, cost in zip(COMMANDS, costs, strict=True)},
        }


def main() -> None:
    gc.disable()  # As the commands do.
    quarter, whole = map(measure, SIZES)
    print(f"A journal of {SIZES[1]:,} events, against one of {SIZES[0]:,}; 4 is linear and 16 quadratic")
    for name, taken in whole.items():
        print(f"{name:30} {taken / quarter[name]:4.1f} ×  ({taken:.2f} s)")


if __name__ == "__main__":
    main()
