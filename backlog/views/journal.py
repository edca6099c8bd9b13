"""An event of a sprint's journal, as a line."""

from runner.sprint.machine import events


def describe(event: events.Event) -> str:
    """It says only what the event itself holds."""
    headline, detail = _headline(event), _detail(event)
    return f"{headline}: {detail}" if detail else headline


def _headline(event: events.Event) -> str:
    verb = event.event.replace("_", " ")
    match event:
        case events.Queued():
            agent = f"{event.agent} ({event.model})" if event.model else event.agent
            return f"{event.title} queued for {agent}" + (f", as job {event.job}" if event.job else "")
        case events.SetUp() if event.job:
            return f"job {event.job} {verb}"
        case events.Ended():
            took = "" if event.seconds is None else f" in {event.seconds:.1f} s"
            return f"{event.dispatch} {event.lifecycle}{took}"
        case events.Began() | events.Accepted() | events.Rejected() | events.Excused():
            return f"{event.dispatch} {verb}"
        case events.Decision():
            verb = "delegated" if isinstance(event, events.Approved) and event.delegated else verb
            return f"{event.gate} {verb} by {event.by}"
        case events.GateOpened() | events.GateSkipped():
            return f"{event.gate} {verb}"
        case events.Resolved():
            return f"{event.blocker} {verb}"
        case events.Dropped():
            return f"{', '.join(event.stories)} {verb} by {event.by}"
        case events.Told() | events.Undone():
            return f"{verb} by {event.by}"
    return verb


def _detail(event: events.Event) -> str:
    match event:
        case events.Started():
            return f"{', '.join(story.name for story in event.stories)}, from {event.base[:12]}"
        case events.Prepared():
            return ", ".join(f"`{command}` is red at the base" for command in event.red_checks)
        case events.Accepted():
            return _product(event)
        case events.Rejected():
            return "; ".join(event.reasons)
        case events.Excused() | events.Moved() | events.Abandoned() | events.Dropped() | events.PlanReopened():
            return event.reason
        case events.Decision() | events.Resolved() | events.Told():
            return event.words
        case events.Sealed():
            return f"{event.commit[:12]}, {event.evidence.verdict}"
        case events.TaskAdded():
            return f"{event.task.id} {event.task.title}"
        case events.Blocked():
            return f"{event.work} is out of {event.cause}"
    return ""


def _product(event: events.Accepted) -> str:
    if event.blocker:
        return "it stopped at a blocker"
    if not event.commit:
        return ""
    proof = event.evidence and event.evidence.proof
    state = "unproven" if proof and proof.doubts else "verified" if proof and proof.state == "verified" else "passed"
    return f"{state}, and committed as {event.commit[:12]}"
