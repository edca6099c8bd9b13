"""The three receipts on a terminal, never folded into one tick."""

from collections.abc import Iterable

from backlog.views.terminal import paint, remark, table
from grammar.text.wording import count, shorten
from runner.evidence.receipts import ChangeFinding, ContractReceipt, Result, TreeReceipt, Verification

_COLOURS = {"pass": "green", "fail": "red", "needs_review": "yellow"}
_MOST_PATHS = 40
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
    return "\n\n".join([_plan(verification.plan), _tree(verification.tree), "\n".join(filter(None, release)), closing])


def show_results(results: Iterable[Result], indent: str = "  ") -> str:
    rows = [
        [
            paint(result.verdict.replace("needs_", ""), _COLOURS[result.verdict]),
            result.level or "",
            shorten(result.subject, 60),
            "; ".join(filter(None, (result.reason, *(paint(remark, "yellow") for remark in result.remarks)))),
        ]
        for result in results
    ]
    return table(rows, indent)


def show_findings(findings: Iterable[ChangeFinding], indent: str = "  ") -> str:
    rows = [
        [_weight(each), each.kind, f"{each.path}:{each.line}" if each.line else each.path, each.waived or each.message]
        for each in findings
    ]
    return table(rows, indent)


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
