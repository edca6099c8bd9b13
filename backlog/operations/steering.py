"""Steering a sprint, whether or not a run is going on."""

from collections.abc import Sequence
from contextlib import suppress

from backlog.project import Project
from compiler.lookup import story_named
from grammar.errors import BacklogError, RefusedError
from runner.sprint.session.find_sprint import find_only_sprint
from runner.sprint.session.inbox import Note
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.who_may_act import BusyError, conducting, person, refuse_inside_dispatch
from runner.sprint.stages.steering import drop, dropping, take_in
from runner.sprint.stages.writeback import refined_base
from runner.system.git import Git


def tell_sprint(project: Project, name: str | None, words: str, by: str | None) -> Sprint:
    if not words.strip():
        raise BacklogError("there are no words to tell", hint='backlogc sprint tell "your words"')
    sprint = _live_sprint(project, name)
    sprint.inbox.post(Note(by=person(sprint.git, by), words=words))
    with suppress(BusyError), conducting(sprint.git):
        sprint.journal.catch_up()
        take_in(sprint)
    return sprint


def drop_stories(project: Project, name: str | None, stories: Sequence[str], reason: str, by: str | None) -> Sprint:
    """If a dispatch is at work, they are dropped once it has ended."""
    sprint = _live_sprint(project, name)
    names = tuple(dict.fromkeys(_story_of(sprint, each) for each in stories))
    note = Note(by=person(sprint.git, by), words=reason, drop=names)
    dropping(sprint, note)  # A refusal is better met now than by the run.
    with suppress(BusyError), conducting(sprint.git):
        sprint.journal.catch_up()
        if sprint.state.is_between_dispatches:
            drop(sprint, note)
            return sprint
    sprint.inbox.post(note)
    return sprint


def _live_sprint(project: Project, name: str | None) -> Sprint:
    refuse_inside_dispatch()
    sprint = find_only_sprint(Git.at(project.folder), name, lambda state: not state.is_over)
    if sprint.state.is_over:
        raise RefusedError(f"sprint {sprint.name} is over", hint="start another with: backlogc run NAME")
    return sprint


def _story_of(sprint: Sprint, name: str) -> str:
    story, own = story_named(refined_base(sprint), name), [each.name for each in sprint.state.stories]
    if story.name not in own:
        raise RefusedError(f"{story.name} is not in sprint {sprint.name}", hint=f"its stories are {', '.join(own)}")
    return story.name
