"""What a key of front matter holds."""

from compiler.words.lexicon import Lexicon, remembered
from grammar.fields import SHORT_ROLES

_OWN = {"id": "id", "title": "title", "parent": "parent", "parent_task_id": "parent", "milestone": "epic"}


@remembered
def role_of_key(key: str, lexicon: Lexicon) -> str:
    """Empty for a key that is none of the fields. `name`, `ref` and `number` could be anything, so only `id` is one."""
    if own := lexicon.overridden(key) or _OWN.get(key.lower()):
        return own if own != "ignore" else ""
    role = lexicon.role(key.replace("_", " "))
    return "points" if role == "estimate" else role if role and role in SHORT_ROLES else ""
