"""What a sprint is known to have spent, against what it may."""

from dataclasses import dataclass

from grammar.execution.agent_settings import Budget
from grammar.execution.reports import Usage


@dataclass
class Spent:
    """Running totals, so that the check before a call does not go over all the calls before it."""

    usd: float = 0
    tokens: int = 0

    def add(self, usage: Usage) -> None:
        counts = (usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens)
        self.usd += usage.usd or 0
        self.tokens += sum(count or 0 for count in counts)

    def overrun(self, budget: Budget) -> str | None:
        usd = round(self.usd, 6)
        if budget.usd and usd >= budget.usd:
            return f"${usd:.2f} is spent of a budget of ${budget.usd:.2f}, ${usd - budget.usd:.2f} over"
        if budget.tokens and self.tokens >= budget.tokens:
            return f"{self.tokens:,} tokens are spent of a budget of {budget.tokens:,}"
        return None
