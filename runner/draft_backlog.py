"""From a brief to a patch: an agent proposes, the writer renders, and lint checks."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from compiler.compilation import Compilation
from grammar.errors import BacklogError, RefusedError
from grammar.execution.reports import DraftedStory, DraftReport, Question
from grammar.patch import AddStory, Patch
from runner.agents import agent_of
from runner.agents.calling import collect, launch, leave_prompt
from runner.agents.failures import problem_of
from runner.agents.protocol import Answer, Call
from runner.agents.reports import BadReportError, Citation, read_report, report_schema
from runner.agents.skills import skills_told
from runner.evidence.checkout import Progress, clean_checkout
from runner.evidence.seal import snapshot
from runner.patch_lint import new_error
from runner.prompts import render_prompt
from runner.system.git import Git
from runner.system.scratch import remove_folder, scratch_folder
from writer import disk
from writer.apply.fit_to_columns import fitted, with_source
from writer.first_backlog import seeded, write_or_begin

BY_HAND = "by-hand"
_MOST_EPICS_NAMED = 200


class UnansweredError(BacklogError):
    """The agent has a question, or cannot work for now."""

    exit_status = 3


@dataclass(frozen=True)
class Drafter:
    """`backlog` has one empty file if there is none yet. `briefs` are texts by name."""

    backlog: Compilation
    briefs: Mapping[str, str]
    git: Git | None
    folder: Path
    progress: Progress

    def draft(self) -> Patch:
        rejections: list[str] = []
        for attempt in range(1, self.backlog.settings.attempts + 1):
            self.progress(f"drafting, attempt {attempt}")
            try:
                return self._checked(self._ask(f"draft{attempt}", rejections))
            except BadReportError as problem:
                self.progress(f"rejected: {problem}")
                rejections = [str(problem)]
        hint = f"see {self.folder}; make the brief clearer, and try again"
        raise RefusedError(f"no draft was accepted: {rejections[0]}", hint=hint)

    def draft_by_hand(self) -> Patch:
        """For the `manual` agent. The first call leaves the prompt, and a later one takes the report."""
        call, rejections = self._call(BY_HAND, self.git.top if self.git else self.folder), []
        if call.report.exists() and self._is_prompted(call):
            answer = collect(call)
            call.report.unlink()
            try:
                patch = self._checked(answer)
            except BadReportError as problem:
                rejections = [str(problem)]
            else:
                remove_folder(call.folder)
                return patch
        remove_folder(call.folder)
        self._leave_prompt(call, rejections)
        rejected = "".join(f"the draft was rejected, because {reason}. " for reason in rejections)
        hint = "backlogc submit report.json; then run this command again"
        raise UnansweredError(f"{rejected}DRAFT waits for you. Prompt: {call.prompt}", hint=hint)

    def _is_prompted(self, call: Call) -> bool:
        """Whether the prompt that waits is for these briefs."""
        return bool(json.loads(disk.read(call.brief))["briefs"] == self._brief(call, [])["briefs"])

    def _call(self, name: str, worktree: Path) -> Call:
        agent, schema = self.backlog.settings.agent_for("plan"), report_schema(DraftReport)
        return Call(name, "DRAFT", agent, self.folder / name, worktree, may_write=False, schema=schema)

    def _leave_prompt(self, call: Call, rejections: list[str]) -> None:
        brief = self._brief(call, rejections)
        leave_prompt(call, render_prompt(self.git, "HEAD", self.backlog.settings, "draft", brief), brief)

    def _ask(self, name: str, rejections: list[str]) -> Answer:
        with self._copy_of_project() as worktree:
            self._leave_prompt(call := self._call(name, worktree), rejections)
            process = launch(call, "backlogc draft")
        answer = collect(call)
        if answer.excuse:
            raise UnansweredError(str(answer.excuse), hint=f"{answer.excuse.remedy}; then run the command again")
        if problem := problem_of(call, answer, process):
            raise BadReportError(problem)
        return answer

    @contextmanager
    def _copy_of_project(self) -> Iterator[Path]:
        """The agent reads a copy, so that nothing it does can touch the user's files."""
        if self.git and self.git.commit_named("HEAD"):
            candidate = snapshot(self.git)
            with clean_checkout(self.git, candidate.head, candidate.tree, 0, self.progress) as checkout:
                yield checkout.git.top
        else:
            with scratch_folder() as folder:
                Git(folder)("init", "--quiet")
                disk.save({folder / Path(name).name: data for name, data in self.backlog.files.items()})
                yield folder

    def _brief(self, call: Call, rejections: list[str]) -> dict[str, object]:
        used = Counter(story.priority for story in self.backlog.stories.all if story.priority)
        return {
            "briefs": {name: _numbered(text) for name, text in self.briefs.items()},
            "epics": [{"id": epic.id, "title": epic.title} for epic in self.backlog.build_order[:_MOST_EPICS_NAMED]],
            "files": list(self.backlog.files),
            "priorities": [name for name, _ in used.most_common(6)] or ["Must", "Should", "Could"],
            "stories": [],
            "words": [],
            "skills": skills_told(call),
            "rejections": rejections,
            "details": "",
            "may_write": False,
            "how_to_report": agent_of(call.settings).how_to_report(call),
            "schema": call.schema,
        }

    def _checked(self, answer: Answer) -> Patch:
        report = read_report(DraftReport, answer.report)
        if isinstance(report, Question):
            options = "; ".join(report.options)
            raise UnansweredError(
                f"the agent asks: {report.question} ({options}). It recommends: {report.recommendation}",
                hint="answer it in the brief, and draft again",
            )
        start = seeded(self.backlog, report.ops)
        titles: dict[str, str] = {}
        ops = [self._sourced(op, start, titles) if isinstance(op, DraftedStory) else op for op in report.ops]
        ops_that_fit, left_out = fitted(start, ops)
        if left_out:
            self.progress(f"left out, for want of a column: {', '.join(left_out)}")
        patch = Patch(reason=f"Drafted from {', '.join(self.briefs)}: {report.summary}", ops=ops_that_fit)
        try:
            rewrite = write_or_begin(self.backlog, patch)
        except RefusedError as refusal:
            raise BadReportError(f"the patch was refused: {refusal.message}") from None
        if error := new_error(rewrite.before, rewrite.after):
            raise BadReportError(f"lint fails: {error.message}")
        return patch

    def _sourced(self, op: DraftedStory, backlog: Compilation, titles: dict[str, str]) -> AddStory:
        """`titles` has what the earlier stories are called now, for those that wait for them."""
        cited = Citation.of(op.source)
        if not (cited and cited.is_within(len(self.briefs.get(cited.path, "").splitlines()))):
            raise BadReportError(f"the source `{op.source}` names no lines of {' or '.join(self.briefs)}")
        if op.status not in (None, "todo"):
            raise BadReportError(f'"{op.title}" is drafted as {op.status}, and a new story is still to do')
        values = op.model_dump(exclude={"source"}) | {"depends_on": [titles.get(name, name) for name in op.depends_on]}
        story = with_source(AddStory(**values), op.source, backlog)
        titles[op.title] = story.title
        return story


def _numbered(text: str) -> str:
    return "".join(f"{number}: {line}\n" for number, line in enumerate(text.splitlines(), 1))
