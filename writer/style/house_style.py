"""How this backlog writes things, learnt from the stories that it has."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from itertools import pairwise

from compiler.compilation import Compilation
from compiler.forms.candidate import Form
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.slots import Slot
from grammar.model import Number
from grammar.words.vocabulary import language_of, spelling

_RULE = re.compile(r"\s*([-*_])(\s*\1){2,}\s*")
_LANGUAGE_SAMPLE = 20
_LONGEST_BLANK = 12


class HouseStyle:
    def __init__(self, backlog: Compilation) -> None:
        self._backlog, self._stories = backlog, backlog.stories.all

    def sample(self, form: Form, role: str) -> ResolvedStory | None:
        """A story of this form that has a field or a tag for this role."""
        return self._samples.get((form, role))

    def sample_with_criteria(self, form: Form) -> ResolvedStory | None:
        return self._samples.get((form, "listed criteria"))

    def any_field(self, form: Form) -> Slot | None:
        samples = ((self.sample(form, role), role) for role in ("points", "status", "priority"))
        return next((story.slots[role] for story, role in samples if story and story.slots[role].kind == "field"), None)

    def word(self, meaning: str) -> str:
        return spelling(meaning, self.language)

    def blank(self, name: str, otherwise: str = "") -> str:
        """How the file leaves out the value with this role, or of the column with this name."""
        return self._blanks[name].most_common(1)[0][0] if name in self._blanks else otherwise

    def number(self, value: Number) -> str:
        return str(value).replace(".", ",") if self._uses_comma else str(value)

    def rule_between(self, story: ResolvedStory) -> str | None:
        """The `---` between stories that are headings: as in this section, or else in the file."""
        siblings = self._backlog.stories.under(story.section)[:2]
        return _rule_between(*siblings) if len(siblings) == 2 else self._first_rule

    @cached_property
    def uses_signs(self) -> bool:
        """Whether values are given as Obsidian's Tasks does."""
        tailed = (story for story in self._stories if "tail" in story.slots)
        return any(slot.kind == "sign" for story in tailed for slot in (*story.slots.values(), *story.others.values()))

    @cached_property
    def _first_rule(self) -> str | None:
        pairs = (pair for pair in pairwise(self._stories) if pair[0].batch is pair[1].batch)
        return next((_rule_between(*pair) for pair in pairs if pair[0].form.owns_section), None)

    @cached_property
    def _samples(self) -> dict[tuple[Form, str], ResolvedStory]:
        samples: dict[tuple[Form, str], ResolvedStory] = {}
        for story in self._stories:
            for role, slot in story.slots.items():
                if slot.kind not in ("cell", "sign", "yaml") and slot.text:
                    samples[story.form, role] = story
            if story.criteria and story.criteria[0].is_item:
                samples[story.form, "listed criteria"] = story
        return samples

    @cached_property
    def _blanks(self) -> dict[str, Counter[str]]:
        texts = Counter(
            (name, slot.text)
            for story in self._stories
            for name, slot in {**story.slots, **story.others}.items()
            if len(slot.text) < _LONGEST_BLANK
            and slot.kind != "yaml"
            and name not in ("id", "title", "box", "strike", "tick")
        )
        blanks: dict[str, Counter[str]] = defaultdict(Counter)
        for (name, text), count in texts.items():
            if self._backlog.lexicon.is_nothing(text) and not self._backlog.lexicon.words.exact(text, "field"):
                blanks[name][text] = count
        return blanks

    @cached_property
    def language(self) -> str:
        return language_of(label for story in self._stories[:_LANGUAGE_SAMPLE] for label in _labels(story))

    @cached_property
    def _uses_comma(self) -> bool:
        return any(isinstance(s.points, float) and "," in s.slots["points"].text for s in self._stories)


def _labels(story: ResolvedStory) -> list[str]:
    """The words around a story that tell the file's language."""
    labels = [story.status_label, *(section.headline.title for section in story.section.lineage())]
    if story.header:
        return [*labels, *story.header]
    outers = (slot.outer for slot in story.slots.values() if slot.outer and slot.outer.file == story.span.file)
    return labels + [re.sub(r"\d|:.*", "", story.section.source.text(outer)) for outer in outers]


def _rule_between(first: ResolvedStory, second: ResolvedStory) -> str | None:
    between = first.section.source.lines[first.end : second.span.line - 1]
    return next((line for line in between if _RULE.fullmatch(line)), None)
