"""The statuses that a tool's own settings list."""

from collections.abc import Iterable
from contextlib import suppress

from compiler.markdown.front_matter import read_entries
from compiler.markdown.source import Source
from compiler.tools.tool import Tool
from compiler.words.lexicon import Lexicon
from grammar.errors import BacklogError
from grammar.model import Status
from grammar.settings import Settings


def as_configured(tool: Tool, files: Iterable[Source], settings: Settings) -> Tool:
    """They are the columns of a board: work starts in the first, and one that no word explains is under way."""
    for source in files:
        with suppress(BacklogError):  # Lint reports it.
            words = [item.text for each in read_entries(source) if each.key.text == "statuses" for item in each.items]
            if len(words) > 1:
                return tool._replace(statuses=_meanings(words, Lexicon(settings)))
    return tool


def _meanings(words: list[str], lexicon: Lexicon) -> dict[str, Status]:
    known = {word: status for word in words if (status := lexicon.status(word)) and status is not Status.UNKNOWN}
    last = {} if Status.DONE in known.values() else {words[-1]: Status.DONE}
    return dict.fromkeys(words, Status.WIP) | {words[0]: Status.TODO} | last | known
