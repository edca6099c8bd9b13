"""Where a sprint stands: a fold over its events, and nothing else."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from functools import singledispatchmethod

from grammar.agents import Budget
from grammar.errors import RefusedError
from grammar.model import Story
from grammar.reports import FixReport, Plan, Question, RefineReport, ReviewReport, Task
from runner.sprint import events
from runner.sprint.findings import Finding, merge_reviews

REVIEWERS = ("review", "second_review")
_ASSENT = re.compile(
    r"(\W*\b(ok|okay|yes|lgtm|looks?|sounds|good|fine|great|go|ahead|on|approved?|ship|it|thanks|to|me|proceed)\b)*\W*",
    re.IGNORECASE,
)


class Stage(StrEnum):
    SCOPE = "SCOPE"
    REFINE = "REFINE"
    G1 = "G1"
    PLAN = "PLAN"
    G2 = "G2"
    EXECUTE = "EXECUTE"
    REVIEW = "REVIEW"
    G3 = "G3"
    PARKED = "PARKED"
    PROMOTE = "PROMOTE"
    MERGED = "MERGED"
    FINISHED = "FINISHED"
    ABANDONED = "ABANDONED"


@dataclass
class Dispatch:
    """Two records, joined by the id: how the process went, and what its work was worth."""

    queued: events.Queued
    head: str
    began: bool = False
    ended: events.Ended | None = None
    outcome: events.Accepted | events.Rejected | events.Excused | None = None

    @property
    def id(self) -> str:
        return self.queued.dispatch

    @property
    def lifecycle(self) -> str:
        return self.ended.lifecycle if self.ended else "started" if self.began else "queued"

    @property
    def verdict(self) -> str | None:
        return self.outcome.event if self.outcome and not isinstance(self.outcome, events.Excused) else None


@dataclass
class Blocker:
    id: str
    work: str
    cause: str
    question: Question
    answer: str | None = None

    def spelt_out(self, answer: str) -> str:
        """An option's number stands for that option. Giving up is no advice, so it has a command of its own."""
        if self.cause == "attempts" and answer.strip() == "2":
            hint = f"backlogc resolve {self.id} --skip for a task; else: backlogc sprint abandon"
            raise RefusedError("an answer starts more attempts, and this option is to give up", hint=hint)
        return {str(number): text for number, text in enumerate(self.question.options, 1)}.get(answer.strip(), answer)


