"""What each operation should do to a book, written without the product."""

from dataclasses import replace

from tests.strategies import Card


def one_line(text):
    return " ".join(text.split())


def paragraph(text):
    return "\n".join(one_line(line) for line in (text or "").splitlines() if line.strip()) or None


class Oracle:
    """`order` is the stated order of the epics. Ids are the product's to choose, so long as they are new."""

    def __init__(self, book):
        self.cards, self.epics, self.order = list(book.cards), dict(book.epics), list(book.epics)
        self.used = {card.id for card in book.cards}

    def apply(self, op, outcome):
        values = {key: value for key, value in op.items() if key != "op"}
        self.outcome = outcome
        if "story" in values:
            (values["story"],) = [card for card in self.cards if card.id == op["story"]]
        getattr(self, op["op"])(**values)

    def set_status(self, story, status):
        self._put(story, replace(story, status=status))

    def set_points(self, story, points):
        self._put(story, replace(story, points=points))

    def set_priority(self, story, priority):
        self._put(story, replace(story, priority=priority))

    def set_title(self, story, title):
        self._put(story, replace(story, title=one_line(title)))

    def set_description(self, story, description):
        self._put(story, replace(story, description=paragraph(description)))

    def add_note(self, story, text):
        self._put(story, replace(story, notes=_with(story.notes, one_line(text))))

    def add_criterion(self, story, text):
        self._put(story, replace(story, criteria=_with(story.criteria, one_line(text))))

    def add_dependency(self, story, on):
        self._put(story, replace(story, depends_on=_with(story.depends_on, on)))

    def remove_dependency(self, story, on):
        self._put(story, replace(story, depends_on=tuple(name for name in story.depends_on if name != on)))

    def add_epic(self, title, after, **rest):
        self.epics[rest["id"]] = one_line(title)
        self.order.insert(self.order.index(after) + 1, rest["id"])

    def reorder_epics(self, order):
        self.order = list(dict.fromkeys([*order, *self.order]))

    def add_story(self, title, epic, points, status, description, criteria):
        title = one_line(title)
        if not any(card.epic == epic and card.title.casefold() == title.casefold() for card in self.cards):
            card = Card(self._fresh(self.outcome.id), title, epic, points, status)
            self.cards.append(replace(card, description=paragraph(description), criteria=tuple(criteria)))

    def move(self, story, epic):
        if story.epic != epic:
            self._put(story)
            self.cards.append(replace(story, epic=epic))

    def renumber(self, story):
        self._put(story, replace(story, id=self._fresh(self.outcome.id)))

    def remove(self, story):
        self._put(story)
        self._redirect(story.id, [])

    def split(self, story, into):
        bare = replace(story, description=None, criteria=(), notes=())
        parts = [
            replace(
                bare if n else story,
                id=self._fresh(story.id + "abc"[n]),
                title=one_line(part["title"]),
                points=part["points"],
            )
            for n, part in enumerate(into)
        ]
        self._put(story, *parts)

    def _fresh(self, identifier):
        assert identifier not in self.used
        self.used.add(identifier)
        return identifier

    def _put(self, old, *new):
        at = self.cards.index(old)
        self.cards[at : at + 1] = new
        if new and new[0].id != old.id:
            self._redirect(old.id, [card.id for card in new])

    def _redirect(self, old, new):
        for at, card in enumerate(self.cards):
            names = [each for name in card.depends_on for each in (new if name == old else [name])]
            self.cards[at] = replace(card, depends_on=tuple(names))


def _with(items, item):
    return items if item in items else (*items, item)
