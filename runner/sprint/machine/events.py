"""All that can happen in a sprint. These are the journal's format, so a field is never removed or retyped."""

import posixpath
from typing import Annotated, Literal

from pydantic import Field

from grammar.execution.agent_settings import Budget
from grammar.execution.reports import (
    FixReport,
    Question,
    RefineOperation,
    RefineReport,
    ReviewReport,
    Task,
    TaskPlan,
    Usage,
)
from grammar.model import Frozen, Story
from runner.evidence.receipts import Challenge, ChangeFinding, Printable, Proof, Result, Verdict

Gate = Literal["G1", "G2", "G3"]
Lifecycle = Literal["completed", "failed", "abandoned"]


class Evidence(Frozen):
    """A verification without its commands' output, which stays in the receipts."""

    verdict: Verdict
    seal: str
    reasons: tuple[str, ...]
    results: tuple[Result, ...]
    findings: tuple[ChangeFinding, ...]
    receipts: str
    proof: Proof | None = None
    challenge: Challenge | None = None


class Refinement(Frozen):
    """REFINE's report, the sprint's stories once its patch is applied, and that patch as a diff."""

    report: RefineReport
    stories: tuple[Story, ...]
    diff: str = ""


class Started(Frozen):
    """Paths are from the top of the repository. A person may bring the document or the plan.

    `addition` is the patch by which a quick sprint adds its story to the backlog. The `backlog_files` are those of
    one plan; files of stories may also come and go under `backlog_globs`. A sprint that `builds_on` another starts
    at its seal, before Gate 3. `inherited` is what those below it will then have changed in its plan.
    """

    event: Literal["started"] = "started"
    name: str
    base: str
    target: str
    settings_file: str
    backlog_files: tuple[str, ...]
    epic: str | None
    epic_title: str = ""
    stories: tuple[Story, ...]
    forked_from: str | None = None
    document: str | None = None
    plan: TaskPlan | None = None
    quick: bool = False
    addition: Refinement | None = None
    backlog_globs: tuple[str, ...] = ()
    other_plans: tuple[str, ...] = ()
    plan_documents: tuple[str, ...] = ()
    builds_on: str | None = None
    inherited: tuple[Annotated[RefineOperation, Field(discriminator="op")], ...] = ()

    @property
    def backlog_paths(self) -> list[str]:
        """The sprint's backlog, as few patterns."""
        folders = set(map(posixpath.dirname, self.backlog_globs))
        apart = (
            name for name in self.backlog_files if not (name.endswith(".md") and posixpath.dirname(name) in folders)
        )
        return [*apart, *self.backlog_globs]


class Prepared(Frozen):
    """`red_checks` fail at the base. `litter` is what setup left in the worktree and git does not ignore."""

    event: Literal["prepared"] = "prepared"
    red_checks: dict[str, str] = Field(default_factory=dict)
    litter: tuple[Printable, ...] = ()
    red_output: dict[str, str] = Field(default_factory=dict)
    setup_key: str | None = None
    setup_failed: bool = False


class SetUp(Frozen):
    """Setup ran in the worktree of a `job`, or again because what it reads has changed."""

    event: Literal["set_up"] = "set_up"
    setup_key: str
    litter: tuple[Printable, ...] = ()
    job: int | None = None


class Queued(Frozen):
    """`work` is what attempts are counted against: a task's id, or else the role.

    With a `job`, it has that job's worktree, and others may run beside it. Without, it has the sprint's, alone.
    """

    event: Literal["queued"] = "queued"
    dispatch: str
    stage: str
    role: str
    work: str
    agent: str
    model: str | None = None
    job: int | None = None

    @property
    def task(self) -> str | None:
        return self.work if self.stage in ("EXECUTE", "FIX") else None

    @property
    def title(self) -> str:
        return " ".join(filter(None, (self.dispatch, self.stage, self.task)))


class Began(Frozen):
    event: Literal["began"] = "began"
    dispatch: str


class Ended(Frozen):
    """`tree` is the worktree as the agent left it. No tree holds what it changed `in_submodules`."""

    event: Literal["ended"] = "ended"
    dispatch: str
    lifecycle: Lifecycle
    tree: str
    problem: Printable | None = None
    seconds: float | None = None
    usage: Usage = Field(default_factory=Usage)
    own_commits: tuple[Printable, ...] = ()
    stray_commits: tuple[Printable, ...] = ()
    in_submodules: tuple[Printable, ...] = ()


class Accepted(Frozen):
    """Holds what the dispatch produced, or the blocker at which it rightly stopped.

    `reproduced` says of each of a review's `check` commands whether it failed on the seal.
    """

    event: Literal["accepted"] = "accepted"
    dispatch: str
    blocker: Question | None = None
    document: str | None = None
    refinement: Refinement | None = None
    plan: TaskPlan | None = None
    fix: FixReport | None = None
    review: ReviewReport | None = None
    commit: str | None = None
    summary: str | None = None
    evidence: Evidence | None = None
    left_out: tuple[Printable, ...] = ()
    reproduced: dict[str, bool] = Field(default_factory=dict)
    doubts: tuple[str, ...] = ()


