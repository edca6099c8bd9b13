"""Checking REFINE's report against the source and the backlog."""

import posixpath
import re
from collections.abc import Iterator

from grammar.errors import RefusedError
from grammar.ids import id_key
from grammar.patch import AddStory, Patch, Policy
from grammar.reports import Observation, RefineReport
from runner.agents.calling import BadReportError
from runner.sprint.events import Refinement
from runner.sprint.sprint import Sprint
from runner.sprint.start import snapshot_of
from writer.write import write

_CITATION = re.compile(r"(.+?):(\d{1,9})(?:[-–](\d{1,9}))?")
# These say what a project might hold, and not what its code does.
_ONLY_HINTS = re.compile(r"(^|/)\.\w*ignore:|\.(example|sample|template):")


def refinement_of(report: RefineReport, sprint: Sprint) -> Refinement:
    start = sprint.state.start
    if wrong := [problem for each in report.observations for problem in _wrong_citations(each, sprint)]:
        raise BadReportError("; ".join(wrong[:10]))
    ops = tuple(
        op.model_copy(update={"epic": op.epic or start.epic}) if isinstance(op, AddStory) else op for op in report.ops
    )
    before = sprint.backlog_at(start.base)
    try:
        rewrite = write(before, Patch(ops=ops), Policy.REFINE)
    except RefusedError as refusal:
        raise BadReportError(f"the patch in `ops` was refused: {refusal.message}") from None
    own = {id_key(story.name) for story in start.stories}
    for op, outcome in zip(ops, rewrite.outcomes, strict=True):
        if (
            getattr(op, "story", None)
            and outcome.id
            and before.stories.named(outcome.id)
            and id_key(outcome.id) not in own
        ):
            raise BadReportError(f"the patch changes {outcome.id}, which is no story of this sprint")
    entries = [e for e in rewrite.after.stories.all if id_key(e.name) in own or not before.stories.named(e.name)]
    if settled := [entry.name for entry in entries if entry.status == "done"]:
        raise BadReportError(f"the patch marks {settled[0]} done, which only the runner may do")
    stories = tuple(
        snapshot_of(e)
        for e in entries
        if id_key(e.name) in own or (e.epic and e.epic.id) in {story.epic for story in start.stories}
    )
    seen = [each for each in report.observations if any(not _ONLY_HINTS.search(cited) for cited in each.cites)]
    inferred = [
        each.says + f" (inferred from {', '.join(each.cites)})" * bool(each.cites)
        for each in report.observations
        if each not in seen
    ]
    checked = report.model_copy(
        update={"ops": ops, "observations": tuple(seen), "assumptions": (*report.assumptions, *inferred)}
    )
    return Refinement(report=checked, stories=stories, diff=rewrite.readable_diff)


def _wrong_citations(observation: Observation, sprint: Sprint) -> Iterator[str]:
    """Files are read from git, so no path in a report can reach outside the worktree."""
    for cited in observation.cites:
        parts = _CITATION.fullmatch(cited)
        path = posixpath.normpath(parts[1]) if parts else ""
        data = sprint.git.file_at(sprint.state.head, path) if parts and not path.startswith(("..", "/")) else None
        if not parts:
            yield f"the citation `{cited}` is not of the form path:line"
        elif data is None:
            yield f"the citation `{cited}` names no file of the project"
        elif not 1 <= int(parts[2]) <= int(parts[3] or parts[2]) <= len(data.splitlines()):
            yield f"the citation `{cited}` is outside the file's {len(data.splitlines())} lines"