@dataclass
class State:
    start: events.Started
    stage: Stage = Stage.SCOPE
    prepared: events.Prepared | None = None
    head: str = ""
    unsynced_from: str | None = None
    dispatches: list[Dispatch] = field(default_factory=list)
    failures: dict[str, list[Dispatch]] = field(default_factory=lambda: defaultdict(list))
    blockers: dict[str, Blocker] = field(default_factory=dict)
    open_blockers: dict[str, Blocker] = field(default_factory=dict)
    budget: Budget | None = None
    document: str | None = None
    refinement: events.Refinement | None = None
    plan: Plan | None = None
    added_tasks: list[Task] = field(default_factory=list)
    done: dict[str, events.Accepted] = field(default_factory=dict)
    skipped: set[str] = field(default_factory=set)
    fixes: dict[str, FixReport | None] = field(default_factory=dict)
    advisory: set[str] = field(default_factory=set)
    seal: events.Sealed | None = None
    reviews: dict[str, ReviewReport] = field(default_factory=dict)
    carried: list[Finding] = field(default_factory=list)
    to_fix: list[Finding] | None = None
    gate: events.GateOpened | None = None
    decisions: list[events.Decision] = field(default_factory=list)
    built: events.Built | None = None

    def __post_init__(self) -> None:
        self.head, self.document, self.plan = self.start.base, self.start.document, self.start.plan
        if self.plan:
            self.refinement = events.Refinement(
                report=RefineReport(summary="Not refined: a person wrote the plan."), stories=self.start.stories
            )

    @property
    def stories(self) -> tuple[Story, ...]:
        return self.refinement.stories if self.refinement else self.start.stories

    @property
    def tasks(self) -> list[Task]:
        return [*(self.plan.tasks if self.plan else ()), *self.added_tasks]

    @property
    def open_dispatch(self) -> Dispatch | None:
        return self.dispatches[-1] if self.dispatches and not self.dispatches[-1].outcome else None

    @property
    def findings(self) -> list[Finding]:
        return merge_reviews([self.reviews[role] for role in REVIEWERS if role in self.reviews], self.carried)

    @property
    def amendments(self) -> dict[str, str]:
        """What the person asked for in approving Gate 1, beyond saying yes."""
        words = [each.response for each in self.decisions if isinstance(each, events.Approved) and each.gate == "G1"]
        return {
            f"A{number}": text
            for number, text in enumerate((w for w in words if len(w) > 80 or not _ASSENT.fullmatch(w)), 1)
        }

    @property
    def approval(self) -> events.Approved | None:
        last = self.decisions[-1] if self.decisions else None
        return last if isinstance(last, events.Approved) and last.gate == "G3" else None

    @property
    def waiting_for(self) -> str | None:
        if self.stage in (Stage.G1, Stage.G2, Stage.G3):
            return self.stage.value
        if self.is_over:
            return None
        if dispatch := self.open_dispatch:
            return "agent" if dispatch.queued.agent == "manual" and dispatch.lifecycle == "started" else None
        can_drain = (
            self.stage is Stage.EXECUTE
            and self.next_task
            and all(b.cause in ("question", "attempts") for b in self.open_blockers.values())
        )
        return "blocker" if self.open_blockers and not can_drain else None

    @property
    def is_over(self) -> bool:
        return self.stage in (Stage.MERGED, Stage.FINISHED, Stage.ABANDONED)

    @property
    def next_task(self) -> Task | None:
        """The first task that is not done, blocked or skipped, and that builds on nothing that is unfinished."""
        held = self.skipped | {blocker.work for blocker in self.open_blockers.values()}
        waits = {story.name: set(story.depends_on) for story in self.stories}
        held_stories: set[str] = set()
        for task in (task for task in self.tasks if task.id not in self.done):
            needs_held_story = any(waits.get(name, set()) & held_stories for name in task.stories)
            if task.id not in held and not held.intersection(task.after) and not needs_held_story:
                return task
            held.add(task.id)
            held_stories.update(task.stories)
        return None

    def is_verified(self, story: Story) -> bool:
        tasks = [task for task in self.plan.tasks if story.name in task.stories] if self.plan else []
        return bool(tasks) and all(task.id in self.done for task in tasks)

    def status_of(self, story: Story) -> str:
        """A story is done only once its tick is on a finished branch or the target."""
        if self.stage in (Stage.MERGED, Stage.FINISHED) and self.built and story.name in self.built.ticked:
            return "done"
        held = self.skipped | {blocker.work for blocker in self.open_blockers.values()}
        own = {task.id for task in self.tasks if story.name in task.stories}
        if not self.is_verified(story) and (own & held or self.seal):
            return "blocked"
        return "wip" if own & (self.done.keys() | self.failures.keys()) else "todo"

    @singledispatchmethod
    def apply(self, event: object) -> None:
        """An event without a handler changes only the stage."""

    @apply.register
    def _(self, event: events.Prepared) -> None:
        self.prepared, self.advisory = event, set(event.red_checks)

    @apply.register
    def _(self, event: events.Queued) -> None:
        self.dispatches.append(Dispatch(event, self.head))
        self.unsynced_from = None

    @apply.register
    def _(self, event: events.Began) -> None:
        self.dispatches[-1].began = True

    @apply.register
    def _(self, event: events.Ended) -> None:
        self.dispatches[-1].ended = event

    @apply.register
    def _(self, event: events.Excused) -> None:
        self.dispatches[-1].outcome = event

    @apply.register
    def _(self, event: events.Rejected) -> None:
        dispatch = self.dispatches[-1]
        dispatch.outcome = event
        if dispatch.queued.role == "fix":
            self.fixes[dispatch.queued.work] = None
        else:
            self.failures[dispatch.queued.work].append(dispatch)
        if event.halt:
            self._block(dispatch.queued.work, "stray", event.halt)

    @apply.register
    def _(self, event: events.Accepted) -> None:
        dispatch = self.dispatches[-1]
        dispatch.outcome, work = event, dispatch.queued.work
        if event.blocker:
            self._block(work, "question", event.blocker)
            return
        if event.fix:
            self.fixes[work] = event.fix
            return
        self.failures.pop(work, None)
        self.document, self.refinement = event.document or self.document, event.refinement or self.refinement
        if event.plan:
            self._replace_plan(event.plan)
        if event.review:
            self.reviews[work] = event.review
        if event.commit and event.evidence:
            self.done[work], self.carried = event, []
            self.advisory -= {each.subject for each in event.evidence.results if each.verdict == "pass"}
            self.unsynced_from, self.head = self.head, event.commit

    @apply.register
    def _(self, event: events.Blocked) -> None:
        self._block(event.work, event.cause, event.question)

    @apply.register
    def _(self, event: events.Resolved) -> None:
        blocker = self.open_blockers.pop(event.blocker)
        blocker.answer = event.answer
        self.failures.pop(blocker.work, None)
        self.fixes.pop(blocker.work, None)
        self.skipped |= {blocker.work} if event.skip else set()

    @apply.register
    def _(self, event: events.Granted) -> None:
        self.budget = event.budget
        for blocker in [each for each in self.open_blockers.values() if each.cause == "budget"]:
            self.open_blockers.pop(blocker.id).answer = "The budget was raised."

    @apply.register
    def _(self, event: events.TaskAdded) -> None:
        self.added_tasks.append(event.task)
        self.to_fix = None

    @apply.register
    def _(self, event: events.Sealed) -> None:
        self.seal, self.reviews = event, {}
        self.unsynced_from, self.head = self.head if self.head != event.commit else None, event.commit

    @apply.register
    def _(self, event: events.GateOpened) -> None:
        self.gate, self.unsynced_from = event, None

    @apply.register
    def _(self, event: events.Decision) -> None:
        self.decisions.append(event)
        if isinstance(event, events.SentToFix):
            self.to_fix = self.findings
            self._void_review()
        elif isinstance(event, events.SentBack):
            self.refinement = None if event.gate == "G1" else self.refinement
            self.plan = self.plan if event.gate == "G3" else None
            self._carry_criticals()

    @apply.register
    def _(self, event: events.DocumentEdited) -> None:
        self.document = event.document
        self._void_review()

    @apply.register
    def _(self, event: events.PlanEdited) -> None:
        self._replace_plan(event.plan)
        self._void_review()

    @apply.register
    def _(self, event: events.Moved) -> None:
        self.unsynced_from, self.head = self.head, event.commit
        self._void_review()
        self.carried = []

    @apply.register
    def _(self, event: events.Built) -> None:
        self.built = event

    def _block(self, work: str, cause: str, question: Question) -> None:
        blocker = Blocker(f"B{len(self.blockers) + 1}", work, cause, question)
        self.blockers[blocker.id] = self.open_blockers[blocker.id] = blocker

    def _replace_plan(self, plan: Plan) -> None:
        """A pass belongs to the contract that it examined."""
        kept = {task.id for task in self.tasks if task in plan.tasks or task in self.added_tasks}
        self.done = {work: accepted for work, accepted in self.done.items() if work in kept}
        self.skipped &= kept
        self.plan = plan

    def _carry_criticals(self) -> None:
        """A second look at the same code does not make a Critical finding go away."""
        self.carried, self.reviews = [each for each in self.findings if each.severity == "Critical"], {}

    def _void_review(self) -> None:
        self._carry_criticals()
        self.seal = self.built = None
