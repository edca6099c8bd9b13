"""The permission rules that let Claude Code run given shell commands."""

import re
import shlex
from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile

_SEPARATORS = {"&&", "||", ";", "|", "&", "(", ")"}
_DUPLICATION = re.compile(r"\s\d?>&\d")
_PLAIN_WORD = re.compile(r"[\w./=:@+-]+")


def bash_rules(commands: Iterable[str], any_arguments: bool) -> list[str]:
    """Claude Code judges each part of a compound command by itself, so each gets a rule."""
    rules = []
    for words in (words for command in commands for words in _simple_commands(command)):
        plain = list(takewhile(_PLAIN_WORD.fullmatch, words))
        assignments = len(list(takewhile(lambda word: "=" in word, plain)))
        if len(plain) > assignments:
            rules.append(f"Bash({' '.join(plain[: assignments + 1] if any_arguments else plain)} *)")
    return list(dict.fromkeys(rules))


def _simple_commands(command: str) -> Iterator[list[str]]:
    for line in command.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(_DUPLICATION.sub(" ", line), posix=True, punctuation_chars="&|;()")
        lexer.whitespace_split = True
        try:
            words = list(lexer)
        except ValueError:  # A quotation goes on in the next line.
            words = line.split()
        yield from (list(run) for is_break, run in groupby(words, _SEPARATORS.__contains__) if not is_break)
