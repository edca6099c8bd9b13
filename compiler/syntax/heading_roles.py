"""What a heading stands for, by its own words and by those of the headings beside it."""

import re
from typing import Literal, NamedTuple

from compiler.markdown.inline import plain
from compiler.syntax.headline import Headline
from compiler.words.lexicon import Lexicon, without_asides
from grammar.model import Status
from grammar.words.vocabulary import Phrase, fold, language_of, spelling

Role = Literal["title", "epic", "phase", "status", "priority", "aside", "requirements", "generic", "plain"]
_NEUTRAL = {"term.generic", "term.filler", "term.stories", "term.items", "field.priority", "field.status"}
_OVERRIDDEN: dict[str, Role] = {"epic": "epic", "ignore": "aside", "story": "plain", "stories": "plain"}


class Meaning(NamedTuple):
    """Stories under the heading take its `status` and `priority`. `override` is what the settings say of it.

    If it `is_lane`, a story under it is done whatever its box says.
    """

    role: Role = "plain"
    status: Status | None = None
    priority: str | None = None
    override: str | None = None
    is_lane: bool = False


def meaning_of(text: str, headline: Headline, lexicon: Lexicon) -> Meaning:
    if override := lexicon.headings and _override(plain(text), headline, lexicon):
        role = _OVERRIDDEN.get(override, "status")
        return Meaning(role, Status(override) if role == "status" else None, override=override)
    if headline.word == "epic" or (headline.id and headline.word != "story" and lexicon.is_epic_id(headline.id)):
        return Meaning("epic")
    if headline.word == "phase":
        return Meaning("aside" if not headline.firm and is_aside(headline.title, lexicon) else "phase")
    if headline.word == "story" or (not headline.word and headline.is_prefixed):
        return Meaning()
    title = without_asides(plain(headline.title))
    meaning = _by_words(title, lexicon)
    if meaning.role == "generic" and "status" in headline.slots:
        meaning = Meaning("status", lexicon.status(headline.slots["status"].text))
    return meaning._replace(status=meaning.status or _set_aside_as(title, lexicon))


def _override(text: str, headline: Headline, lexicon: Lexicon) -> str | None:
    names = (text, without_asides(text), headline.title, headline.id or "")
    return next(filter(None, (lexicon.headings.get(fold(name)) for name in names if name)), None)


def _by_words(title: str, lexicon: Lexicon) -> Meaning:
    phrases = [phrase for phrase in lexicon.words.split(title) if not phrase.text.isdigit()]
    telling = [phrase for phrase in phrases if not _NEUTRAL.intersection(phrase.meanings)]
    levels = [phrase.name("priority") for phrase in telling]
    statuses = [lexicon.named_status(phrase.text) for phrase in telling]
    if levels and levels[0] and len(telling[0].text) > 1 and (all(levels) or _names_priority(_lead(title), lexicon)):
        return Meaning("priority", priority=_priority_words(title, telling[0].text))
    if is_aside(title, lexicon):
        return Meaning("aside")
    if statuses and all(statuses):
        return Meaning("status", statuses[0])
    if not telling:
        return Meaning("generic")
    if all(status or "term.archive" in phrase.meanings for phrase, status in zip(telling, statuses, strict=True)):
        return Meaning(status=Status.PARKED)
    return Meaning("requirements" if lexicon.has_term(title, "requirements") else "plain")


def _set_aside_as(title: str, lexicon: Lexicon) -> Status | None:
    """The status of "Deferred to phase 2" and of "Rejected ideas", but not of "Duplicate detection"."""
    first, *rest = lexicon.words.split(title)[:2] or [Phrase("", ())]
    status = lexicon.named_status(first.text)
    is_known = all(phrase.meanings for phrase in rest)
    return status if status is Status.PARKED or (status is Status.DROPPED and is_known) else None


def names_finished_work(title: str, lexicon: Lexicon) -> bool:
    """As "Completed in May" and "Archive: spring" do, and "Live chat" does not."""
    first, *rest = lexicon.words.split(_lead(title))[:2] or [Phrase("", ())]
    is_known = all(phrase.meanings or not phrase.text.isalpha() for phrase in rest)
    return is_known and not {"status.done", "term.archive"}.isdisjoint(first.meanings)


def _lead(title: str) -> str:
    return re.split(r"\s[-–—]\s|[:/(]", title)[0]


def _names_priority(text: str, lexicon: Lexicon) -> bool:
    phrases = lexicon.words.split(text)
    return all(phrase.name("priority") or _NEUTRAL.intersection(phrase.meanings) for phrase in phrases) or (
        "field.priority" in lexicon.words.found_in(text)
    )


def _priority_words(title: str, folded: str) -> str:
    """The words of `title` that fold to this phrase."""
    words = title.split()
    runs = (" ".join(words[start : start + size]) for size in (1, 2, 3) for start in range(len(words)))
    return next((run.strip(":-–— ") for run in runs if " ".join(fold(run)) == folded), folded)


def is_aside(title: str, lexicon: Lexicon) -> bool:
    """Whether a heading or label starts or ends with a word such as "risks" or "definition of done"."""
    phrases = [phrase for phrase in lexicon.words.split(without_asides(title)) if not phrase.text.isdigit()]
    # "Notes editor" is a feature.
    names_a_thing = len(phrases) > 1 and " " not in phrases[0].text and not phrases[1].meanings
    ends = phrases[-1:] if names_a_thing else phrases[:1] + phrases[-1:]
    return any("term.aside" in phrase.meanings for phrase in ends)


def beside_each_other(siblings: list[tuple[Headline, Meaning]], lexicon: Lexicon) -> list[Meaning]:
    """Words such as "Testing" and "Backlog" are statuses only among other columns of a board."""
    if all(meaning.role != "status" for _, meaning in siblings):
        return [meaning for _, meaning in siblings]
    titles = [without_asides(headline.title) for headline, _ in siblings]
    meanings = [_on_board(title, meaning, lexicon) for title, (_, meaning) in zip(titles, siblings, strict=True)]
    columns = [meaning.status for meaning in meanings if meaning.role == "status"]
    rivals = sum(meaning.role in ("plain", "epic", "phase") for meaning in meanings)
    is_board = len(set(columns)) > 1 and len(columns) >= min(rivals, 3)
    return meanings if is_board else list(map(_off_board, titles, meanings))


def _on_board(title: str, meaning: Meaning, lexicon: Lexicon) -> Meaning:
    status = lexicon.named_status(title) if meaning.role == "generic" else None
    return Meaning("status", status) if status else meaning


def _off_board(title: str, meaning: Meaning) -> Meaning:
    if meaning.role != "status" or meaning.override or meaning.status not in (Status.TODO, Status.WIP):
        return meaning
    is_plainly_said = fold(title) == fold(spelling(f"status.{meaning.status}", language_of([title])))
    return meaning if is_plainly_said else Meaning("generic" if meaning.status is Status.TODO else "plain")
