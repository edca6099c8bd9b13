"""Checking REFINE's report against the source and the backlog."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from compiler.resolve.resolved import ResolvedStory
from grammar.errors import RefusedError
from grammar.execution.reports import Observation, RefineReport
from grammar.ids import id_key
from grammar.model import Status, Story
from grammar.patch import AddStory, AnyOperation, Patch, Policy, SetStatus
from grammar.text.wording import count
from runner.agents.reports import BadReportError, Citation
from runner.patch_lint import new_error
from runner.sprint.machine.events import Refinement
from runner.sprint.session.choose_stories import snapshot_of
from runner.sprint.session.sprint import Sprint
from writer.write import Rewrite, write

# These say what a project might hold, and not what its code does.
_ONLY_HINTS = re.compile(r"(^|/)\.\w*ignore:|\.(example|sample|template):")


def refinement_of(report: RefineReport, sprint: Sprint) -> Refinement:
    start, own = sprint.state.start, sprint.state.chosen_stories
    citations = [cited for observation in report.observations for cited in observation.cites]
    if wrong := [problem for cited in citations if (problem := _wrong_with(cited, sprint))]:
        raise BadReportError("; ".join(wrong[:10]))
    ops = tuple(_in_epic(op, start.epic) for op in report.ops)
    try:
        rewrite = write(sprint.base_backlog(), Patch(ops=ops), Policy.REFINE)
    except RefusedError as refusal:
        raise BadReportError(f"the patch in `ops` was refused: {refusal.message}") from None
    if error := new_error(rewrite.before, rewrite.after):
        raise BadReportError(f"the patch in `ops` makes lint fail: {error.message} ({error.rule})")
    others = _id_keys(rewrite.before.stories.all) - _id_keys(own)
    _check_reach(ops, rewrite, others)
    seen = tuple(filter(_is_seen, report.observations))
    inferred = [_as_assumption(each) for each in report.observations if not _is_seen(each)]
    checked = {"ops": ops, "observations": seen, "assumptions": (*report.assumptions, *inferred)}
    stories = _stories_after(rewrite, own, others)
    return Refinement(report=report.model_copy(update=checked), stories=stories, diff=rewrite.readable_diff)


def _in_epic(op: AnyOperation, epic: str | None) -> AnyOperation:
    return op.model_copy(update={"epic": epic}) if isinstance(op, AddStory) and not op.epic else op


def _check_reach(ops: Sequence[AnyOperation], rewrite: Rewrite, others: set[str]) -> None:
    """An operation may change a story of the sprint, or one that the patch itself adds."""
    for op, outcome in zip(ops, rewrite.outcomes, strict=True):
        if (named := getattr(op, "story", None)) and id_key(name := outcome.id or named) in others:
            raise BadReportError(f"the patch changes {name}, which is no story of this sprint")
        if isinstance(op, SetStatus) and op.status is not Status.DROPPED:
            raise BadReportError(f"the patch marks {op.story} {op.status}; it may only propose `dropped`")


def _stories_after(rewrite: Rewrite, own: Sequence[Story], others: set[str]) -> tuple[Story, ...]:
    """The sprint's stories, with those that the patch adds to their epics, and without those that it drops."""
    keys, epics = _id_keys(own), {story.epic for story in own}
    touched = [snapshot_of(story) for story in rewrite.after.stories.all if id_key(story.name) not in others]
    if settled := [story.name for story in touched if story.status is Status.DONE]:
        raise BadReportError(f"the patch marks {settled[0]} done, which only the runner may do")
    ours = [story for story in touched if id_key(story.name) in keys or story.epic in epics]
    if not (staying := tuple(story for story in ours if story.is_open)):
        raise BadReportError("the patch leaves the sprint no story; if nothing is to be done, report a blocker")
    return staying


def _id_keys(stories: Iterable[Story | ResolvedStory]) -> set[str]:
    return {id_key(story.name) for story in stories}


def _is_seen(observation: Observation) -> bool:
    return any(not _ONLY_HINTS.search(cited) for cited in observation.cites)


def _as_assumption(observation: Observation) -> str:
    cites = ", ".join(observation.cites)
    return f"{observation.says} (inferred from {cites})" if cites else observation.says


def _wrong_with(cited: str, sprint: Sprint) -> str | None:
    """Files are read from git, so no path in a report can reach outside the worktree."""
    if not (citation := Citation.of(cited)):
        return f"the citation `{cited}` is not of the form path:line"
    path = posixpath.normpath(citation.path)
    data = None if path.startswith(("../", "/")) else sprint.git.file_at(sprint.state.head, path)
    if data is None:
        return f"the citation `{cited}` names no file of the project"
    if not citation.is_within(lines := len(data.splitlines())):
        return f"the citation `{cited}` is outside the file's {count(lines, 'line')}"
    return None
