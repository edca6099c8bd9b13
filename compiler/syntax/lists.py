"""The lists among some blocks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from compiler.markdown.blocks import Block


class ItemList(NamedTuple):
    """`lead_in` is the line above the list. Each item comes with the blocks inside it."""

    lead_in: Block | None
    items: list[tuple[Block, list[Block]]]


def lists_in(blocks: Sequence[Block], level: int) -> Iterator[ItemList]:
    lead_in: Block | None = None
    items: list[tuple[Block, list[Block]]] = []
    for block in blocks:
        if block.kind == "item" and block.level == level:
            items.append((block, []))
        elif items and block.line <= items[-1][0].end:
            items[-1][1].append(block)
        else:
            if items:
                yield ItemList(lead_in, items)
            lead_in, items = block if block.kind == "text" else None, []
    if items:
        yield ItemList(lead_in, items)
