"""Which of a backlog's plans each operation is about."""

import shlex
from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.lookup import epic_named, story_named
from grammar.errors import RefusedError
from grammar.ids import id_key
from grammar.patch import AnyOperation

Plan = str | None


def routed(op: AnyOperation, backlog: Compilation, earlier: list[Plan]) -> tuple[Plan, AnyOperation]:
    """The plan, and the operation as it is said within it. `earlier` are the plans of the operations before it."""
    if len(backlog.parts) == 1:
        return next(iter(backlog.parts)), op
    names = list(_names(op))
    plans = [plan for key, name in names if (plan := _qualifier(name, backlog))]
    if len(set(plans)) > 1:
        raise RefusedError(f"{' and '.join(dict.fromkeys(plans))} are plans apart", hint="name stories of one plan")
    plan = plans[0] if plans else _plan_of(op, names, backlog, earlier)
    keys = [key for key in ("story", "epic", "after", "on", "order", "depends_on") if getattr(op, key, None)]
    return plan, op.model_copy(update={key: _within(plan, getattr(op, key)) for key in keys})


def _names(op: AnyOperation) -> Iterator[tuple[str, str]]:
    for key in ("story", "epic", "after", "on"):
        if name := getattr(op, key, None):
            yield "epic" if op.op == "add_epic" else key, name
    yield from (("epic", name) for name in getattr(op, "order", ()))
    yield from (("on", name) for name in getattr(op, "depends_on", ()))


def _qualifier(name: str, backlog: Compilation) -> Plan:
    return max((plan for plan in backlog.parts if plan and name.startswith(f"{plan}/")), key=len, default=None)


def _within(plan: Plan, names: str | tuple[str, ...]) -> str | tuple[str, ...]:
    prefix = f"{plan}/"
    return names.removeprefix(prefix) if isinstance(names, str) else tuple(each.removeprefix(prefix) for each in names)


def _plan_of(op: AnyOperation, names: list[tuple[str, str]], backlog: Compilation, earlier: list[Plan]) -> Plan:
    parts = backlog.parts
    if not names:
        return sole_plan(list(backlog.live_parts), f"{op.op} does not say which plan it is for")
    key, name = names[0]
    if key == "epic":
        known = [plan for plan, part in backlog.live_parts.items() if part.epics.named(name)]
        if known:
            return sole_plan(known, f"epic {name} is ambiguous")
    elif backlog.stories.meant_by(name):
        return story_named(backlog, name).plan
    elif retiring := [plan for plan, part in parts.items() if id_key(name) in part.retired_keys]:
        return retiring[0]
    if earlier and len(set(earlier)) == 1:
        return earlier[0]  # The patch may have added it there.
    return epic_named(backlog, name).stories[0].plan if key == "epic" else story_named(backlog, name).plan


def sole_plan(plans: list[Plan], problem: str) -> Plan:
    if len(plans) != 1:
        choices = " or ".join(f"--in {shlex.quote(plan or '')}" for plan in plans[:5])
        raise RefusedError(problem, hint=f"add {choices or '--in PLAN'}")
    return plans[0]
