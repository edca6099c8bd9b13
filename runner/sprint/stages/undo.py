"""Reverting a merged sprint, with its ticks, by a new commit on the target."""

from compiler.compilation import compile_files
from grammar.errors import RefusedError
from runner.evidence.trees import changed_paths
from runner.sprint.machine import events
from runner.sprint.machine.state import Stage
from runner.sprint.session.git_objects import make_commit, replayed_tree, tree_with_files, tree_with_paths
from runner.sprint.session.sprint import Sprint
from runner.sprint.stages.promote import fast_forward
from runner.system.globs import matches
from writer.merge.three_way import merge


def undo(sprint: Sprint, by: str) -> None:
    state, git, target = sprint.state, sprint.git, sprint.target_tip()
    built = state.built
    if state.stage is Stage.UNDONE:
        raise RefusedError(f"sprint {sprint.name} is undone already", hint=f"backlogc sprint log {sprint.name}")
    if not (built and state.stage in (Stage.MERGED, Stage.FINISHED) and git.is_ancestor(built.commit, target)):
        hint = f"to give it up: backlogc sprint abandon {sprint.name}"
        raise RefusedError(f"{state.start.target} does not hold sprint {sprint.name}", hint=hint)
    trailer = f"This reverts sprint {sprint.name}, up to {built.commit}."
    # A killed undo may have got as far as the target.
    commit = git("log", "-1", "--format=%H", "--fixed-strings", f"--grep={trailer}", f"{built.commit}..{target}")
    if not commit:
        message = f"{sprint.subject(f'Undo sprint {sprint.name}', 'revert')}\n\n{trailer}\n"
        commit = make_commit(git, _reverted(sprint, built, target), [target], message)
        if cause := fast_forward(sprint, target, commit):
            hint = f"commit or stash those files; then: backlogc sprint undo {sprint.name}"
            raise RefusedError(f"your checkout cannot be fast-forwarded. git says: {cause}", hint=hint)
    sprint.record(events.Undone(by=by, commit=commit))


def _reverted(sprint: Sprint, built: events.Built, target: str) -> str:
    """The code by lines and the backlog by stories. What the person wanted remembered stays."""
    state, git = sprint.state, sprint.git
    assert state.seal
    # If someone merged the seal by hand, the closing commit came upon a target that had the code already.
    was_by_hand = git.is_ancestor(state.head, built.onto)
    before, after = (state.seal.base, state.head) if was_by_hand else (built.onto, built.commit)
    not_code = [*state.start.backlog_paths, *sprint.memory_files]
    apart = [path for path in changed_paths(git, before, after) if matches(path, not_code)]
    tree, conflicts = replayed_tree(git, target, after, tree_with_paths(git, before, after, apart))
    if not tree:
        raise _conflict(conflicts, f"git revert {before[:12]}..{after[:12]}")
    merged, now, earlier = (sprint.backlog_at(commit).files for commit in (built.commit, target, built.onto))
    versions = {name: (merged.get(name), now.get(name), earlier.get(name)) for name in merged | earlier}
    return tree_with_files(git, tree, {name: _unticked(sprint, name, built, *each) for name, each in versions.items()})


def _unticked(
    sprint: Sprint, name: str, built: events.Built, merged: bytes | None, now: bytes | None, before: bytes | None
) -> bytes | None:
    if merged in (now, before):
        return before if merged == now else now
    versions = [compile_files({name: data}, sprint.settings) for data in (merged, now, before) if data is not None]
    result = merge(versions[0], versions[1], versions[2]) if len(versions) == 3 else None
    if not result or result.conflicts:
        raise _conflict([name], f"git revert {built.onto[:12]}..{built.commit[:12]}")
    return result.data


def _conflict(paths: list[str], command: str) -> RefusedError:
    problem = f"later work builds on the sprint's, in {', '.join(paths[:10])}"
    return RefusedError(problem, hint=f"undo the later work first, or resolve it by hand: {command}")
