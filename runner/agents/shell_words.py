"""The simple commands of a shell script, which is what the programs' permission rules speak of."""

import re
import shlex
from itertools import dropwhile

from runner.system.syntax_trees import parse, text_of, walk

_ASSIGNMENT = re.compile(r"\w+=")


def simple_commands(script: str) -> list[list[str]]:
    """The words of each, also inside loops and substitutions. Assignments in front are kept, and redirections not."""
    commands = (node for node in walk(parse(script.encode(errors="replace"), "bash")) if node.type == "command")
    return [
        [_unquoted(text_of(word)) for word in command.named_children if not word.type.endswith("redirect")]
        for command in commands
    ]


def without_assignments(words: list[str]) -> list[str]:
    return list(dropwhile(_ASSIGNMENT.match, words))


def _unquoted(word: str) -> str:
    try:
        return " ".join(shlex.split(word))
    except ValueError:
        return word
