"""What a sprint has spent, by stage. What is not known is never counted as zero."""

from collections.abc import Iterable, Sequence
from typing import Literal

from grammar.execution.agent_settings import Budget
from grammar.model import Frozen
from runner.sprint.machine.state import Dispatch

Basis = Literal["measured", "estimated", "unknown"]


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
    basis: Basis
    unknown: int

    @property
    def cache_tokens(self) -> int | None:
        return _sum((self.cache_read_tokens, self.cache_write_tokens))

    @property
    def tokens(self) -> int | None:
        return _sum((self.input_tokens, self.output_tokens, self.cache_tokens))

    @property
    def money(self) -> str:
        if self.usd is None:
            return "unknown"
        amount = f"at least ${self.usd:.2f}" if self.unknown else f"${self.usd:.2f}"
        return f"{amount} (estimated)" if self.basis == "estimated" else amount

    def overrun(self, budget: Budget) -> str | None:
        if budget.usd and self.usd and self.usd >= budget.usd:
            return f"${self.usd:.2f} is spent of a budget of ${budget.usd:.2f}, ${self.usd - budget.usd:.2f} over"
        if budget.tokens and self.tokens and self.tokens >= budget.tokens:
            return f"{self.tokens:,} tokens are spent of a budget of {budget.tokens:,}"
        return None


def cost_of(dispatches: Sequence[Dispatch], stage: str = "total") -> Cost:
    ended = [dispatch.ended for dispatch in dispatches if dispatch.ended]
    usages = [each.usage for each in ended]
    prices = [usage.usd for usage in usages if usage.usd is not None]
    basis: Basis = "estimated" if any(usage.estimated for usage in usages) else "measured"
    return Cost(
        stage=stage,
        dispatches=len(ended),
        seconds=round(sum(each.seconds or 0 for each in ended), 1),
        input_tokens=_sum(usage.input_tokens for usage in usages),
        output_tokens=_sum(usage.output_tokens for usage in usages),
        cache_read_tokens=_sum(usage.cache_read_tokens for usage in usages),
        cache_write_tokens=_sum(usage.cache_write_tokens for usage in usages),
        usd=round(sum(prices), 6) if prices else None,
        basis=basis if prices else "unknown",
        unknown=len(usages) - len(prices),
    )


def costs_by_stage(dispatches: Sequence[Dispatch]) -> list[Cost]:
    stages = dict.fromkeys(dispatch.queued.stage for dispatch in dispatches)
    return [cost_of([each for each in dispatches if each.queued.stage == stage], stage) for stage in stages]


def _sum(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def may_afford_another(dispatches: Sequence[Dispatch], budget: Budget) -> bool:
    """Whether there is budget left if each open dispatch costs as much as the dearest so far.

    Until an executor has finished, there is no telling what one costs.
    """
    if not (budget.usd or budget.tokens):
        return True
    if not any(each.queued.role == "execute" and each.lifecycle == "completed" for each in dispatches):
        return False
    dearest = max(dispatches, key=lambda each: (cost_of([each]).usd if budget.usd else cost_of([each]).tokens) or 0)
    return not cost_of([each if each.ended else dearest for each in dispatches]).overrun(budget)
