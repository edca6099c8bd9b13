"""What a person needs to see to decide a gate or a blocker."""

from collections.abc import Container, Iterable

from backlog.operations.sprints import circumstances, page_file, set_aside, warnings_of
from backlog.project import Project
from backlog.views.evidence import (
    PROOF_COLOURS,
    declarations,
    show_challenge,
    show_findings,
    show_judge_changes,
    show_results,
)
from backlog.views.progress import show_stories
from backlog.views.sprints import show_costs
from backlog.views.terminal import coloured_diff, paint, table
from grammar.execution.reports import Task
from grammar.model import Story, total_points
from grammar.patch import SetStatus
from grammar.text.encoding import printable
from grammar.text.wording import count
from runner.sprint.dispatch.lifecycle import call_of
from runner.sprint.machine.events import Evidence, Prepared
from runner.sprint.machine.review_findings import SprintFinding
from runner.sprint.machine.state import Blocker, Stage, State
from runner.sprint.machine.story_proof import doubts_about, judge_changes, proof_of
from runner.sprint.session.plan_checks import items_to_cover
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.surroundings import how_to_bring, wanted_files

_FROZEN = (
    "A sprint keeps the checks and files that it started with. `agent`, `setup` and `copy` follow what you commit."
)
_LEFT_OUT = "Changed by an agent, left out, and kept for `git apply`"
_LEVELS = (None, "human", "searched", "sampled")
_REPRODUCED = {True: "Reproduced by", False: "Not reproduced by", None: "Checked on fix by"}
_SEVERITY_COLOURS = {"Critical": "red", "Important": "yellow", "Minor": "dim"}


def show_stop(sprint: Sprint, project: Project) -> str:
    """Why the run stopped."""
    state = sprint.state
    if state.waiting_for == "blocker":
        kept = _section("Kept, and there again when the task goes on", _set_aside(sprint, project, state.unfinished))
        return "\n\n".join(filter(None, [*map(_blocker, state.open_blockers.values()), kept]))
    if state.waiting_for == "agent" and state.awaited_dispatch:
        call = call_of(sprint, state.awaited_dispatch)
        places = table([["Prompt:", project.name_of(call.prompt)], ["Worktree:", printable(str(call.worktree))]], "  ")
        return _section(f"{call.stage} waits for you.", places)
    if not state.waiting_for:
        return _outcome(sprint, project)
    sections_of = {"G1": _gate_1, "G2": _gate_2, "G3": _gate_3}[state.waiting_for]
    return "\n\n".join(filter(None, sections_of(sprint, project)))


def gate_page(sprint: Sprint, project: Project) -> str | None:
    """The path of the page for Gate 3, while that gate is open."""
    page = page_file(sprint)
    return project.name_of(page) if sprint.state.waiting_for == "G3" and page.is_file() else None


def _section(title: str, body: str | Iterable[str]) -> str:
    text = body if isinstance(body, str) else "\n".join(f"  - {line}" for line in body)
    return f"{paint(title, 'bold')}\n{text}" if text else ""


def _set_aside(sprint: Sprint, project: Project, only: Container[str] | None = None) -> list[str]:
    lines = []
    for work, file in set_aside(sprint):
        paths = ", ".join(sprint.state.done[work].left_out[:10]) if work in sprint.state.done else "its files"
        if only is None or work in only:
            lines.append(f"{work}: {paths}, in {project.name_of(file)}")
    return lines


def _banner(text: str) -> str:
    return paint(f"== {text} ==", "cyan", "bold")


def _gate_1(sprint: Sprint, project: Project) -> Iterable[str]:
    state = sprint.state
    assert state.refinement
    assert state.prepared
    report = state.refinement.report
    yield _banner(f"Gate 1 of sprint {sprint.name}: is this the right work?")
    document = "\n".join(f"  {line}".rstrip() for line in (state.document or "").splitlines())
    yield _section(f"Sprint document ({project.name_of(sprint.document_file)})", document)
    before, after = state.chosen_stories, state.stories
    growth = f"{total_points(before)} → {total_points(after)} points, {len(before)} → {len(after)} stories"
    yield _section(f"After refinement: {growth}", f"{show_stories(after, '  ', with_epic=False)}\n  {report.summary}")
    drops = (op.story for op in report.ops if isinstance(op, SetStatus))
    yield _section("Proposed to be dropped from the backlog; reject to keep them", drops)
    yield _section("Seen in the source", (f"{each.says} ({', '.join(each.cites)})" for each in report.observations))
    yield _section("Assumptions, for you to check", report.assumptions)
    red = (_red_check(sprint, command, state.prepared) for command in state.prepared.red_checks)
    yield _section("Red at the base: advisory until they first pass, and mandatory at REVIEW", red)
    yield _section("Backlog diff", coloured_diff(state.refinement.diff) if state.refinement.diff else "  none")


