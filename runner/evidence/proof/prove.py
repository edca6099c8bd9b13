"""The questions that are put to checks which passed."""

from collections.abc import Sequence
from dataclasses import dataclass

from runner.evidence.changed_files import ChangedFile, read_changes
from runner.evidence.checkout import Checkout
from runner.evidence.prepared import Checkouts
from runner.evidence.proof import red
from runner.evidence.proof.challenge import challenge
from runner.evidence.proof.judge import Judge
from runner.evidence.proof.reruns import PassedCheck
from runner.evidence.proof.roles import Roles, roles_of
from runner.evidence.receipts import AtBase, Challenge, JudgeChange, Proof, Result
from runner.evidence.terms import Milestone, Terms
from runner.system.git import Git

_RECIPES = ("Makefile", "package.json", "justfile", "tox.ini")


@dataclass(frozen=True)
class Proven:
    """`results` are those given, with how each criterion ended at the base."""

    results: list[Result]
    proof: Proof | None = None
    challenge: Challenge | None = None


def prove(
    checkouts: Checkouts, checkout: Checkout, terms: Terms, tree: str, files: list[ChangedFile], results: list[Result]
) -> Proven:
    """`checkout` holds the candidate `tree`, on which the `results` were had."""
    git = checkouts.origin
    places = [place for place, result in enumerate(results) if result.kind == "criterion"]
    reports = {place: criterion.junit for place, criterion in zip(places, terms.contract.criteria, strict=True)}
    passed = {
        place: PassedCheck(result.runs[0], reports.get(place))
        for place, result in enumerate(results)
        if result.kind in ("criterion", "command") and result.runs and result.verdict != "fail"
    }
    criteria = {place: check for place, check in passed.items() if place in reports}
    distinct = list({(check.run.command, check.junit): check for check in passed.values()}.values())
    roles = _roles(git, tree, files, distinct)
    colours = _at_base(checkouts, terms, roles, criteria)
    results = [_with_colour(result, colours.get(place), terms) for place, result in enumerate(results)]
    if any(result.verdict == "fail" for result in terms.binding(results)):
        return Proven(results)

    judge = Judge(terms.base, roles, terms.contract.changes_tests)
    changes = judge.changes(checkout, distinct)
    for milestone in terms.milestones:
        changes += _changes_since(milestone, git, checkout, tree, distinct)
    if terms.contract.refactor:
        changed = [criteria[place] for place, colour in colours.items() if colour == "assertion"]
        never_red = _why_no_refactor(judge, roles, distinct, changed)
    else:
        never_red = red.why_never_red(colours, roles, (check.run for check in distinct)) if terms.needs_red else None
    proof = Proof(state="unproven", never_red=never_red, judge_changes=tuple(changes))
    if not terms.challenges:
        return Proven(results, proof)
    # A linter would catch a mutant for its looks.
    asked = {check.run.command for check in criteria.values()}
    tests = [check for check in distinct if check.run.tests or check.run.command in asked]
    return Proven(results, proof, challenge(checkout, roles.code, tests, terms.settings))


def _roles(git: Git, tree: str, files: list[ChangedFile], passed: Sequence[PassedCheck]) -> Roles:
    commands = [check.run.command for check in passed]
    calls_recipes = any(word in command for command in commands for word in ("make", "npm", "yarn", "just", "tox"))
    recipes = b"\n".join(git.file_at(tree, name) or b"" for name in _RECIPES if calls_recipes)
    return roles_of(files, commands, recipes.decode(errors="replace"))


def _at_base(checkouts: Checkouts, terms: Terms, roles: Roles, criteria: dict[int, PassedCheck]) -> dict[int, AtBase]:
    if not (criteria and (roles.code or roles.harness)):
        return dict.fromkeys(criteria, "green")  # Without the work, it is the candidate itself.
    tree = red.tree_without_work(checkouts.origin, terms.base, roles)
    with checkouts.at_base.of(terms.base, tree) as (base, setup):
        if setup and setup.verdict == "fail":
            return dict.fromkeys(criteria, "missing-name")
        return {place: red.colour_of(check.again(base), check.run) for place, check in criteria.items()}


def _with_colour(result: Result, colour: AtBase | None, terms: Terms) -> Result:
    if not colour:
        return result
    remarks = () if terms.contract.refactor else red.REMARKS[colour]
    return result.model_copy(update={"at_base": colour, "remarks": (*result.remarks, *remarks)})


def _changes_since(
    milestone: Milestone, git: Git, checkout: Checkout, tree: str, passed: list[PassedCheck]
) -> list[JudgeChange]:
    own = [check for check in passed if check.run.command in milestone.commands]
    files = read_changes(git, milestone.commit, tree)
    judge = Judge(milestone.commit, _roles(git, tree, files, own), milestone.changes_tests)
    return judge.changes_in_runs(checkout, own) if judge.is_touched else []


def _why_no_refactor(judge: Judge, roles: Roles, passed: list[PassedCheck], red_ones: list[PassedCheck]) -> str | None:
    if changed := next((check for check in red_ones if check.run.tests), None):
        return f"a refactor must not change behaviour, and `{changed.run.command}` fails on the base's code"
    if roles.code and passed and all(judge.runs_only_new_tests(check.run) for check in passed):
        return "a refactor is judged by the base's tests, and no check runs one"
    return None
