"""Where a sprint stands, and what follows from that. Only `effects.py` and `transitions.py` change it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from grammar.errors import RefusedError
from grammar.execution.agent_settings import Budget
from grammar.execution.reports import FixReport, Question, RefineReport, ReviewReport, Task, TaskPlan
from grammar.model import Story
from grammar.words.assent import is_assent
from runner.sprint.machine import events
from runner.sprint.machine.review_findings import SprintFinding, merge_reviews

Cause = Literal["question", "attempts", "budget", "stray"]
REVIEWERS = ("review", "second_review")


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
    UNDONE = "UNDONE"


@dataclass
class Dispatch:
    """Two records, joined by the id: how the process went, and what its work was worth."""

    queued: events.Queued
    head: str
    began: bool = False
    ended: events.Ended | None = None
    outcome: events.Accepted | events.Rejected | events.Excused | None = None
    overtaken_by: list[str] = field(default_factory=list)  # The tasks that were committed while it was open.

    @property
    def id(self) -> str:
        return self.queued.dispatch

    @property
    def lifecycle(self) -> str:
        if self.ended:
            return self.ended.lifecycle
        return "started" if self.began else "queued"

    @property
    def verdict(self) -> str | None:
        return self.outcome.event if isinstance(self.outcome, events.Accepted | events.Rejected) else None

    @property
    def rejection(self) -> events.Rejected | None:
        return self.outcome if isinstance(self.outcome, events.Rejected) else None


@dataclass
class Blocker:
    id: str
    work: str
    cause: Cause
    question: Question
    answer: str | None = None
    faults_the_contract: bool = False  # FIX is told to report a blocker for that.

    def spelt_out(self, answer: str) -> str:
        """An option's number stands for that option. Giving up is no advice, so it has a command of its own."""
        if self.cause == "attempts" and answer.strip() == "2":
            hint = f"backlogc resolve {self.id} --skip for a task; else: backlogc sprint abandon"
            raise RefusedError("an answer starts more attempts, and this option is to give up", hint=hint)
        options = {str(number): text for number, text in enumerate(self.question.options, 1)}
        return options.get(answer.strip(), answer)


@dataclass
class Advice:
    """Words for the next dispatch. They stay with its `work` until that is accepted."""

    words: str
    work: str | None = None


