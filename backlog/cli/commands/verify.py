import shlex
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import Json
from backlog.cli.registry import Panel, command
from backlog.operations.verifying import record_acceptance, verify_contract
from backlog.shell import here
from backlog.views.evidence import show_step, show_verification
from backlog.views.terminal import answer, remark, say, say_json
from runner.evidence.receipts import Verification

_EXIT_STATUS = {"pass": 0, "fail": 1, "needs_review": 3}


@command(Panel.SPRINTS, 1, is_long_running=True)
def verify(
    contract: Annotated[Path, typer.Argument(help="The contract, in YAML or JSON.", readable=False)],
    base: Annotated[str | None, typer.Option(metavar="REV", help="The revision that the work started from.")] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 if no criterion could have failed, and 3 if a test was changed.")
    ] = False,
    challenge: Annotated[
        bool, typer.Option("--challenge", help="Mutate the changed lines, and show the mistakes that no check notices.")
    ] = False,
    accept: Annotated[
        str | None, typer.Option(metavar="CRITERION", help="Accept a criterion, named by its number, id or text.")
    ] = None,
    waive: Annotated[str | None, typer.Option(metavar="KIND:PATH", help="Waive a finding; --note says why.")] = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Who decides; --accept and --waive need it.")] = None,
    note: Annotated[str | None, typer.Option(help="Their words.")] = None,
    attach: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A file to keep with it, such as a screenshot.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Decide from evidence whether a contract is kept. Exits 0 on pass, 1 on fail, 3 if a person must review.

    Example: `backlogc verify contract.yaml --base main`
    """
    project = here()
    if accept or waive:
        seal, acceptance = record_acceptance(
            project, contract, base, criterion=accept, finding=waive, by=by, note=note, attachment=attach
        )
        if as_json:
            say_json({"seal": seal, "acceptance": acceptance})
        else:
            say(f"Recorded for seal {seal[:12]}: {acceptance.subject}, by {acceptance.by}.")
            say("Any change voids it. Verify again for the verdict.")
        return
    result = verify_contract(project, contract, base, show_step, strict=strict, challenge=challenge)
    answer(result, show_verification, as_json)
    if not as_json:
        remark(f"Receipts: {project.name_of(Path(result.receipts))}")
    if result.verdict == "needs_review":
        again = shlex.join(["backlogc", "verify", str(contract), *(["--base", base] if base else [])])
        remark(f"To accept: {again} {_first_to_accept(result)} --by NAME")
    raise typer.Exit(_EXIT_STATUS[result.verdict])


def _first_to_accept(result: Verification) -> str:
    criteria = [each for each in result.release.results if each.kind == "criterion"]
    options = [f"--accept {number}" for number, each in enumerate(criteria, 1) if each.verdict == "needs_review"]
    changes = [each for each in (result.proof.judge_changes if result.proof else ()) if not each.waived]
    options += [f"--waive {shlex.quote(f'test-changed:{each.path}')} --note WHY" for each in changes]
    return options[0]
