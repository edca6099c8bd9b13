"""Backlogs and patches for tests. Nothing here uses the product, so it can serve as a yardstick.

A `Book` is what a backlog means, and its `Layout` is how it is written. `sample(form)` is a fixed
book; `books()` and `patches(book)` are hypothesis strategies.
"""

from dataclasses import dataclass, replace
from itertools import cycle

from hypothesis import strategies as st

FORMS = ("table", "heading", "checklist")
STATUSES = ("todo", "wip", "done", "blocked")
PRIORITIES = ("High", "Medium", "Low")
WORDS = {
    "words": ("To do", "In progress", "Done", "Blocked"),
    "plain": ("☐", "◐", "☑", "⊘"),
    "both": ("⬜ To do", "🔄 In progress", "✅ Done", "🚫 Blocked"),
    "boxes": ("[ ]", "[~]", "[x]", "[!]"),
}
PROSE = ("Written by hand,  with two spaces and a trailing one. ", "<!-- keep me -->", "![plan](plan.png)")


@dataclass(frozen=True)
class Card:
    id: str
    title: str
    epic: str
    points: float | None = None
    status: str = "todo"
    priority: str | None = None
    depends_on: tuple[str, ...] = ()
    description: str | None = None
    criteria: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Layout:
    """`fancy` means padded cells, fields as bullets with rules between stories, or bold ids."""

    form: str
    fancy: bool = False
    statuses: str = "words"
    marker: str = "-"
    has_summary: bool = True
    line_ends: tuple[str, ...] = ("\n",)
    encoding: str = "utf-8"
    final_newline: bool = True


@dataclass(frozen=True)
class Book:
    epics: dict[str, str]
    cards: tuple[Card, ...]
    layout: Layout

    def laid_out(self, **changes):
        return replace(self, layout=replace(self.layout, **changes))

    def points(self, epic=None):
        return sum(card.points or 0 for card in self.cards if epic in (None, card.epic))

    @property
    def lines(self):
        lines = ["---", "owner: team", "---", "", "# Café backlog", "", PROSE[0], "", PROSE[1], ""]
        if self.layout.has_summary:
            rows = [[epic, title, f"{self.points(epic):g}"] for epic, title in self.epics.items()]
            lines += ["Epics, in build order:", "", *_table(["#", "Epic", "Points"], rows, self.layout), ""]
        lines += [f"**Total: {self.points():g} pts.**", "", PROSE[2]]
        for epic, title in self.epics.items():
            cards = [card for card in self.cards if card.epic == epic]
            lines += ["", f"## {epic} — {title} ({self.points(epic):g} pts)", ""]
            lines += _WRITERS[self.layout.form](cards, self.layout)
        return lines

    @property
    def text(self):
        text = "".join(line + end for line, end in zip(self.lines, cycle(self.layout.line_ends)))
        return text if self.layout.final_newline else text.rstrip("\r\n")

    @property
    def data(self):
        return self.text.encode(self.layout.encoding)


def _status(card, words):
    return WORDS[words][STATUSES.index(card.status)]


def _table(header, rows, layout):
    widths = [max(map(len, column)) if layout.fancy else 0 for column in zip(header, *rows, strict=True)]
    ruler = ["-" * (width or 3) for width in widths]
    return ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in (header, ruler, *rows)]


def _rows(cards, layout):
    header = ["ID", "Title", "Description", "Points", "Priority", "Depends on", "Criteria", "Owner", "Status"]
    rows = [
        [
            *(card.id, card.title, card.description or "", f"{card.points:g}", card.priority),
            *(", ".join(card.depends_on) or "-", "<br>".join(card.criteria), "payments"),
            _status(card, layout.statuses),
        ]
        for card in cards
    ]
    return _table(header, rows, layout)


def _headings(cards, layout):
    lines, bullet = [], "- " if layout.fancy else ""
    for card in cards:
        fields = {"Points": f"{card.points:g}", "Priority": card.priority, "Status": _status(card, layout.statuses)}
        fields |= {"Depends on": ", ".join(card.depends_on), "Owner": "payments"}
        if lines:
            lines += ["", "---", ""] if layout.fancy else [""]
        lines += [f"### {card.id}: {card.title}", ""]
        lines += [f"{bullet}**{name}:** {value}" for name, value in fields.items() if value]
        if card.description:
            lines += ["", card.description]
        if card.criteria:
            lines += ["", "**Acceptance criteria:**", "", *(f"{layout.marker} {text}" for text in card.criteria)]
    return lines


def _items(cards, layout):
    lines, indent = [], " " * (len(layout.marker) + 1)
    for card in cards:
        name = f"**{card.id}:**" if layout.fancy else f"{card.id}:"
        waits = f" (depends on: {', '.join(card.depends_on)})" if card.depends_on else ""
        tags = f"({card.points:g} pts, {card.priority}){waits}"
        lines.append(f"{layout.marker} {_status(card, 'boxes')} {name} {card.title} {tags}")
        lines += [indent + card.description] if card.description else []
        lines += [f"{indent}- [ ] {text}" for text in card.criteria]
    return lines


_WRITERS = {"table": _rows, "heading": _headings, "checklist": _items}


def sample(form, **layout):
    cards = (
        Card("US-01", "Sign up", "E1", 3, "done", "High", (), "With an email address.", ("A link is sent",)),
        Card("US-02", "Log in", "E1", 5, "todo", "High", ("US-01",)),
        Card("US-03", "Fill a cart", "E2", 8, "todo", "Medium"),
        Card("US-04", "Pay by card", "E2", 2, "todo", "Low", ("US-03",)),
    )
    return Book({"E1": "Accounts", "E2": "Shop"}, cards, Layout(form, **layout))