class Rejected(Frozen):
    """With a `halt`, no other work goes on until a person has answered it.

    It costs no attempt if it is only `unproven`, or `clashes` with tasks that were done meanwhile.
    """

    event: Literal["rejected"] = "rejected"
    dispatch: str
    reasons: tuple[Printable, ...]
    details: str = ""
    last_words: str = ""
    halt: Question | None = None
    unproven: bool = False
    clashes: bool = False
    doubts: tuple[str, ...] = ()

    @property
    def is_free(self) -> bool:
        return self.unproven or self.clashes


class Excused(Frozen):
    """The dispatch came to nothing by no fault of the agent's. This is no verdict, and no attempt."""

    event: Literal["excused"] = "excused"
    dispatch: str
    reason: str
    until: str | None = None
    cause: Literal["lasting", "passing", "environment", "person"] = "lasting"


class Blocked(Frozen):
    event: Literal["blocked"] = "blocked"
    work: str
    cause: Literal["attempts", "budget"]
    question: Question


class Resolved(Frozen):
    event: Literal["resolved"] = "resolved"
    blocker: str
    by: Printable
    answer: Printable
    skip: bool = False
    replan: bool = False
    remember: bool = False

    @property
    def words(self) -> str:
        return self.answer


class Told(Frozen):
    """A person's words for the next dispatch. `id` is that of the note in which they waited."""

    event: Literal["told"] = "told"
    id: str
    by: Printable
    words: Printable


class Dropped(Frozen):
    """These stories are out of the sprint. `commit` takes back what was built for them."""

    event: Literal["dropped"] = "dropped"
    stories: tuple[str, ...]
    by: Printable
    reason: Printable = ""
    commit: str | None = None


class PlanReopened(Frozen):
    event: Literal["plan_reopened"] = "plan_reopened"
    reason: Printable


class GateSkipped(Frozen):
    """A quick sprint has only Gate 3."""

    event: Literal["gate_skipped"] = "gate_skipped"
    gate: Literal["G1", "G2"]


class Granted(Frozen):
    event: Literal["granted"] = "granted"
    by: Printable
    budget: Budget


class Scoped(Frozen):
    event: Literal["scoped"] = "scoped"


class TaskAdded(Frozen):
    event: Literal["task_added"] = "task_added"
    task: Task


class Sealed(Frozen):
    """`base` is where the branch parts from the target, and `commit` is what gets reviewed."""

    event: Literal["sealed"] = "sealed"
    base: str
    commit: str
    evidence: Evidence


class GateOpened(Frozen):
    """`shown` has the SHA-256 of each thing that the person is asked about."""

    event: Literal["gate_opened"] = "gate_opened"
    gate: Gate
    shown: dict[str, str]
    diff: str = ""
    replan_diff: str = ""


class Decision(Frozen):
    gate: Gate
    by: Printable
    response: Printable = ""
    shown: dict[str, str]
    remember: bool = False

    @property
    def words(self) -> str:
        return self.response


class Approved(Decision):
    """At Gate 3, a `shape` also schedules the findings. A `delegated` gate was passed in `by`'s absence."""

    event: Literal["approved"] = "approved"
    shape: Literal["writeback", "fork"] | None = None
    waived: tuple[str, ...] = ()
    delegated: bool = False


class SentBack(Decision):
    event: Literal["sent_back"] = "sent_back"


class SentToFix(Decision):
    event: Literal["sent_to_fix"] = "sent_to_fix"


class Parked(Decision):
    event: Literal["parked"] = "parked"


class DocumentEdited(Frozen):
    event: Literal["document_edited"] = "document_edited"
    document: str


class PlanEdited(Frozen):
    event: Literal["plan_edited"] = "plan_edited"
    plan: TaskPlan


class Moved(Frozen):
    """The sprint's branch is at a commit that no task made."""

    event: Literal["moved"] = "moved"
    commit: str
    reason: str


class Built(Frozen):
    """`commit` is the seal, merged with `onto` if the target moved, plus the bookkeeping commit."""

    event: Literal["built"] = "built"
    onto: str
    commit: str
    ticked: tuple[str, ...]
    remarks: tuple[str, ...] = ()
    backlog_diff: str = ""


class Merged(Frozen):
    event: Literal["merged"] = "merged"


class Finished(Frozen):
    """The branch is complete, and is left for a pull request or a fork."""

    event: Literal["finished"] = "finished"
    pull_request: str | None = None


class Abandoned(Frozen):
    event: Literal["abandoned"] = "abandoned"
    by: Printable
    reason: Printable = ""


class Undone(Frozen):
    """`commit`, on the target, reverts the merged sprint."""

    event: Literal["undone"] = "undone"
    by: Printable
    commit: str


Event = Annotated[
    Started | Prepared | Queued | Began | Ended | Accepted | Rejected | Excused | Blocked | Resolved | Granted | Scoped
    | TaskAdded | Sealed | GateOpened | Approved | SentBack | SentToFix | Parked | DocumentEdited | PlanEdited | Moved
    | Built | Merged | Finished | Abandoned | SetUp | Told | Dropped | PlanReopened | GateSkipped | Undone,
    Field(discriminator="event"),
]  # fmt: skip
