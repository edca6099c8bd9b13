"""The documents that a finished sprint leaves: its plan, its decisions, and the text of a pull request."""

import re
from collections.abc import Iterator

from compiler.markdown.escape import Caution, inline
from runner.evidence.receipts import Result
from runner.prompts import fenced
from runner.sprint.machine import events
from runner.sprint.machine.costs import cost_of
from runner.sprint.machine.review_findings import SprintFinding
from runner.sprint.machine.state import State
from runner.sprint.machine.story_proof import doubts_about, proof_of
from runner.sprint.session.plan_checks import plan_text
from runner.sprint.session.sprint import Sprint
from runner.system.store import make_folder
from writer import disk

_VERBS = {"approved": "approved", "sent_back": "rejected", "sent_to_fix": "sent back to be fixed", "parked": "parked"}
_CODE_OR_MENTION = re.compile(r"\\`|(`+).+?\1|(?<!&)(?P<sign>[@#])(?=\w)")


def approved_documents(sprint: Sprint) -> dict[str, bytes]:
    """The sprint document and the task plan, by their paths in the repository."""
    state = sprint.state
    assert state.plan
    texts = {"sprint.md": state.document or "", "plan.yaml": plan_text(state.plan)}
    return {f"{sprint.records}/{name}": text.encode() for name, text in texts.items()}


def closing_documents(sprint: Sprint) -> dict[str, bytes]:
    return {f"{sprint.records}/decisions.md": _decisions_text(sprint).encode()}


def committable(sprint: Sprint, documents: dict[str, bytes]) -> dict[str, bytes]:
    return {name: data for name, data in documents.items() if not sprint.ignores(name)}


def save_ignored(sprint: Sprint) -> None:
    """The records that git ignores are written to their folder all the same."""
    for name, data in (approved_documents(sprint) | closing_documents(sprint)).items():
        if sprint.ignores(name):
            make_folder((path := sprint.git.main_top / name).parent)
            disk.save({path: data})


def _decisions_text(sprint: Sprint) -> str:
    parts = [f"# Sprint {sprint.name}: decisions", "<!-- backlogc: format 1 -->"]
    for record in sprint.journal.records:
        if isinstance(record.event, events.Decision):
            parts += _decision(record.event, record.event.event, day=record.at[:10])
        elif isinstance(record.event, events.Resolved):
            parts += _resolution(sprint, record.event, day=record.at[:10])
        elif isinstance(record.event, events.Told | events.Dropped):
            parts += _steering(record.event, day=record.at[:10])
    return _document([*parts, *_outcome(sprint.state)])


def pull_request_text(sprint: Sprint) -> str:
    state = sprint.state
    title = f"{sprint.name}: {_text(state.start.epic_title)}" if state.start.epic_title else sprint.name
    stories = "\n".join(
        f"- {story.name} ({'done' if state.is_verified(story) else 'blocked'}): {_text(story.title)}"
        for story in state.stories
    )
    is_recorded = committable(sprint, closing_documents(sprint))
    pointer = [f"The document, plan and decisions are in `{sprint.records}/`."] if is_recorded else []
    parts = map(_without_mentions, [f"# Sprint {title}", stories, *_outcome(state), *pointer])
    diff = state.built and state.built.backlog_diff
    return _document([*parts, *(["## Change to the plan", fenced(diff, "diff")] if diff else [])])


def _without_mentions(text: str) -> str:
    """In a pull request, `@name` would call a stranger, and `fixes #1` close an issue. A word joiner stops both."""
    return _CODE_OR_MENTION.sub(lambda found: found[0] + "&#8288;" * bool(found["sign"]), text)


def _decision(event: events.Decision, kind: str, day: str) -> Iterator[str]:
    shape = f", replanned as {event.shape}" if isinstance(event, events.Approved) and event.shape else ""
    hashes = ", ".join(f"{name} `{digest[:12]}`" for name, digest in event.shown.items())
    yield f"## {event.gate}: {_VERBS[kind]}{shape}"
    if isinstance(event, events.Approved) and event.delegated:
        yield f"Delegated by {_text(event.by)} to an unattended run, on {day}. Seen by no one: {hashes}."
    else:
        yield f"By {_text(event.by)} on {day}. Shown: {hashes}."
    if event.response:
        yield fenced(event.response)


def _resolution(sprint: Sprint, event: events.Resolved, day: str) -> Iterator[str]:
    question = sprint.state.blockers[event.blocker].question.question
    yield f"## {event.blocker}: {'skipped' if event.skip else 'answered'}"
    yield _text(question.replace(str(sprint.git.main_top), "."))  # Where the clone lies is nobody else's business.
    yield from _signed(event.by, day, event.answer)


def _steering(event: events.Told | events.Dropped, day: str) -> list[str]:
    if isinstance(event, events.Told):
        return ["## Told to the next dispatch", *_signed(event.by, day, event.words)]
    return [f"## Dropped: {', '.join(event.stories)}", *_signed(event.by, day, event.reason)]


def _signed(by: str, day: str, words: str) -> Iterator[str]:
    yield f"By {_text(by)} on {day}."
    if words:
        yield fenced(words)


def _outcome(state: State) -> Iterator[str]:
    approval = state.approval
    if not (state.seal and approval):
        return
    results = [each for each in state.seal.evidence.results if each.kind in ("criterion", "command")]
    accepted = f"human ({_text(approval.by)}, at G3)"
    yield f"## Evidence for {state.seal.commit[:12]}"
    yield "\n".join(f"- {each.level or accepted}: {_claim(each)}" for each in results)
    if unproven := [story for story in state.stories if proof_of(state, story) == "accepted"]:
        yield f"## Accepted by {_text(approval.by)}, without proof"
        yield "\n".join(f"- {story.name}: {_text('; '.join(doubts_about(state, story)))}" for story in unproven)
    if doubts := [f"- {task.id}: {_text(doubt)}" for task in state.done_tasks for doubt in state.doubts_of(task.id)]:
        yield "## The executors' own doubts"
        yield "\n".join(doubts)
    if state.findings:
        yield "## Review findings"
        yield "\n".join(_finding(each, approval) for each in state.findings)
    yield f"Cost: {cost_of(state.dispatches).money}, over {len(state.dispatches)} dispatches."


def _claim(result: Result) -> str:
    return _text("; ".join((result.subject, *result.remarks)))


def _finding(finding: SprintFinding, approval: events.Approved) -> str:
    unwaived = "scheduled" if approval.shape else "left open"
    fate = "waived" if finding.id in approval.waived else unwaived
    texts = (
        f"{each.title} ({each.place}). {each.symptom} To reproduce: {each.reproduction}" for each in finding.versions
    )
    return f"- {finding.id}, {finding.severity}, {fate}: {_text(' Also: '.join(dict.fromkeys(texts)))}"


def _document(parts: list[str]) -> str:
    return "\n\n".join(parts) + "\n"


def _text(words: str) -> str:
    return inline(" ".join(words.split()), Caution.STRUCTURE)
