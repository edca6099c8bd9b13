"""The documents that a finished sprint leaves: its decisions, and the text of a pull request."""

from collections.abc import Iterator

from runner.sprint import events
from runner.sprint.costs import cost_of
from runner.sprint.prompts import fenced
from runner.sprint.sprint import Sprint
from runner.sprint.state import State
from writer.escape import Caution, inline

_VERBS = {"approved": "approved", "sent_back": "rejected", "sent_to_fix": "sent back to be fixed", "parked": "parked"}


def decisions_text(sprint: Sprint) -> str:
    state = sprint.state
    parts = [f"# Sprint {sprint.name}: decisions", "<!-- backlogc: format 1 -->"]
    for record in sprint.journal.records:
        event = record.event
        if isinstance(event, events.Decision):
            shape = f", replanned as {event.shape}" if isinstance(event, events.Approved) and event.shape else ""
            hashes = ", ".join(f"{name} `{digest[:12]}`" for name, digest in event.shown.items())
            parts += [
                f"## {event.gate}: {_VERBS[event.event]}{shape}",
                f"By {_text(event.by)} on {record.at[:10]}. Shown: {hashes}.",
            ]
            parts += [fenced(event.response)] * bool(event.response)
        elif isinstance(event, events.Resolved):
            question = _text(state.blockers[event.blocker].question.question.replace(str(sprint.git.main_top), "."))
            parts += [
                f"## {event.blocker}: {'skipped' if event.skip else 'answered'}",
                question,
                f"By {_text(event.by)} on {record.at[:10]}.",
            ]
            parts += [fenced(event.answer)] * bool(event.answer)
    return "\n\n".join([*parts, *_outcome(state)]) + "\n"


def pull_request_text(sprint: Sprint) -> str:
    state = sprint.state
    stories = [
        f"- {story.name} ({'done' if state.is_verified(story) else 'blocked'}): {_text(story.title)}"
        for story in state.stories
    ]
    title = f"# Sprint {sprint.name}" + f": {_text(state.start.epic_title)}" * bool(state.start.epic_title)
    return (
        "\n\n".join(
            [
                title,
                "\n".join(stories),
                *_outcome(state),
                f"The document, plan and decisions are in `{sprint.records}/`.",
            ]
        )
        + "\n"
    )


def _outcome(state: State) -> Iterator[str]:
    approval = state.approval
    if not (state.seal and approval):
        return
    results = [each for each in state.seal.evidence.results if each.kind in ("criterion", "command")]
    yield f"## Evidence for {state.seal.commit[:12]}"
    yield "\n".join(
        f"- {each.level or f'human ({_text(approval.by)}, at G3)'}: {_text('; '.join((each.subject, *each.remarks)))}"
        for each in results
    )
    if state.findings:
        yield "## Review findings"
        fates = {
            each.id: "waived" if each.id in approval.waived else "scheduled" if approval.shape else "left open"
            for each in state.findings
        }
        yield "\n".join(
            f"- {each.id}, {each.severity}, {fates[each.id]}: {_text(f'{each.title} ({each.file}). {each.symptom}')}"
            for each in state.findings
        )
    yield f"Cost: {cost_of('', state.dispatches).money}, over {len(state.dispatches)} dispatches."


def _text(words: str) -> str:
    return inline(" ".join(words.split()), Caution.STRUCTURE)
