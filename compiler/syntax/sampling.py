"""A large family or table is judged by a sample of it."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def spread_sample(items: Sequence[T], most: int) -> Sequence[T]:
    """Taken at even steps, so that the end of a file counts as much as its start."""
    return items[:: len(items) // most + 1]
