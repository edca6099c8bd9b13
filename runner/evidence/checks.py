"""Running a contract's commands, and saying no more of each than was seen."""

import re
from functools import partial

from grammar.execution.contract import Criterion, Deliverable
from runner.evidence.checkout import Checkout
from runner.evidence.receipts import Acceptance, Result, Run, TestCounts
from runner.evidence.trees import Tree
from runner.system.globs import matches

_SAMPLED_NOT_SEARCHED = "sampled, not searched"
_HOW_TO_SEARCH = "use hypothesis, or have the test print `backlogc: searched N inputs` once it has tried them"
_UNIVERSAL = re.compile(r"\b(never|always|any|every)(thing|one|where)?\b", re.IGNORECASE)


def check_command(command: str, checkout: Checkout) -> Result:
    run = _void_if_it_edited(checkout.run(command), checkout)
    if run.problem:
        return Result(kind="command", subject=command, verdict="fail", reason=run.problem, runs=(run,))
    return Result(kind="command", subject=command, verdict="pass", level="sampled", runs=(run,))


def check_criterion(criterion: Criterion, checkout: Checkout, acceptance: Acceptance | None) -> Result:
    result = Result(kind="criterion", subject=criterion.says, verdict="pass")
    if criterion.run:
        result = _tested(criterion, _run_criterion(criterion, checkout))
    if not criterion.review or result.verdict == "fail":
        return result
    if acceptance:
        accepted = {"level": "human", "acceptance": acceptance, "reason": f"accepted by {acceptance.by}"}
        return result.model_copy(update=accepted)
    return result.model_copy(update={"verdict": "needs_review", "level": None, "reason": criterion.review})


def _run_criterion(criterion: Criterion, checkout: Checkout) -> Run:
    run_it = partial(checkout.run, criterion.run or "", criterion.deadline, criterion.junit)
    run = _void_if_it_edited(run_it(), checkout)
    if criterion.property and not run.problem and run.inputs is None:
        run = _void_if_it_edited(run_it(observe=True), checkout)
    return run


def _tested(criterion: Criterion, run: Run) -> Result:
    result = partial(Result, kind="criterion", subject=criterion.says, runs=(run,))
    is_searched = (run.inputs or 0) >= criterion.inputs
    problem = run.problem
    if not problem and criterion.property and not is_searched:
        seen = "no generator was seen" if run.inputs is None else _search_seen(run, run.inputs)
        problem = f"{_SAMPLED_NOT_SEARCHED}: {seen}, and a property needs {criterion.inputs}; {_HOW_TO_SEARCH}"
    if problem:
        found = f"; counterexample: {run.counterexample}" if run.counterexample else ""
        return result(verdict="fail", reason=problem + found)
    # In a whole suite, the generator that was seen may belong to some other test.
    if is_searched and (criterion.property or not run.tests or run.tests.passed == 1):
        return result(verdict="pass", level="searched", reason=_search_seen(run, criterion.inputs))
    remarks = (_SAMPLED_NOT_SEARCHED,) if _UNIVERSAL.search(criterion.says) else ()
    return result(verdict="pass", level="sampled", reason=_tally(run.tests) if run.tests else "", remarks=remarks)


def _search_seen(run: Run, needed: int) -> str:
    if (run.inputs_observed or 0) >= needed:
        return f"a generator tried {run.inputs_observed} inputs"
    return f"{run.inputs} inputs, as reported by the test itself"


def _tally(tests: TestCounts) -> str:
    return f"{tests.passed} passed, {tests.skipped} skipped" if tests.skipped else f"{tests.passed} passed"


def check_generated(wanted: Deliverable, tree: Tree, checkout: Checkout) -> Result:
    runs: list[Run] = []
    if wanted.run:
        runs.append(_regenerated(wanted, wanted.run, tree, checkout))
    if wanted.check:
        runs.append(_void_if_it_edited(checkout.run(wanted.check), checkout))
    problem = next((f"`{run.command}` {run.problem}" for run in runs if run.problem), "")
    result = partial(Result, kind="deliverable", subject=wanted.path, runs=tuple(runs))
    if problem:
        return result(verdict="fail", reason=problem)
    return result(verdict="pass", reason="generated anew, and the same" if wanted.run else "validated")


def _regenerated(wanted: Deliverable, command: str, tree: Tree, checkout: Checkout) -> Run:
    """The files are deleted first, so that a generator which does nothing cannot pass."""
    shipped = tree.matching(wanted.path)
    for path in shipped:
        (checkout.git.top / path).unlink(missing_ok=True)
    run = checkout.run(command)
    problems = [f"did not write {path}" for path in shipped if not (checkout.git.top / path).exists()]
    problems += [f"gives another {path} than the one shipped" for path in checkout.restore() if path in shipped]
    untracked = checkout.git.fields("ls-files", "-z", "--others", "--exclude-standard")
    problems += [f"also writes {path}, which is not shipped" for path in untracked if matches(path, [wanted.path])]
    return run.with_problem(problems[0]) if problems and not run.problem else run


def _void_if_it_edited(run: Run, checkout: Checkout) -> Run:
    """A command that edits tracked files has tested something other than the candidate."""
    changed = checkout.restore()
    if changed and not run.problem:
        return run.with_problem(f"changed {changed[0]} as it ran, so its result is void")
    return run
