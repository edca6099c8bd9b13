"""A unit agrees with its number: 1 pt, 2 pts."""

import re

from grammar.model import Number

_PLURALS = {
    "pt": "pts",
    "point": "points",
    "story": "stories",
    "epic": "epics",
    "item": "items",
    "task": "tasks",
    "ticket": "tickets",
    "punto": "puntos",
    "ponto": "pontos",
    "historia": "historias",
    "história": "histórias",
    "punkt": "punkte",
    "punt": "punten",
}
_SINGULARS = {plural: singular for singular, plural in _PLURALS.items()}
_UNIT = re.compile(r"([\s*_]*(?:(?:user|story) )?)([^\W\d_]+)", re.IGNORECASE)


def agreeing(after: str, number: Number) -> str:
    """The text `after` a number, with the unit that it starts with in the singular or the plural."""
    found = _UNIT.match(after)
    other = (_SINGULARS if number == 1 else _PLURALS).get(found[2].lower()) if found else None
    if not (found and other):
        return after
    return found[1] + in_case_of(found[2], other) + after[found.end() :]


def in_case_of(model: str, text: str) -> str:
    """`text` in capitals, in small letters or with a capital first, as `model` is."""
    if model.isupper():
        return text.upper()
    return text.lower() if model.islower() else text[:1].upper() + text[1:]
