"""What the page says about a sprint: all that Gate 3 asks a person to weigh."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from backlog.operations.sprints import circumstances, warnings_of
from backlog.project import Project
from backlog.views.gates import show_stop
from backlog.views.next_commands import next_commands
from backlog.views.report.diffs import FileDiff, parse_diff
from backlog.views.report.timeline import timeline_of
from backlog.views.terminal import unpainted
from grammar.errors import BacklogError, RefusedError
from runner.evidence.receipts import ReleaseReceipt, Result
from runner.sprint.machine import events, transitions
from runner.sprint.machine.costs import cost_of, costs_by_stage
from runner.sprint.machine.state import Stage
from runner.sprint.machine.story_proof import doubts_about, judge_changes, proof_of
from runner.sprint.session.plan_checks import plan_text
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.stack import refuse_out_of_turn
from runner.sprint.stages.outside_changes import outside_change, refuse_uncommitted

_PROMOTIONS = {"merge": "merge", "branch": "finish the branch", "pull-request": "push, and open a pull request"}
_TRACK = ("SCOPE", "REFINE", "G1", "PLAN", "G2", "EXECUTE", "REVIEW", "G3", "PROMOTE")
_NOT_IN_QUICK = ("SCOPE", "REFINE", "G1", "G2")
# What needs attention comes first, and then the strongest evidence.
_GROUPS = ("fail", "needs_review", "human", "searched", "sampled", "claimed", "pass")


class SprintView:
    def __init__(self, sprint: Sprint, project: Project) -> None:
        self._sprint, self._project = sprint, project
        self.name, self.state, self.branch = sprint.name, sprint.state, sprint.worktree.branch
        self.records = f"{sprint.records}/"
        self.findings = self.state.findings
        self.verified = [story for story in self.state.stories if proof_of(self.state, story) == "verified"]
        self.proofs = {story.name: proof_of(self.state, story) for story in self.state.stories}
        self.doubts = {story.name: doubts_about(self.state, story) for story in self.state.stories}
        self.judge_changes = judge_changes(self.state)
        self.warnings = [*circumstances(sprint), *warnings_of(sprint)]
        self.plan_text = plan_text(self.state.plan) if self.state.plan else ""
        self.timeline = timeline_of(sprint)
        self.costs = costs_by_stage(self.state.dispatches)
        self.total_cost = cost_of(self.state.dispatches, "Total")
        self.is_at_gate_3 = self.state.stage in (Stage.G3, Stage.PARKED)

    @property
    def track(self) -> dict[str, str]:
        """Each stage that the sprint has, as `past`, `current` or `ahead`."""
        skipped = _NOT_IN_QUICK if self.state.start.quick else ()
        return {stage: when for stage, when in self._whole_track.items() if stage not in skipped}

    @property
    def _whole_track(self) -> dict[str, str]:
        if self.state.is_over:
            return {} if self.state.stage is Stage.ABANDONED else dict.fromkeys(_TRACK, "past")
        now = _TRACK.index(Stage.G3 if self.is_at_gate_3 else self.state.stage)
        past, ahead = dict.fromkeys(_TRACK[:now], "past"), dict.fromkeys(_TRACK[now + 1 :], "ahead")
        return past | {_TRACK[now]: "current"} | ahead

    @cached_property
    def gate_text(self) -> str:
        """Gates 1 and 2, as the command line shows them."""
        return unpainted(show_stop(self._sprint, self._project)) if self.state.waiting_for in ("G1", "G2") else ""

    @cached_property
    def commands(self) -> dict[str, str]:
        """What to type. At Gate 3 each is whole, ready to paste, and says what it does."""
        if not self.is_at_gate_3:
            return dict.fromkeys(next_commands(self._sprint, self._project), "")
        gate, which = "backlogc gate G3", f"--sprint {self.name}"
        promote = _PROMOTIONS[self._sprint.settings.promote]
        critical = [each.id for each in self.findings if each.severity == "Critical"]
        waivers = "".join(f" --waive {each}" for each in critical)
        waiving = f"Waive the Critical {', '.join(critical)} in your name, unfixed. " if critical else ""
        words = "" if self.findings or self.state.is_red else ' --response "what to do"'
        approve = f'approve{waivers} --response "why"' if waivers else "approve"
        added = "the findings" if self.findings else "your words"
        promoting = {
            approve: f"{waiving}Tick the stories that passed, and {promote}.",
            f"replan{words}": f"Tick the stories that passed, add {added} as a new epic, and {promote}.",
        }
        holding = {
            f"replan --shape fix{words}": "Fix first, in this sprint. The shapes park and fork also hold the merge.",
            'reject --response "why"': "Have it reviewed again, with your words.",
        }
        choices = holding if self.state.is_red else promoting | holding
        commands = {f"{gate} {choice} {which}": effect for choice, effect in choices.items()}
        return commands | {f"backlogc run {self.name}": "Then this acts on the decision."}

    @cached_property
    def obstacle(self) -> str | None:
        """Why a plain `approve` would be refused at Gate 3, by the checks that would refuse it."""
        if not (self.is_at_gate_3 and self.state.gate):
            return None
        try:
            if outside_change(self._sprint):
                raise RefusedError(f"what G3 showed has changed since; see it anew with `backlogc run {self.name}`")
            refuse_uncommitted(self._sprint)
            refuse_out_of_turn(self._sprint, is_merging=False)
            transitions.check(self.state, events.Approved(gate="G3", by="", shown=self.state.gate.shown))
        except BacklogError as refusal:
            return refusal.message
        return None

    @cached_property
    def evidence(self) -> dict[str, list[Result]]:
        """The seal's results by level, or by verdict if they have none."""
        groups: dict[str, list[Result]] = {name: [] for name in _GROUPS}
        for result in _with_output(self.state.seal.evidence, self._sprint.git.main_top) if self.state.seal else ():
            groups[result.level or result.verdict].append(result)
        return {name: results for name, results in groups.items() if results}

    @cached_property
    def code(self) -> list[FileDiff] | None:
        """The sprint's own records come last. `None` without a seal, or if git no longer has its commits."""
        seal, git = self.state.seal, self._sprint.git
        if not (seal and git.commit_named(seal.base) and git.commit_named(seal.commit)):
            return None
        return sorted(parse_diff(git.diff(seal.base, seal.commit)), key=lambda file: file.path.startswith(self.records))

    @cached_property
    def writebacks(self) -> dict[str, list[FileDiff]]:
        """The diff that Gate 3 showed for each decision; once it is approved, for that decision alone."""
        gate, approval = self.state.gate, self.state.approval
        if not (gate and gate.gate == "G3" and self.state.seal) or self.state.stage is Stage.REVIEW:
            return {}
        diffs = {"approve": gate.diff, "replan": gate.replan_diff}
        chosen = diffs if self.is_at_gate_3 or not approval else ["replan" if approval.shape else "approve"]
        return {decision: parse_diff(diffs[decision]) for decision in chosen if diffs[decision]}


def _with_output(evidence: events.Evidence, top: Path) -> Sequence[Result]:
    """The journal has the verdicts. The receipt adds the commands' output, if it is still there and agrees."""
    try:
        results = ReleaseReceipt.model_validate_json(Path(top, evidence.receipts, "release.json").read_bytes()).results
    except (OSError, ValueError):
        return evidence.results
    agrees = tuple(result.model_copy(update={"runs": ()}) for result in results) == evidence.results
    return results if agrees else evidence.results