def _red_check(sprint: Sprint, command: str, prepared: Prepared) -> str:
    output = prepared.red_output.get(command, "")
    lines = [f"`{command}` {prepared.red_checks[command]}", *(paint(line, "dim") for line in output.splitlines()[-8:])]
    if wanted := wanted_files(sprint, [command, output]):
        advice = f"Git ignores {', '.join(wanted)}, so no checkout has it: {how_to_bring(wanted)}."
        lines.append(paint(advice, "yellow"))
    elif not sprint.settings.copied:
        lines.append(f"If it needs a file that git ignores: {how_to_bring(['.env'])}.")
    return "\n      ".join(lines)


def _gate_2(sprint: Sprint, project: Project) -> Iterable[str]:
    state = sprint.state
    assert state.plan
    items = items_to_cover(state.stories, state.amendments)
    yield _banner(f"Gate 2 of sprint {sprint.name}: will these checks show that it is done?")
    yield from (_task(task, items) for task in state.tasks_to_do)
    yield _section("Done already, and unchanged", (f"{task.id}  {task.title}" for task in state.done_tasks))
    yield _section("Mend these first", (paint(each, "yellow") for each in warnings_of(sprint)))
    yield _section("Claimed by the planner, and not checked", state.plan.ran)
    yield f"Approving lets the runner execute these commands. The whole plan: {project.name_of(sprint.plan_file)}"


def _task(task: Task, items: dict[str, str]) -> str:
    contract = task.contract
    rows = [
        [each.kind, each.path + "".join(f"  $ {run}" for run in (each.run, each.check) if run)]
        for each in contract.deliverables
    ]
    if contract.scope:
        rows.append(["may change", ", ".join(contract.scope)])
    for number, criterion in enumerate(contract.criteria, 1):
        decided_by = f"$ {criterion.run}" if criterion.run else f"for you, at Gate 3: {criterion.review}"
        covers = [f"covers {each.item}: {items.get(each.item, '')}" for each in task.covers if each.criterion == number]
        rows.append(["property" if criterion.property else "criterion", criterion.says])
        rows += [["", paint(line, "dim")] for line in (decided_by, *covers)]
    rows += [["command", f"$ {command}"] for command in contract.commands]
    rows += [[paint("waives", "yellow"), f"{each.finding} in {each.path}: {each.reason}"] for each in contract.waivers]
    rows += declarations(contract)
    return _section(f"{task.id}  {task.title} ({', '.join(task.stories)})", table(rows, "  "))


def _gate_3(sprint: Sprint, project: Project) -> Iterable[str]:
    state = sprint.state
    assert state.seal
    assert state.gate
    commit, target, findings = state.seal.commit[:12], state.start.target, state.findings
    yield _banner(f"Gate 3 of sprint {sprint.name}: should {commit} be merged into {target}?")
    yield "\n".join(paint(each, "yellow") for each in circumstances(sprint))
    stories = [[story.name, proof_mark(state, story), story.title] for story in state.stories]
    yield _section("Stories", table(stories, "  "))
    if state.refinement and any(each.gate == "G1" for each in state.delegations):
        yield _section("Assumptions, which no one has checked", state.refinement.report.assumptions)
    if state.is_plan_unseen:
        items = items_to_cover(state.stories, state.amendments)
        yield paint("The contract, which no one has approved: does it ask for the right thing?", "bold")
        yield from (_task(task, items) for task in state.planned_tasks)
    doubts = [f"{story.name}: {doubt}" for story in state.stories for doubt in doubts_about(state, story)]
    yield _section("Unproven: to approve is to accept these, in your name", doubts)
    yield _section("Tests that were changed", show_judge_changes(judge_changes(state)))
    yield from _evidence(state.seal.evidence)
    yield show_challenge(state.seal.evidence.challenge)
    yield _section("What the executors say: claimed, not checked", (_account(task, state) for task in state.done_tasks))
    yield _section(_LEFT_OUT, _set_aside(sprint, project))
    summaries = [f"  Reviewer {number}: {each.summary}" for number, each in enumerate(state.reviews.values(), 1)]
    review = "\n".join([*summaries, *(_finding(each, len(state.reviewers)) for each in findings)])
    yield _section(f"Review: {count(len(findings), 'finding')}", review)
    yield _section("Cost", show_costs(state, "  "))
    title = "Writeback on replan; approve leaves out the new epic" if state.gate.replan_diff else "Writeback"
    yield _section(title, coloured_diff(state.gate.replan_diff or state.gate.diff))
    yield _section("Mend these first", (paint(each, "yellow") for each in warnings_of(sprint)))
    yield f"The code: git diff {state.seal.base[:12]} {commit}"
    if page := gate_page(sprint, project):
        yield f"All of this and the code, on one page: {page}"


