"""Whether two titles under one id can be those of one story."""

from compiler.words.lexicon import Lexicon, without_asides
from grammar.ids import SIGN
from grammar.words.vocabulary import fold

_STEM = 5


def can_stand_for(one: str, other: str, lexicon: Lexicon) -> bool:
    """A list may cut a story's title short, or put a label for its user-story sentence."""
    return one == other or title_overlap(one, other) == 1 or lexicon.is_sentence(one) != lexicon.is_sentence(other)


def title_overlap(one: str, other: str) -> float:
    """How much of the shorter title the longer one has too. It is 1 for a title that is only cut short."""
    signs = set(SIGN.findall(one)), set(SIGN.findall(other))
    if all(signs) and signs[0] != signs[1]:
        return 0
    stems = (_stems(without_asides(one)), _stems(other)), (_stems(without_asides(other)), _stems(one))
    return max(len(part & whole) / len(part) if part else 1 for part, whole in stems)


def _stems(title: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM] if word.isalpha() else word for word in fold(title)}
