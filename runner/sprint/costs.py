"""What a sprint has spent, by stage. What is not known is never counted as zero."""

from collections.abc import Sequence
from typing import Literal

from grammar.agents import Budget
from grammar.model import Frozen
from grammar.reports import Usage
from runner.sprint.state import Dispatch

_TOKENS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


class Cost(Frozen):
    """The sums are over the dispatches that reported; `unknown` counts those that gave no price."""

    stage: str
    dispatches: int
    seconds: float
    input_tokens: int | None
    output_tokens: int | None
    cache_read_tokens: int | None
    cache_write_tokens: int | None
    usd: float | None
    basis: Literal["measured", "estimated", "unknown"]
    unknown: int

    @property
    def tokens(self) -> int | None:
        known = [count for name in _TOKENS if (count := getattr(self, name)) is not None]
        return sum(known) if known else None

    @property
    def money(self) -> str:
        if self.usd is None:
            return "unknown"
        return "at least " * bool(self.unknown) + f"${self.usd:.2f}" + " (estimated)" * (self.basis == "estimated")


def cost_of(stage: str, dispatches: Sequence[Dispatch]) -> Cost:
    ended = [dispatch.ended for dispatch in dispatches if dispatch.ended]
    usages: list[Usage] = [each.usage for each in ended]
    sums = {}
    for name in (*_TOKENS, "usd"):
        known = [value for usage in usages if (value := getattr(usage, name)) is not None]
        sums[name] = round(sum(known), 6) if known else None
    return Cost(
        stage=stage,
        dispatches=len(ended),
        seconds=round(sum(each.seconds or 0 for each in ended), 1),
        basis="unknown"
        if sums["usd"] is None
        else "estimated"
        if any(usage.estimated for usage in usages)
        else "measured",
        unknown=sum(usage.usd is None for usage in usages),
        **sums,
    )


def costs_by_stage(dispatches: Sequence[Dispatch]) -> list[Cost]:
    stages = dict.fromkeys(dispatch.queued.stage for dispatch in dispatches)
    return [cost_of(stage, [each for each in dispatches if each.queued.stage == stage]) for stage in stages]


def overrun(spent: Cost, budget: Budget) -> str | None:
    if budget.usd and (spent.usd or 0) >= budget.usd:
        return f"${spent.usd:.2f} is spent of a budget of ${budget.usd:.2f}, ${(spent.usd or 0) - budget.usd:.2f} over"
    if budget.tokens and (spent.tokens or 0) >= budget.tokens:
        return f"{spent.tokens:,} tokens are spent of a budget of {budget.tokens:,}"
    return None
