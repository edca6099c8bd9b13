"""Where the order is the plan: which open tasks each task comes after.

This only ranks the work. It is no dependency, so a person may still take any task, and lint says nothing of it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, product

from compiler.compilation import Compilation
from compiler.forms.read_file import Document
from compiler.markdown.inline import plain
from compiler.resolve.dependency_lines import blocks_on_dependencies
from compiler.resolve.resolved import ResolvedStory
from compiler.resolve.story_index import Stories
from compiler.syntax.line_ends import lead_of
from grammar.ids import id_key

Before = dict[ResolvedStory, list[ResolvedStory]]
_WAITS = re.compile(r"(.+?)\b(?:depends? on|requires?|after|blocked by)\b(.+)", re.IGNORECASE)
_LEADS = re.compile(r"(.+?)(?:\b(?:blocks?|before)\b|→|->)(.+)", re.IGNORECASE)
_DENIES = re.compile(r"\b(?:no|not|independent\w*|parallel|may|can(?! start))\b", re.IGNORECASE)
_NAME = re.compile(r"(?:US|User Story )(?P<lane>\d+)|(?P<task>T\d+[a-z]?)(?: ?[-–] ?(?P<last>T\d+))?")
_MOST_PAIRS = 2000


def comes_after(backlog: Compilation, document: Document, tasks: Sequence[ResolvedStory]) -> Before:
    """`tasks` are the open ones of the file. An optional one holds nothing up."""
    lanes = _lanes(tasks)
    before = _by_place(tasks, lanes)
    for waiters, needs in _stated(backlog, document, Stories(list(tasks)), lanes):
        for waiter, need in product(waiters, needs) if len(waiters) * len(needs) < _MOST_PAIRS else ():
            if need.span < waiter.span and not need.is_optional and need not in before[waiter]:
                before[waiter].append(need)
    return before


def _lanes(tasks: Sequence[ResolvedStory]) -> dict[ResolvedStory, str]:
    """The tasks of each user story are a lane. One without a label stays in that of its phase."""
    lanes, by_epic = {}, {}
    for task in tasks:
        if label := re.search(r"US(\d+)", lead_of(task.title)):
            by_epic[task.epic] = label[1]
        lanes[task] = by_epic.get(task.epic, "")
    return lanes


def _by_place(tasks: Sequence[ResolvedStory], lanes: dict[ResolvedStory, str]) -> Before:
    """A run of `[P]` tasks is one step. Lanes run side by side, between the steps that are in none."""
    before: Before = {}
    last: dict[str, list[ResolvedStory]] = {"": []}
    for (lane, *_), run in groupby(tasks, lambda task: (lanes[task], task.epic, _is_parallel(task) or task)):
        step = list(run)
        waited_for = last.get(lane, last[""]) if lane else [each for own in last.values() for each in own]
        before |= {task: list(waited_for) for task in step}
        if required := [task for task in step if not task.is_optional]:
            last = last | {lane: required} if lane else {"": required}
    return before


def _is_parallel(task: ResolvedStory) -> bool:
    return "[P]" in lead_of(task.title) or "(P)" in task.title


def _stated(
    backlog: Compilation, document: Document, tasks: Stories[ResolvedStory], lanes: dict[ResolvedStory, str]
) -> Iterator[tuple[list[ResolvedStory], list[ResolvedStory]]]:
    """Who waits for whom, by the sentences and the tables of the section of dependencies."""
    in_lane = defaultdict(list)
    for task, lane in lanes.items():
        in_lane[lane].append(task)

    def named(text: str) -> list[ResolvedStory]:
        found: list[ResolvedStory] = []
        for name in _NAME.finditer(text):
            low, high = (_number(each) for each in (name["task"], name["last"] or name["task"]))
            ranged = (task for task in tasks.all if low <= _number(task.id) <= high)
            found += in_lane[name["lane"]] if name["lane"] else ranged if name["last"] else tasks.with_id(name["task"])
        return found

    for waiters, needs in _sentences(backlog, document):
        yield named(waiters), named(needs)


def _number(identifier: str | None) -> int:
    digits = re.search(r"\d+", id_key(identifier or ""))
    return int(digits[0]) if digits else -1


def _sentences(backlog: Compilation, document: Document) -> Iterator[tuple[str, str]]:
    for table, columns in document.columns.items():
        if column := columns.of.get("depends_on"):
            yield from ((row.cells[0], row.cells[column]) for row in table.rows if len(row.cells) > column)
    for block in blocks_on_dependencies(document, backlog.stories, backlog.lexicon):
        subject, colon, rest = plain(block.text).partition(":")
        for clause in re.split(r"[.;] | [-–—] |, but ", rest if colon else subject):
            text = f"{subject} {clause}" if colon else clause
            if _DENIES.search(clause):
                continue
            if found := _WAITS.match(text):
                yield found[1], found[2]
            elif found := _LEADS.match(text):
                yield found[2], found[1]