_NOUNS = ("invoice", "basket", "résumé", "parcel", "voucher", "ledger", "receipt")
_TAME = st.builds("{} the {}".format, st.sampled_from(("Print", "Sort", "Send", "Archive")), st.sampled_from(_NOUNS))
_TROUBLE = (
    *("|", "\\|", "\\", "#", "## ", "<!--", "-->", "`", "```", "`a|b`", "*", "**", "_", "~~", "<br>", "&#65;", "&amp;"),
    *("- ", "1. ", "> ", "[x] ", "[", "](u)", ":", " - done", "(3 pts)", "(High)", "US-01", "Status: Done", "Total: 9"),
    *("Epic 9: ", "---", "===", "✅", "支付", "🚀", "é", " ", "\n", "word", "Notes", "?"),
)
texts = _TAME | st.lists(st.sampled_from(_TROUBLE) | _TAME, min_size=1, max_size=4).map("".join).filter(str.strip)
points = st.sampled_from((1, 2, 3, 5, 8, 13, 0.5))


@st.composite
def layouts(draw, forms=FORMS):
    encoding = draw(st.sampled_from(("utf-8", "utf-8-sig", "utf-16", "cp1252")))
    return Layout(
        form=draw(st.sampled_from(forms)),
        fancy=draw(st.booleans()),
        statuses="words" if encoding == "cp1252" else draw(st.sampled_from(("words", "plain", "both"))),
        marker=draw(st.sampled_from(("-", "*", "1."))),
        has_summary=draw(st.booleans()),
        line_ends=draw(st.sampled_from((("\n",), ("\r\n",), ("\n", "\r\n", "\r\n")))),
        encoding=encoding,
        final_newline=draw(st.booleans()),
    )


@st.composite
def books(draw, forms=FORMS):
    """A consistent backlog of one to three epics, each with one to three stories."""
    titles = ("Accounts", "Shop", "Delivery")[: draw(st.integers(1, 3))]
    pattern = draw(st.sampled_from(("US-{n:02}", "APP-{n}", "{epic}.{n}")))
    cards = []
    for epic in range(1, len(titles) + 1):
        for _ in range(draw(st.integers(1, 3))):
            earlier = [card.id for card in cards]
            card = Card(
                id=pattern.format(epic=epic, n=len(cards) + 1),
                title=f"{draw(_TAME)} {'ABCDEFGHI'[len(cards)] * 3}",
                epic=f"E{epic}",
                points=draw(points),
                status=draw(st.sampled_from(STATUSES)),
                priority=draw(st.sampled_from(PRIORITIES)),
                depends_on=tuple(draw(st.lists(st.sampled_from(earlier), max_size=2, unique=True)) if earlier else ()),
                description=draw(st.none() | _TAME),
                criteria=tuple(draw(st.lists(_TAME, max_size=2, unique=True))),
            )
            cards.append(card)
    return Book({f"E{n}": title for n, title in enumerate(titles, 1)}, tuple(cards), draw(layouts(forms)))


ADDING = ("add_story", "add_epic", "add_note", "add_criterion", "add_dependency")
SETTING = ("set_status", "set_points", "set_priority", "set_title", "set_description", "remove_dependency")
RETIRING = ("split", "renumber", "remove")
OPERATIONS = (*ADDING, *SETTING, *RETIRING, "move", "reorder_epics")


@st.composite
def patches(draw, book, kinds=OPERATIONS, text=texts, most=4):
    """The operations of a patch that `book` has no reason to refuse, as dictionaries."""
    stories, epics, ops = [card.id for card in book.cards], list(book.epics), []
    for number in range(draw(st.integers(1, most))):
        kind, story = draw(st.sampled_from(kinds)), draw(st.sampled_from(stories))
        others = [other for other in stories if other != story]
        if not others and kind in (*RETIRING, "add_dependency", "remove_dependency"):
            kind = "add_note"
        op = draw(st.fixed_dictionaries(_arguments(kind, story, others, epics, number, text)))
        ops.append({"op": kind, **op})
        stories = others if kind in RETIRING else stories
        epics += [op["id"]] if kind == "add_epic" else []
    return ops


def _arguments(kind, story, others, epics, number, text):
    this, other, epic = st.just(story), st.sampled_from(others or [story]), st.sampled_from(list(epics))
    status, priority = st.sampled_from(STATUSES), st.sampled_from(PRIORITIES)
    part = st.fixed_dictionaries({"title": text, "points": points})
    details = {"description": st.none() | text, "criteria": st.lists(_TAME, max_size=2, unique=True)}
    return {
        "add_story": {"title": text, "epic": epic, "points": st.none() | points, "status": status, **details},
        "add_epic": {"id": st.just(f"E{7 + number}"), "title": text, "after": epic},
        "add_note": {"story": this, "text": text},
        "add_criterion": {"story": this, "text": text},
        "add_dependency": {"story": this, "on": other},
        "remove_dependency": {"story": this, "on": other},
        "set_status": {"story": this, "status": status},
        "set_points": {"story": this, "points": st.none() | points},
        "set_priority": {"story": this, "priority": priority},
        "set_title": {"story": this, "title": text},
        "set_description": {"story": this, "description": text},
        "split": {
            "story": this,
            "into": st.lists(part, min_size=2, max_size=3, unique_by=lambda part: part["title"].strip()),
        },
        "renumber": {"story": this},
        "remove": {"story": this},
        "move": {"story": this, "epic": epic},
        "reorder_epics": {"order": st.lists(epic, min_size=1, max_size=2, unique=True)},
    }[kind]


def cases(forms=FORMS, **options):
    """A book, and a patch for it."""
    return books(forms).flatmap(lambda book: st.tuples(st.just(book), patches(book, **options)))
