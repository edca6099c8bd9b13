import shlex
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import BacklogFile, InPlan, Json, Write
from backlog.cli.registry import Panel, command
from backlog.operations.editing import apply_patch
from backlog.shell import here, read_input
from backlog.views.change import report_change
from grammar import limits
from grammar.patch import Patch, Policy
from grammar.yaml import loading


@command(Panel.EDIT, 9)
def patch(
    patch: Annotated[
        Path, typer.Argument(help="A patch in YAML or JSON; `-` for standard input.", allow_dash=True, readable=False)
    ],
    file: BacklogFile = None,
    write: Write = False,
    policy: Annotated[Policy, typer.Option(case_sensitive=False, help="What a patch may do.")] = Policy.WRITEBACK,
    pinned: Annotated[
        Path | None, typer.Option("--save", metavar="PINNED", help="Save the patch, pinned to this preview.")
    ] = None,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Preview a patch as a diff, or apply it with --write.

    A pinned patch either writes exactly what its preview showed, or is refused.

    Example: `backlogc patch gate3.yaml -b docs/backlog.md --write`
    """
    project = here(file, plan)
    loaded = loading.load(Patch, *read_input(project, patch, limits.YAML_BYTES))
    rewrite = apply_patch(project, loaded, policy, write, pinned)
    report_change(rewrite, write, as_json, _how_to_save(pinned, file, plan, policy))


def _how_to_save(pinned: Path | None, file: Path | None, plan: str | None, policy: Policy) -> str:
    if not pinned:
        return "Add --write to save."
    command = ["backlogc", "patch", str(pinned)]
    command += ["-b", str(file)] if file else []
    command += ["--in", plan] if plan else []
    command += ["--policy", policy] if policy is not Policy.WRITEBACK else []
    return f"To save exactly this: {shlex.join(command)} --write"
