"""The three receipts on a terminal, never folded into one tick."""

import textwrap
from collections.abc import Iterable, Sequence

from backlog.views.terminal import coloured_diff, paint, remark, table
from grammar.execution.contract import Contract
from grammar.text.wording import count, shorten
from runner.evidence.receipts import (
    Challenge,
    ChangeFinding,
    ContractReceipt,
    JudgeChange,
    Proof,
    Result,
    TreeReceipt,
    Verification,
)

_COLOURS = {"pass": "green", "fail": "red", "needs_review": "yellow"}
PROOF_COLOURS = {"verified": "green", "accepted": "cyan", "unproven": "yellow"}
_MOST_PATHS = 40
_MOST_DIFFS = 10
_LAST_LINES = 15


def show_step(step: str) -> None:
    remark(paint(f"running {step}", "dim"))


def show_verification(verification: Verification) -> str:
    verdict = paint(f"Verdict: {verification.verdict}", _COLOURS[verification.verdict], "bold")
    release = [
        paint("Release receipt", "bold") + f": fresh results on seal {verification.seal[:12]}",
        show_results(verification.release.results),
    ]
    release += [_output(result) for result in verification.release.results if result.verdict == "fail" and result.runs]
    closing = "\n".join([verdict, *(f"  {reason}" for reason in verification.reasons)])
    parts = [_plan(verification.plan), _tree(verification.tree), "\n".join(filter(None, release))]
    if proof := verification.proof:
        parts += [_proof(proof, verification.plan.contract), show_challenge(verification.challenge)]
    return "\n\n".join(filter(None, [*parts, closing]))


def show_judge_changes(changes: Sequence[JudgeChange]) -> str:
    lines = []
    for number, each in enumerate(changes):
        lines.append(f"  {each.reason}" + (paint(f"  waived: {each.waived}", "dim") if each.waived else ""))
        if each.diff and number < _MOST_DIFFS:
            lines.append(textwrap.indent(coloured_diff(each.diff), "      "))
    return "\n".join(lines)


def show_challenge(challenge: Challenge | None) -> str:
    if not challenge:
        return ""
    caught = f"{challenge.caught} of {count(challenge.tried, 'mutant')} caught"
    tally = [caught if challenge.tried else "no mutant was tried"]
    tally += [f"{challenge.unbuilt} did not build"] * bool(challenge.unbuilt)
    tally += [f"{challenge.untried} untried"] * bool(challenge.untried)
    rows = [[paint("survived", "yellow"), f"{each.path}:{each.line}", each.change] for each in challenge.survivors]
    return "\n".join(filter(None, (f"{paint('Challenge', 'bold')}: {', '.join(tally)}", table(rows, "  "))))


def declarations(contract: Contract) -> list[list[str]]:
    """Rows for what a contract exempts itself from."""
    refactor = [paint("refactor", "yellow"), "no criterion has to be red first; the base's tests count"]
    changes_tests = [paint("changes tests", "yellow"), ", ".join(contract.changes_tests)]
    return [refactor] * contract.refactor + [changes_tests] * bool(contract.changes_tests)


def _proof(proof: Proof, contract: Contract) -> str:
    lines = [f"{paint('Proof', 'bold')}: {paint(proof.state, PROOF_COLOURS[proof.state])}"]
    if proof.never_red:
        lines.append(f"  {proof.never_red}")
    if proof.never_red and not contract.refactor:
        advice = "  Write a test that fails without the work; or, if behaviour is to stay, say `refactor: true`."
        lines.append(paint(advice, "dim"))
    lines.append(show_judge_changes(proof.judge_changes))
    if any(not each.waived for each in proof.judge_changes):
        lines.append(paint("  If that is meant, name those files under `changes_tests` in the contract.", "dim"))
    return "\n".join(filter(None, lines))


def show_results(results: Iterable[Result]) -> str:
    return table(list(map(_result_row, results)), "  ")


def show_findings(findings: Iterable[ChangeFinding]) -> str:
    rows = [
        [_weight(each), each.kind, f"{each.path}:{each.line}" if each.line else each.path, each.waived or each.message]
        for each in findings
    ]
    return table(rows, "  ")


def _result_row(result: Result) -> list[str]:
    verdict = paint(result.verdict.replace("needs_", ""), _COLOURS[result.verdict])
    was_red = "red at the base, on an assertion" if result.at_base == "assertion" else ""
    about = filter(None, (result.reason, was_red, *(paint(each, "yellow") for each in result.remarks)))
    return [verdict, result.level or "", shorten(result.subject, 60), "; ".join(about)]


def _weight(finding: ChangeFinding) -> str:
    if finding.waived:
        return paint("waived", "dim")
    return paint("fail", "red") if finding.fails else paint("look", "yellow")


def _plan(plan: ContractReceipt) -> str:
    contract = plan.contract
    rows = [[each.kind, each.path] for each in contract.deliverables]
    rows += [
        [f"criterion {number}", each.says + paint(f"  ({each.run or 'for a person'})", "dim")]
        for number, each in enumerate(contract.criteria, 1)
    ]
    rows += [["command", command] for command in contract.commands]
    if contract.scope is not None:
        rows.append(["scope", ", ".join(contract.scope)])
    rows += declarations(contract)
    return paint("Plan receipt", "bold") + ": what was promised\n" + (table(rows, "  ") or "  nothing")


def _tree(tree: TreeReceipt) -> str:
    rows = [
        [
            each.change,
            f"{each.old_path} -> {each.path}" if each.old_path else each.path,
            paint(", ".join(each.where), "dim"),
        ]
        for each in tree.changes[:_MOST_PATHS]
    ]
    head = paint("Tree receipt", "bold") + f": {count(len(tree.changes), 'path')} changed since {tree.base[:12]}"
    unlisted = tree.changes[_MOST_PATHS:]
    more = f"  and {len(unlisted)} more; --json lists all" if unlisted else ""
    return "\n".join(filter(None, (head, table(rows, "  "), more, show_findings(tree.findings))))


def _output(result: Result) -> str:
    run = next((run for run in result.runs if run.problem), result.runs[-1])
    lines = [paint(f"    | {shorten(line, 200)}", "dim") for line in run.output.rstrip().splitlines()[-_LAST_LINES:]]
    return "\n".join([f"\n    $ {run.command}  (exit {run.exit_status}, {run.seconds:.1f} s)", *lines])