@dataclass
class State:
    """A *work* is what attempts are counted against: a task's id, or else the role of a stage."""

    start: events.Started
    stage: Stage = Stage.SCOPE
    prepared: events.Prepared | None = None
    # The last run of setup in each job's worktree, and under `None` in the sprint's.
    set_up: dict[int | None, events.Prepared | events.SetUp] = field(default_factory=dict)
    # The journal names a commit first. Until the branch has followed, it may still be at `unsynced_from`.
    head: str = ""
    unsynced_from: str | None = None

    dispatches: list[Dispatch] = field(default_factory=list)
    open_dispatches: dict[str, Dispatch] = field(default_factory=dict)  # By id, those without an outcome.
    failures: dict[str, list[Dispatch]] = field(default_factory=dict)  # By work, since it was last accepted or advised.
    blockers: dict[str, Blocker] = field(default_factory=dict)
    open_blockers: dict[str, Blocker] = field(default_factory=dict)
    budget: Budget | None = None
    advice: list[Advice] = field(default_factory=list)
    unfinished: dict[str, Dispatch] = field(default_factory=dict)  # By task, the last attempt if it was not committed.
    sent_back: dict[str, RefineReport | TaskPlan | ReviewReport] = field(default_factory=dict)  # By role.
    dropped: list[str] = field(default_factory=list)

    document: str | None = None
    refinement: events.Refinement | None = None
    plan: TaskPlan | None = None
    to_replan: str | None = None  # Why, until the plan is reopened.
    is_replanning: bool = False
    added_tasks: list[Task] = field(default_factory=list)
    done: dict[str, events.Accepted] = field(default_factory=dict)
    skipped: set[str] = field(default_factory=set)
    doubted: set[str] = field(default_factory=set)  # The tasks that have gone back once as unproven.
    fixes: dict[str, FixReport | None] = field(default_factory=dict)  # `None` if the FIX dispatch was rejected.
    advisory: set[str] = field(default_factory=set)  # The checks that have been red since the base.

    seal: events.Sealed | None = None
    reviews: dict[str, ReviewReport] = field(default_factory=dict)
    reproduced: dict[str, bool] = field(default_factory=dict)  # By a finding's `check`.
    carried: list[SprintFinding] = field(default_factory=list)  # Critical findings of earlier reviews of the same code.
    to_fix: list[SprintFinding] | None = None  # Sent back at Gate 3, and not a task yet.
    gate: events.GateOpened | None = None  # The last that was opened.
    decisions: list[events.Decision] = field(default_factory=list)
    built: events.Built | None = None
    pull_request: str | None = None

    def __post_init__(self) -> None:
        self.head, self.document, self.plan = self.start.base, self.start.document, self.start.plan
        if self.plan or self.start.quick:
            why = "a person wrote the plan" if self.plan else "the sprint is a quick one"
            report = RefineReport(summary=f"Not refined: {why}.")
            self.refinement = self.start.addition or events.Refinement(report=report, stories=self.start.stories)

    @property
    def chosen_stories(self) -> tuple[Story, ...]:
        """As they were before refinement."""
        return tuple(story for story in self.start.stories if story.name not in self.dropped)

    @property
    def stories(self) -> tuple[Story, ...]:
        stories = self.refinement.stories if self.refinement else self.start.stories
        return tuple(story for story in stories if story.name not in self.dropped)

    @property
    def reviewers(self) -> tuple[str, ...]:
        return REVIEWERS[:1] if self.start.quick else REVIEWERS

    @property
    def latest_plan(self) -> TaskPlan | None:
        """The plan, even while it is being written anew."""
        sent_back = self.sent_back.get("plan")
        return self.plan or (sent_back if isinstance(sent_back, TaskPlan) else None)

    @property
    def planned_tasks(self) -> tuple[Task, ...]:
        return self.plan.tasks if self.plan else ()

    @property
    def tasks(self) -> list[Task]:
        return [*self.planned_tasks, *self.added_tasks]

    @property
    def done_tasks(self) -> list[Task]:
        return [task for task in self.tasks if task.id in self.done]

    @property
    def tasks_to_do(self) -> list[Task]:
        """Of the plan."""
        return [task for task in self.planned_tasks if task.id not in self.done]

    def task(self, work: str) -> Task | None:
        return next((task for task in self.tasks if task.id == work), None)

    def last_rejected(self, work: str) -> Dispatch | None:
        """The last attempt to get a verdict, if it was rejected and no new plan has come since."""
        for dispatch in reversed(self.dispatches):
            accepted = dispatch.outcome if isinstance(dispatch.outcome, events.Accepted) else None
            is_attempt = dispatch.queued.work == work and dispatch.queued.role != "fix"
            if is_attempt and dispatch.rejection:
                return dispatch
            if accepted and not accepted.blocker and (is_attempt or accepted.plan):
                break
        return None

    def doubts_of(self, task: str) -> list[str]:
        """What its executors have owned up to, in any attempt."""
        outcomes = (each.outcome for each in self.dispatches if each.queued.work == task)
        said = (each.doubts for each in outcomes if isinstance(each, events.Accepted | events.Rejected))
        return list(dict.fromkeys(doubt for doubts in said for doubt in doubts))

    def done_beside(self, task: str) -> list[Task]:
        """The tasks that were committed while an attempt at this one was open."""
        ids = {other for each in self.dispatches if each.queued.work == task for other in each.overtaken_by}
        return [each for each in self.done_tasks if each.id in ids]

    def spent_attempts(self, work: str) -> list[Dispatch]:
        return [each for each in self.failures.get(work, []) if not (each.rejection and each.rejection.is_free)]

    @property
    def awaited_dispatch(self) -> Dispatch | None:
        """The one that waits for a person's report. None runs beside it."""
        manual = (each for each in self.open_dispatches.values() if each.queued.agent == "manual")
        return next((each for each in manual if each.lifecycle == "started"), None)

    @property
    def is_between_dispatches(self) -> bool:
        """Or has one that only waits for a person."""
        return not self.open_dispatches or self.awaited_dispatch is not None

    @property
    def open_gate(self) -> events.GateOpened | None:
        """The gate that a person can decide now."""
        return self.gate if self.stage in (Stage.G1, Stage.G2, Stage.G3, Stage.PARKED) else None

    @property
    def is_red(self) -> bool:
        """Whether the sealed branch fails its checks."""
        return self.seal is not None and self.seal.evidence.verdict == "fail"

    @property
    def findings(self) -> list[SprintFinding]:
        merged = merge_reviews([self.reviews[role] for role in REVIEWERS if role in self.reviews], self.carried)
        return [each.model_copy(update={"reproduced": self.reproduced.get(each.check or "")}) for each in merged]

    @property
    def amendments(self) -> dict[str, str]:
        """What the person asked for in approving Gate 1, beyond saying yes."""
        words = [each.response for each in self.decisions if isinstance(each, events.Approved) and each.gate == "G1"]
        wishes = [text for text in words if not is_assent(text)]
        return {f"A{number}": text for number, text in enumerate(wishes, 1)}

    @property
    def approval(self) -> events.Approved | None:
        last = self.decisions[-1] if self.decisions else None
        return last if isinstance(last, events.Approved) and last.gate == "G3" else None

    @property
    def delegations(self) -> list[events.Approved]:
        """The approvals in force that no person gave at the gate."""
        last = {each.gate: each for each in self.decisions}
        return [each for each in last.values() if isinstance(each, events.Approved) and each.delegated]

    @property
    def is_plan_unseen(self) -> bool:
        return self.start.quick or any(each.gate == "G2" for each in self.delegations)

    @property
    def is_forked(self) -> bool:
        return self.approval is not None and self.approval.shape == "fork"

    @property
    def waiting_for(self) -> str | None:
        if self.stage in (Stage.G1, Stage.G2, Stage.G3):
            return self.stage.value
        if self.is_over:
            return None
        if self.open_dispatches:
            return "agent" if self.awaited_dispatch else None
        return "blocker" if self.is_held_up else None

    @property
    def is_held_up(self) -> bool:
        """Whether blockers leave nothing to dispatch."""
        hold_one_task = all(each.cause in ("question", "attempts") for each in self.open_blockers.values())
        return bool(self.open_blockers) and not (self.stage is Stage.EXECUTE and hold_one_task and self.next_task)

    @property
    def is_over(self) -> bool:
        return self.stage in (Stage.MERGED, Stage.FINISHED, Stage.ABANDONED, Stage.UNDONE)

    @property
    def next_task(self) -> Task | None:
        return next(self.workable_tasks(), None)

    def workable_tasks(self) -> Iterator[Task]:
        """Those that are not done, blocked or skipped, and that build on nothing that is blocked or skipped."""
        held = self._held_work()
        waits = {story.name: set(story.depends_on) for story in self.stories}
        held_stories: set[str] = set()
        for task in (task for task in self.tasks if task.id not in self.done):
            needs_held_story = any(waits.get(name, set()) & held_stories for name in task.stories)
            if task.id not in held and not held.intersection(task.after) and not needs_held_story:
                yield task
            else:
                held.add(task.id)
                held_stories.update(task.stories)

    def is_verified(self, story: Story) -> bool:
        tasks = [task for task in self.planned_tasks if story.name in task.stories]
        return bool(tasks) and all(task.id in self.done for task in tasks)

    def status_of(self, story: Story) -> str:
        """A story is done only once its tick is on a finished branch or the target."""
        if self.stage in (Stage.MERGED, Stage.FINISHED) and self.built and story.name in self.built.ticked:
            return "done"
        if self.stage is Stage.UNDONE:
            return "todo"
        own = {task.id for task in self.tasks if story.name in task.stories}
        if not self.is_verified(story) and (own & self._held_work() or self.seal):
            return "blocked"
        return "wip" if own & (self.done.keys() | self.failures.keys()) else "todo"

    def _held_work(self) -> set[str]:
        return self.skipped | {blocker.work for blocker in self.open_blockers.values()}
