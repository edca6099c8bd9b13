"""Review findings as stories, in an epic that is next in the build order."""

from collections.abc import Iterator, Sequence

from compiler.compilation import Compilation
from compiler.next_work import Schedule
from grammar.ids import is_id
from grammar.patch import AddEpic, AddStory
from grammar.text.wording import shorten
from runner.sprint.machine.review_findings import SprintFinding
from runner.sprint.session.sprint import Sprint

_LONGEST_TITLE = 80
_PRIORITIES = {
    "Critical": ("critical", "must", "high"),
    "Important": ("should", "high", "medium"),
    "Minor": ("could", "low"),
}


def findings_epic(sprint: Sprint, backlog: Compilation) -> AddEpic:
    order = [epic.id for epic in backlog.stated_order]
    own = backlog.epics.with_id(sprint.state.start.epic or "")
    upcoming = Schedule(backlog).next_work().epic
    after = own.id if own else None
    if upcoming in order[1:]:
        after = order[order.index(upcoming) - 1]
    return AddEpic(
        id=_lettered(after, backlog) if after else None,
        title=f"Review findings from {sprint.name}",
        after=after,
        priority=own.priority if own and own.kind == "epic" else None,
    )


def finding_stories(
    backlog: Compilation, findings: Sequence[SprintFinding], words: str, epic: str | None
) -> Iterator[AddStory]:
    """Without findings, the person's `words` are the story."""
    used = {backlog.lexicon.priority(story.priority): story.priority for story in backlog.stories.all if story.priority}
    has_points = any(story.points is not None for story in backlog.stories.all)
    titles = [story.title for story in backlog.stories.all]
    for each in findings:
        titles.append(title := _title(each, titles))
        yield AddStory(
            epic=epic,
            title=title,
            points=each.points if has_points else None,
            priority=next((used[level] for level in _PRIORITIES[each.severity] if level in used), None),
            criteria=_criteria(each),
            notes=_notes(each, title),
        )
    if not findings:
        yield AddStory(epic=epic, title=words)


def _title(finding: SprintFinding, taken: list[str]) -> str:
    """A story with the title of another would be taken for it, and not be added."""
    short = shorten(finding.title.rstrip(".") or finding.title, _LONGEST_TITLE)
    return f"{short} ({finding.id}, {finding.place})" if short in taken else short


def _criteria(finding: SprintFinding) -> tuple[str, ...]:
    symptoms = dict.fromkeys(each.symptom for each in finding.versions)
    checks = (f"{_code(check)} passes" for check in finding.checks if "\n" not in check)
    return (*(f"No longer so: {symptom}" for symptom in symptoms), *checks)


def _notes(finding: SprintFinding, title: str) -> tuple[str, ...]:
    notes = []
    for each in finding.versions:
        lead = "At" if each.title.rstrip(".") in title else f"{each.title.rstrip('.')}, at"
        notes.append(f"{lead} {_code(each.place)}. To reproduce: {each.reproduction}")
    # A criterion is one line, and a script would not survive that.
    notes += [f"Its check, with ⏎ for each line break: {_code(each)}" for each in finding.checks if "\n" in each]
    return tuple(dict.fromkeys(notes))


def _code(text: str) -> str:
    text = text.replace("\n", " ⏎ ")
    fence = next(fence for length in range(1, len(text) + 2) if (fence := "`" * length) not in text)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _lettered(epic: str, backlog: Compilation) -> str | None:
    """E1b follows E1, so that no other epic's number has to change."""
    if not (is_id(epic) and epic[-1].isdigit()):
        return None
    return next((epic + letter for letter in "bcdefgh" if not backlog.epics.with_id(epic + letter)), None)
