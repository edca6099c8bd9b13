"""All that is checked before a sprint exists. A refusal here has created nothing."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from compiler.compilation import Compilation, compile_files
from compiler.lint import lint
from compiler.lookup import epic_named, story_named
from compiler.resolve.resolved import ResolvedStory
from grammar.diagnostics import Diagnostic
from grammar.errors import BacklogError, RefusedError
from grammar.execution.agent_settings import Budget
from grammar.execution.reports import RefineReport, TaskPlan
from grammar.model import Story
from grammar.patch import AddStory, Patch
from grammar.text.encoding import decode
from grammar.yaml import loading
from runner.evidence.trees import Tree
from runner.prompts import check_templates
from runner.sprint.machine.events import Refinement, Started
from runner.sprint.machine.state import Stage
from runner.sprint.session.backlog_files import contents, globs_of_story_files
from runner.sprint.session.choose_stories import Choice, select, snapshot_of
from runner.sprint.session.find_sprint import find_sprint
from runner.sprint.session.plan_checks import plan_problems
from runner.sprint.session.plan_documents import plan_documents
from runner.sprint.session.sprint import Sprint, settings_at, with_inherited
from runner.sprint.session.taken_stories import taken_stories
from runner.sprint.session.worktree import branch_of
from runner.sprint.stages.pull_request import refuse_if_unable
from runner.sprint.stages.required_programs import missing_programs
from runner.sprint.stages.writeback import ops_to_inherit
from runner.system.git import Git
from writer import disk
from writer.write import write

# A stale total is an error too, but it cannot make the sprint build the wrong thing.
_MISLEADING = {
    "no-stories",
    "duplicate-id",
    "unknown-status",
    "unknown-dependency",
    "dependency-cycle",
    "broken-row",
    "broken-front-matter",
    "conflict-marker",
}


@dataclass(frozen=True)
class Request:
    """Paths are absolute. A command that a refusal suggests is to be run in the folder `here`."""

    name: str
    here: Path
    settings_file: Path
    backlog_files: list[Path]
    choice: Choice
    document: Path | None = None
    plan: Path | None = None
    fork_of: str | None = None
    grant: Budget | None = None
    quick: bool = False
    title: str | None = None
    other_plans: Sequence[Path] = ()
    below: Sprint | None = None  # One at its Gate 3, to build on.


def start_event(git: Git, request: Request) -> Started:
    _check_name(git, request.name)
    below = request.below
    base, target = (below.state.head, below.state.start.target) if below else base_and_target(git, request.fork_of)
    settings_file, *backlog_files = committed_names(git, (request.settings_file, *request.backlog_files), request.here)
    settings = settings_at(git, base, settings_file)
    if lack := next(missing_programs(settings, git.top, request.grant), None):
        raise lack
    check_templates(git, base, settings)
    refuse_if_unable(git, settings, target)
    tree = Tree(git, base)
    backlog = compile_files({**dict.fromkeys(backlog_files, b""), **contents(tree, backlog_files)}, settings)
    backlog = with_inherited(backlog, inherited := ops_to_inherit(below) if below else ())
    choice, addition = _one_story(request) if request.quick else request.choice, None
    if request.title:
        backlog, addition = _with_new_story(backlog, request.title, request.choice)
        choice = Choice(stories=(addition.stories[0].name,))
    if errors := misleading_errors(lint(backlog)):
        raise errors[0]
    plan = loading.load(TaskPlan, disk.read(request.plan), str(request.plan)).value if request.plan else None
    if plan and request.choice == Choice() and not addition:
        choice = Choice(stories=tuple(name for task in plan.tasks for name in task.stories))
    chosen = select(backlog, choice, taken_stories(git, backlog, base, whole_epics=not choice.stories))
    if request.quick and len(chosen) > 1:
        raise BacklogError("a quick sprint takes one story", hint="name one with --story, or leave out --quick")
    _check_places(chosen, backlog)
    stories, epic = tuple(map(snapshot_of, chosen)), chosen[0].epic
    if plan and (problem := next(plan_problems(plan, stories, {}, [settings_file, *backlog_files]), None)):
        hint = "correct the plan; `backlogc schema plan` has its format"
        raise BacklogError(problem, file=str(request.plan), hint=hint)
    return Started(
        name=request.name,
        base=base,
        target=target,
        settings_file=settings_file,
        backlog_files=tuple(backlog_files),
        epic=epic.id if epic else None,
        epic_title=epic.title if epic else "",
        stories=stories,
        forked_from=request.fork_of,
        document=_document(request, stories),
        plan=plan,
        quick=request.quick,
        addition=addition,
        backlog_globs=globs_of_story_files(backlog),
        other_plans=tuple(filter(None, map(git.name_of, request.other_plans))),
        plan_documents=plan_documents(chosen, backlog, tree),
        builds_on=below.name if below else None,
        inherited=inherited,
    )


def _one_story(request: Request) -> Choice:
    return replace(request.choice, stories=request.choice.stories or ("next",))


def _with_new_story(backlog: Compilation, title: str, choice: Choice) -> tuple[Compilation, Refinement]:
    """Nothing is saved. The story reaches the backlog with its tick, as one that REFINE adds does."""
    op = AddStory(title=title, epic=epic_named(backlog, choice.epics[0]).id if choice.epics else None)
    rewrite = write(backlog, Patch(ops=(op,)))
    story = snapshot_of(story_named(rewrite.after, rewrite.outcomes[0].id or op.title))
    report = RefineReport(summary="Not refined: the sprint is a quick one.", ops=(op,))
    return rewrite.after, Refinement(report=report, stories=(story,), diff=rewrite.readable_diff)


def _check_name(git: Git, name: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*(\.\d+)*", name) or len(name) > 60:
        hint = "use letters, digits, - and _, as in: backlogc run s1"
        raise BacklogError(f"`{name}` cannot name a sprint", hint=hint)
    branch = branch_of(name)
    if git.tip_of(branch) or git.tip_of("sprint"):
        raise RefusedError(f"a branch is in the way of {branch}", hint="choose another name, or rename that branch")


def base_and_target(git: Git, fork_of: str | None = None) -> tuple[str, str]:
    if fork_of:
        parent = find_sprint(git, fork_of)
        if parent.state.stage is not Stage.FINISHED or not (tip := parent.worktree.tip):
            hint = "backlogc gate G3 replan --shape fork"
            raise RefusedError(f"sprint {fork_of} has no finished branch to start from", hint=hint)
        return tip, parent.state.start.target
    head = git.head()
    if not (target := git.branch()):
        raise RefusedError("HEAD is detached, so there is no branch to merge into", hint="git switch main")
    return head, target


def committed_names(git: Git, paths: Sequence[Path], here: Path) -> list[str]:
    """The paths from the top of the repository, if what is on disk is what is committed."""
    names = {}
    for path in paths:
        if not path.exists():
            raise RefusedError("a sprint needs this file", file=path.name, hint="backlogc init")
        if not (name := git.name_of(path)):
            hint = "move it in, and commit it"
            raise RefusedError("this file is outside the repository", file=str(path), hint=hint)
        names[name] = path
    committed = Tree(git, "HEAD").files.keys() - {line.path for line in git.status("--untracked-files=no")}
    for name in (name for name in names if name not in committed):
        path_from_here = shlex.quote(os.path.relpath(names[name], here))
        commit = f"git add {path_from_here} && git commit -m {shlex.quote(f'Update {name}')} {path_from_here}"
        raise RefusedError("this file has uncommitted changes", file=name, hint=commit)
    return list(names)


def misleading_errors(diagnostics: list[Diagnostic]) -> list[RefusedError]:
    return [
        RefusedError(
            f"{found.message} ({found.rule}), which would mislead the plan",
            file=found.file,
            line=found.line,
            hint="backlogc lint",
        )
        for found in diagnostics
        if found.severity == "error" and found.rule in _MISLEADING
    ]


def _check_places(stories: list[ResolvedStory], backlog: Compilation) -> None:
    for story in stories:
        if not story.id or not (story.can_be_ticked or backlog.tools):
            lack, command = ("place for a tick", "add-field status") if story.id else ("id", "assign-ids")
            hint = f"backlogc {command}, and commit"
            raise RefusedError(f"{story.name} has no {lack}", file=story.span.file, line=story.span.line, hint=hint)


def _document(request: Request, stories: tuple[Story, ...]) -> str | None:
    if file := request.document:
        if not (text := decode(disk.read(file), str(file))[0]).strip():
            raise BacklogError("the sprint document is empty", file=str(file), hint="write it, or leave out --document")
        return text
    if request.quick:
        return f"# Sprint {request.name}\n\nGoal: {stories[0].name}, {stories[0].title}\n"
    if request.plan:
        listed = "".join(f"- {story.name}\n" for story in stories)
        return f"# Sprint {request.name}\n\nA person wrote the plan for these stories:\n\n{listed}"
    return None
