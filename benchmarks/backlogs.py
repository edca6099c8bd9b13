"""Consistent backlogs of any size, in each form."""

import sys
from pathlib import Path

FORMS = ("table", "heading", "checklist")
_EPIC_SIZE = 25
_POINTS = (1, 2, 3, 5, 8)
_PRIORITIES = ("Must", "Should", "Could")
_ABOVE_STORIES = {
    "table": ("", "| ID | Story | Pts | Priority | Depends on | Status |", "|---|---|---|---|---|---|"),
    "heading": (),
    "checklist": ("",),
}


def story_id(number: int) -> str:
    return f"APP-{number:05}"


def backlog(form: str, stories: int) -> str:
    epics = [range(first, min(first + _EPIC_SIZE, stories + 1)) for first in range(1, stories + 1, _EPIC_SIZE)]
    points = [sum(_POINTS[number % 5] for number in epic) for epic in epics]
    lines = ["# Backlog", "", "## Summary, in build order", "", "| # | Epic | Pts |", "|---|---|---|"]
    lines += [f"| E{n} | Area number {n} | {total} |" for n, total in enumerate(points, 1)]
    lines += ["", f"**Total: {sum(points)} pts.**"]
    for n, (epic, total) in enumerate(zip(epics, points, strict=True), 1):
        lines += ["", f"## E{n} — Area number {n} ({total} pts)", *_ABOVE_STORIES[form]]
        lines += [_story(form, number, is_first=number == epic[0]) for number in epic]
    return "\n".join(lines) + "\n"


def patch(operations: int, stories: int) -> str:
    """Four status changes to each new story, spread over the backlog."""
    lines = ["ops:"]
    for n in range(operations):
        number = 1 + n * stories // operations
        if n % 5:
            lines.append(f"  - {{op: set_status, story: {story_id(number)}, status: wip}}")
        else:
            lines.append(
                f"  - {{op: add_story, epic: E{1 + (number - 1) // _EPIC_SIZE}, title: Follow-up {n}, points: 2}}"
            )
    return "\n".join(lines) + "\n"


def _story(form: str, number: int, is_first: bool) -> str:
    name, title = story_id(number), f"Handle case {number} of the `export` flow without losing data"
    points, priority, is_done = _POINTS[number % 5], _PRIORITIES[number % 3], number % 4 == 1
    status, needs = "Done" if is_done else "To do", None if is_first or number % 4 else story_id(number - 1)
    if form == "table":
        return f"| {name} | {title} | {points} | {priority} | {needs or '-'} | {status} |"
    if form == "checklist":
        item = f"- [{'x' if is_done else ' '}] **{name}:** {title} ({points} pts, {priority})"
        return f"{item} (after {needs})" if needs else item
    values = {"Points": points, "Priority": priority, "Status": status, "Depends on": needs}
    fields = "\n".join(f"- **{field}:** {value}" for field, value in values.items() if value)
    return f"\n### {name}: {title}\n\n{fields}\n\nAs a user, I want case {number} handled, so that nothing is lost."


if __name__ == "__main__":
    Path(f"{sys.argv[1]}-{sys.argv[2]}.md").write_text(backlog(sys.argv[1], int(sys.argv[2])), encoding="utf-8")
