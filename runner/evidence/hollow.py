"""Promises that cannot fail, and so are no evidence."""

import re
from collections.abc import Iterator

from grammar.execution.contract import Contract

_WHOLE = re.compile(
    r"(?:echo\s+['\"]?)?(?:(?:TODO|TBD|FIXME|XXX+|(?i:todo|tbd|fixme)(?=\W*$|:))(?:\W*$|\s*[:(-].*|\s+[a-z].*)"
    r"|(?i:placeholder|n/a|lorem ipsum.*|(?:change|replace|fill)[ _-]?(?:me|this)(?: in)?)\W*|<[^<>]*>|[.…?_-]+)"
    r"|\[[^\s\[\]][^\[\]]*\]|\{[\w ]+\}",
    re.DOTALL,
)
_SLOT = re.compile(r"\{\{ ?[A-Za-z][\w .-]*\}\}|<[A-Za-z]+(?:[ _][A-Za-z]+)+>")
_SHELL_SLOT = re.compile(r"(?<![\w<])<[A-Za-z][\w/ -]*[A-Za-z]>(?!\S)|\{\{ ?[A-Za-z][\w ]*\}\}")
_PATH_SLOT = re.compile(r"<[^<>]+>|^path/to/")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"|`[^`]*`")


def is_placeholder(text: str) -> bool:
    """Whether `text` is a slot of a template, or still holds one."""
    return bool(_WHOLE.fullmatch(text.strip()) or _SLOT.search(_QUOTED.sub("", text)))


def hollow_parts(contract: Contract) -> Iterator[str]:
    if not contract.criteria:
        yield "nothing was checked: the contract has no criteria"
    if slot := unfilled_slot(contract):
        yield f"nothing was checked: the contract is an unfilled template (`{slot}`)"


def unfilled_slot(contract: Contract) -> str | None:
    texts = [text for each in contract.criteria for text in (each.says, each.review) if text]
    texts += [waiver.reason for waiver in contract.waivers]
    commands = [each.run for each in contract.criteria]
    commands += [command for each in contract.deliverables for command in (each.run, each.check)]
    slots = [
        *filter(is_placeholder, texts),
        *(each.path for each in contract.deliverables if _PATH_SLOT.search(each.path)),
        *(command for command in (*commands, *contract.commands) if command and _is_unfilled_command(command)),
    ]
    return slots[0] if slots else None


def _is_unfilled_command(command: str) -> bool:
    return bool(_WHOLE.fullmatch(command) or _SHELL_SLOT.search(_QUOTED.sub("", command)))
