"""An estimate of the money, for a program that reports only tokens."""

from grammar.execution.agent_settings import Prices
from grammar.execution.reports import Usage

_MILLION = 1_000_000


def priced(usage: Usage, prices: Prices | None) -> Usage:
    """What the program reported itself always stands."""
    if not prices or usage.usd is not None or usage.input_tokens is None:
        return usage
    amounts = (
        (usage.input_tokens, prices.input),
        (usage.output_tokens, prices.output),
        (usage.cache_read_tokens, prices.input if prices.cache_read is None else prices.cache_read),
        (usage.cache_write_tokens, prices.input if prices.cache_write is None else prices.cache_write),
    )
    usd = sum((tokens or 0) * price for tokens, price in amounts) / _MILLION
    return usage.model_copy(update={"usd": usd, "estimated": True})
