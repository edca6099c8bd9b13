"""The one guess about a file, in words that a person can read and correct."""

from collections.abc import Iterable
from typing import NamedTuple

Shape = tuple[str, ...]  # A form's plural, then what narrows it: ("headings", "level-3", "with-ids-us").
ASIDE = "aside"


class Dialect(NamedTuple):
    """The shapes that the file's stories have."""

    shapes: tuple[Shape, ...] = ()

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Dialect":
        return cls(tuple(shape for text in texts for part in text.split(",") if (shape := tuple(part.lower().split()))))

    def __str__(self) -> str:
        return ", ".join(map(" ".join, self.shapes))

    @property
    def setting(self) -> str:
        return f"stories: [{self}]"

    def takes(self, shape: Shape) -> bool:
        """A shape also stands for any narrower one, but for what is set aside."""
        return any(set(own) <= set(shape) and (ASIDE in own or ASIDE not in shape) for own in self.shapes)