def _account(task: Task, state: State) -> str:
    doubts = (paint(f"Doubt: {doubt}", "yellow") for doubt in state.doubts_of(task.id))
    return "\n      ".join([f"{task.id}: {state.done[task.id].summary}", *doubts])


def proof_mark(state: State, story: Story) -> str:
    if proof := proof_of(state, story):
        return paint(proof, PROOF_COLOURS[proof])
    return paint("failing" if state.is_verified(story) else "blocked", "red")


def _evidence(evidence: Evidence) -> Iterable[str]:
    results = [each for each in evidence.results if each.kind in ("criterion", "command") or each.verdict == "fail"]
    results.sort(key=lambda each: _LEVELS.index(each.level))
    tables = filter(None, (show_results(results), show_findings(evidence.findings)))
    yield _section(f"Evidence, by level: {evidence.verdict}", "\n".join(tables))
    if evidence.verdict == "needs_review":
        yield "To approve is to accept the criteria marked `review`, in your name."


def _finding(finding: SprintFinding, reviewers: int) -> str:
    confidence = "both reviewers: high confidence" if finding.confidence == "high" else "one reviewer: actionable"
    severity = paint(finding.severity, _SEVERITY_COLOURS[finding.severity])
    about = f"({finding.place}; {confidence})" if reviewers > 1 else f"({finding.place})"
    head = f"  {finding.id}  {severity}  {finding.title}  {paint(about, 'dim')}"
    lines = [
        finding.symptom,
        f"To reproduce: {finding.reproduction}",
        finding.check and f"{_REPRODUCED[finding.reproduced]}: $ {finding.check}",
        finding.also and f"Also: {finding.also}",
    ]
    return "\n".join([head, *(f"      {line}" for line in lines if line)])


def _blocker(blocker: Blocker) -> str:
    question = blocker.question
    lines = [_banner(f"Blocker {blocker.id}, on {blocker.work}"), question.question]
    lines += [f"  {number}. {option}" for number, option in enumerate(question.options, 1)]
    if blocker.cause == "attempts":
        lines.append(_FROZEN)
    if blocker.faults_the_contract:
        lines.append("FIX finds the contract wrong. Your answer goes to the planner, unless you give it with --retry.")
    return "\n".join([*lines, f"Recommended: {question.recommendation}"])


def _outcome(sprint: Sprint, project: Project) -> str:
    state, branch, subject = sprint.state, sprint.worktree.branch, f"Sprint {sprint.name} is"
    fate = f"Its pull request is {state.pull_request}" if state.pull_request else "Nothing was merged or pushed."
    heads = {
        Stage.MERGED: paint(f"{subject} merged into {state.start.target}.", "green", "bold"),
        Stage.FINISHED: paint(f"{subject} finished on the branch {branch}. {fate}", "bold"),
        Stage.UNDONE: f"{subject} undone by a new commit on {state.start.target}. Its stories are open again.",
        Stage.PARKED: f"{subject} parked on the branch {branch}. Gate 3 can be decided at any time.",
    }
    rows = [[story.name, state.status_of(story), proof_of(state, story) or "", story.title] for story in state.stories]
    remarks = [paint(remark, "yellow") for remark in state.built.remarks] if state.built else []
    head, left_out = heads.get(state.stage, f"{subject} at {state.stage}."), _set_aside(sprint, project)
    return "\n".join([head, table(rows, "  "), *remarks, *filter(None, [_section(_LEFT_OUT, left_out)])])
