"""Promises that cannot fail, and so are no evidence."""

import re
from collections.abc import Iterator

from grammar.contract import Contract

_WHOLE = re.compile(
    r"(?:echo\s+['\"]?)?(?:(?:TODO|TBD|FIXME|XXX+|(?i:todo|tbd|fixme)(?=\W*$|:))(?:\W*$|\s*[:(-].*|\s+[a-z].*)"
    r"|(?i:placeholder|n/a|lorem ipsum.*|(?:change|replace|fill)[ _-]?(?:me|this)(?: in)?)\W*|<[^<>]*>|[.…?_-]+)"
    r"|\[[^\s\[\]][^\[\]]*\]|\{[\w ]+\}",
    re.DOTALL,
)
_SLOT = re.compile(r"\{\{ ?[A-Za-z][\w .-]*\}\}|<[A-Za-z]+(?:[ _][A-Za-z]+)+>")
_SHELL_SLOT = re.compile(r"(?<![\w<])<[A-Za-z][\w/ -]*[A-Za-z]>(?!\S)|\{\{ ?[A-Za-z][\w ]*\}\}")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"|`[^`]*`")


def is_placeholder(text: str) -> bool:
    """Whether `text` is a slot of a template, or still holds one."""
    return bool(_WHOLE.fullmatch(text.strip()) or _SLOT.search(_QUOTED.sub("", text)))


def hollow_parts(contract: Contract) -> Iterator[str]:
    if not contract.criteria:
        yield "nothing was checked: the contract has no criteria"
    texts = [text for each in contract.criteria for text in (each.says, each.review) if text]
    texts += [waiver.reason for waiver in contract.waivers]
    commands = [each.run for each in contract.criteria] + [
        run for each in contract.deliverables for run in (each.run, each.check)
    ]
    unfilled = [text for text in texts if is_placeholder(text)]
    unfilled += [each.path for each in contract.deliverables if re.search(r"<[^<>]+>|^path/to/", each.path)]
    unfilled += [
        c
        for c in (*commands, *contract.commands)
        if c and (_WHOLE.fullmatch(c) or _SHELL_SLOT.search(_QUOTED.sub("", c)))
    ]
    if unfilled:
        yield f"nothing was checked: the contract is an unfilled template (`{unfilled[0]}`)"
