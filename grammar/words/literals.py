"""Dates, times, versions, prices, places in files and links. No part of one is an id, an estimate or a dependency."""

import re

_MONTH = r"(?i:jan|ene|f[eé][bv]|m[aä]r|a[pbv]r|ma[yi]|ju[nil]|aug|ago|aoû|sep|o[ck]t|nov|d[eéi][cz])\w{0,6}\.?"
_YEAR = r"(?:19|20)\d\d"
_CURRENCY = "[$€£¥₽₩₹]"
LITERAL = re.compile(
    rf"""(?<![\w.#-])(?:
        \w+://\S+ | [\w./-]+\.[a-z]{{2,4}}(?::|\#L)\d+(?:[-–:]L?\d+)* | L\d+[-–]L\d+
      | [\w.-]+/[\w./-]+\.[a-z]{{2,4}}
      | {_YEAR}[-/.]\d\d?(?:[-/.]\d\d?)?(?:T\S+)? | \d\d?[-/.]\d\d?[-/.]{_YEAR} | \d\d?/(?:\d\d?/[2-9]\d|{_YEAR})
      | {_MONTH}\ \d\d?,?\ {_YEAR} | \d\d?\.?\ {_MONTH}\ {_YEAR} | (?:\d+年)?\d+月(?:\d+日)?
      | \d\d?:\d\d(?::\d\d)?
      | v\d+(?:\.\d+)+
      | {_CURRENCY}\ ?\d[\d.,]* | \d[\d.,]*\ ?(?:{_CURRENCY}|%)
    )(?![A-Za-z\d]|[-.]\w)""",
    re.VERBOSE,
)


def without_literals(text: str) -> str:
    """With question marks in their place, so that offsets still hold."""
    return LITERAL.sub(lambda found: "?" * len(found[0]), text)
