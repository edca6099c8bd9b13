"""What other programs look for at the start of a title, or at the very end of its line."""

import re

_ANCHOR = r"\^[A-Za-z0-9-]+|\{:? ?#[\w.:-]+ ?\}"  # Obsidian's block id, and a heading's own anchor.
_BREAK = r"(?<!\\)\\|<br ?/?>"
# Obsidian's Tasks, Dataview and Kanban.
_TASK_SIGN = (
    r"[📅⏳🛫➕✅❌]\ufe0f? ?\d{4}-\d\d-\d\d|[🆔⛔]\ufe0f? ?[A-Za-z0-9_-]+(?:, ?[A-Za-z0-9_-]+)*|[🔺⏫🔼🔽⏬]\ufe0f?"
    r"|🔁 ?every [A-Za-z0-9, ]*[A-Za-z0-9]|🏁 ?(?:keep|delete)|\[[\w -]+:: [^\[\]]*\]|@@?\{[^{}]+\}"
)
_CLOSE = rf"(?: (?:{_ANCHOR}))?(?: *(?:{_BREAK}))?$"
_OF_LINE = re.compile(rf"(?=[ \\<]){_CLOSE}")
_OF_TASK = re.compile(rf"(?=[ \\<])(?: +(?:{_TASK_SIGN})(?: +(?:{_TASK_SIGN}|#[\w/-]+)){{0,20}})?{_CLOSE}")
_MAY_HAVE_TAIL = re.compile(r"[\^{\\<📅⏳🛫➕✅❌🆔⛔🔺⏫🔼🔽⏬🔁🏁]|::")
# Spec Kit's "in parallel" and user story, and the tag by which Obsidian's Tasks knows a task.
_LEAD = re.compile(r"(?:(?:\[(?:P|US\d+(?:[,+/] ?US\d+)*)\] ?)|#task )+")


def start_of_tail(line: str, is_task: bool = False) -> int:
    """Where the text ends, and what must stay last on the line starts."""
    found = _MAY_HAVE_TAIL.search(line) and (_OF_TASK if is_task else _OF_LINE).search(line, max(len(line) - 400, 1))
    return found.start() if found else len(line)


def without_task_signs(title: str) -> str:
    """A person may give a title with its signs and dates, which are written as they are and read as its tail."""
    start = start_of_tail(title, is_task=True)
    return title[:start] if start < start_of_tail(title) else title


def lead_of(title: str) -> str:
    lead = _LEAD.match(title)
    return lead[0] if lead else ""


def with_lead_of(old_title: str, title: str) -> str:
    """The title after the markers that the old one starts with, unless it brings its own."""
    return title if lead_of(title) else lead_of(old_title) + title
