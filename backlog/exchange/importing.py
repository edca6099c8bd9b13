"""Tickets to a patch that adds what the backlog lacks, or updates it too, and an account of what it leaves out."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from backlog.exchange.recognition import NOTE, by_recorded_key, key_to_record, recognise, recorded_keys
from backlog.exchange.tickets import EpicName, Omission, Ticket, Tickets, in_order
from backlog.exchange.updating import Update
from compiler.compilation import Compilation
from compiler.forms.values import other_names
from compiler.resolve.resolved import ResolvedStory
from grammar.errors import RefusedError
from grammar.fields import TEAM_ROLES
from grammar.ids import id_family, id_key, is_id
from grammar.model import Status
from grammar.patch import (
    OPERATIONS,
    AddDependency,
    AddEpic,
    AddField,
    AddNote,
    AddStory,
    AnyOperation,
    Patch,
    Policy,
)
from grammar.text.wording import count, shorten
from writer.apply.draft import Draft
from writer.apply.fit_to_columns import fitted, with_source
from writer.apply.operations import apply
from writer.write import Rewrite, write

_DEFAULT_EPIC = "Imported"
_NOT_IN_FIRST_TABLE = {name: AddStory.model_fields[name].default for name in ("description", *TEAM_ROLES)}


@dataclass(frozen=True)
class Imported:
    """`added` and `known` name the stories that tickets became, and those that they were, some `updated`."""

    rewrite: Rewrite
    added: list[str]
    known: list[str]
    updated: list[str]
    omissions: list[Omission]


def import_tickets(tickets: Tickets, backlog: Compilation, default_epic: str | None, is_update: bool) -> Imported:
    return _Importer(tickets, backlog, default_epic, is_update).run()


class _Importer:
    """Each operation is tried on a draft as it is made, to learn the ids that the writer will give."""

    def __init__(self, tickets: Tickets, backlog: Compilation, default_epic: str | None, is_update: bool) -> None:
        self._tickets, self._backlog = tickets, backlog
        self._draft = Draft(backlog)
        self._known = recognise(tickets, backlog, is_update)
        known = self._known.items() if is_update else ()
        self._updates = {ticket: Update(ticket, story, backlog, tickets.is_export) for ticket, story in known}
        self._added: dict[Ticket, tuple[str, AddStory]] = {}
        own = {self._lookup_key(ticket.key) for ticket in tickets.all}
        recorded = {id_key(key): stories[0].name for key, stories in by_recorded_key(backlog).items()}
        self._names = {key: name for key, name in recorded.items() if key not in own}
        self._ops: list[tuple[AnyOperation, Ticket]] = []
        self._epic_names = {ticket.epic.id: ticket.epic for ticket in reversed(tickets.all) if ticket.epic}
        self._omissions = list(tickets.omissions)
        self._unplaced: Counter[str] = Counter()
        self._unread: dict[str, None] = {}
        self._own_fields = other_names(backlog.stories.all)
        has_epics = backlog.epics.all or any(ticket.epic for ticket in tickets.all)
        self._default_epic = EpicName(default_epic or _DEFAULT_EPIC) if default_epic or has_epics else None
        self._homes: dict[EpicName | None, set[str]] = defaultdict(set)
        for ticket, story in self._known.items():
            if ticket.epic and story.epic:
                self._homes[ticket.epic].add(story.epic.id)

    def run(self) -> Imported:
        for ticket, story in self._known.items():
            self._keep(ticket, story)
        for ticket in (ticket for ticket in self._tickets.all if ticket not in self._known):
            try:
                self._add(ticket)
            except RefusedError as refusal:
                refusal.file, refusal.line = self._tickets.source, ticket.line
                raise
        self._link()
        self._make_columns()
        self._update()
        for field, stories in self._unplaced.items():
            message = f"the backlog has no column for the {field} of {count(stories, 'story', 'stories')}"
            self._omissions.append(Omission(None, f"{message}; to keep it, first run: backlogc add-field {field}"))
        if self._unread:
            self._omissions.append(Omission(None, f"columns that are not imported: {', '.join(self._unread)}"))
        patch = Patch(reason=f"Import of {self._tickets.source}", ops=tuple(op for op, _ in self._ops))
        lines = [ticket.line or 0 for _, ticket in self._ops]
        rewrite = write(self._backlog, patch, Policy.OPERATOR, lambda op: (self._tickets.source, lines[op]))
        added, known = [name for name, _ in self._added.values()], [story.name for story in self._known.values()]
        changed = {ticket for (_, ticket), each in zip(self._ops, rewrite.outcomes, strict=True) if each.changed}
        updated = [update.name for ticket, update in self._updates.items() if ticket in changed]
        return Imported(rewrite, added, known, updated, in_order(self._omissions))

    def _to_record(self, key: str) -> str:
        return key_to_record(key, self._tickets.source)

    def _lookup_key(self, key: str) -> str:
        return id_key(self._to_record(key))

    def _omit(self, ticket: Ticket, message: str) -> None:
        self._omissions.append(Omission(ticket.line, message))

    def _keep(self, ticket: Ticket, story: ResolvedStory) -> None:
        """One that was found by its title learns its key, to outlast a new title."""
        theirs = ticket.story
        title = story.title.removesuffix(f" (from {self._to_record(ticket.key)})")
        ours = {"title": title, "status": story.status or Status.TODO, "points": story.points}
        differing = [
            f"{name} `{shorten(str(value), 60)}`"
            for name in ours
            if (value := getattr(theirs, name)) not in (None, ours[name]) and ours[name] is not None
        ]
        if differing and ticket not in self._updates:
            self._omit(ticket, f"{story.name} is kept as it is; the source has {' and '.join(differing)}")
        if not ticket.key:
            return
        self._names.setdefault(self._lookup_key(ticket.key), story.name)
        is_traceable = id_key(ticket.key) == id_key(story.name) or self._to_record(ticket.key) in recorded_keys(story)
        is_traceable |= self._tickets.is_export and ticket in self._updates
        if not is_traceable and story.takes_notes and len(self._backlog.stories.by_key[id_key(story.name)]) == 1:
            self._ops.append((AddNote(story=story.name, text=NOTE.format(self._to_record(ticket.key))), ticket))

    def _update(self) -> None:
        for ticket, update in self._updates.items():
            self._ops += [(op, ticket) for op in (*update.edits(), *update.moving(self._draft))]
            self._unplaced.update(update.unplaced)
        for ticket, update in self._updates.items():
            self._ops += [(op, ticket) for op in update.retitling()]
            for kept in update.kept:
                self._omit(ticket, f"{update.name} keeps {kept}")

    def _add(self, ticket: Ticket) -> None:
        if ticket.is_archived:
            self._omit(ticket, f"skipped, as {ticket.key or 'it'} is archived")
            return
        if ticket.key and (first := self._names.get(self._lookup_key(ticket.key))):
            self._omit(ticket, f"skipped, as its key {ticket.key} is also that of {first}")
            return
        fields = {name: " ".join(cell.split()) for name, cell in ticket.other_cells.items() if name in self._own_fields}
        self._unread |= dict.fromkeys(name for name in ticket.other_cells if name not in fields)
        values = {"id": self._kept_id(ticket), "epic": self._epic(ticket), "fields": fields}
        op = self._fitted(self._traceable(AddStory(**dict(ticket.story) | values), ticket))
        outcome = apply(op, self._draft)
        if not outcome.changed:
            self._omit(ticket, f"skipped, as it repeats {outcome.id}")
            return
        name = outcome.id or op.title
        self._added[ticket] = name, op
        self._ops.append((op if self._backlog.stories.all else op.model_copy(update=_NOT_IN_FIRST_TABLE), ticket))
        if ticket.key:
            self._names[self._lookup_key(ticket.key)] = name

    def _kept_id(self, ticket: Ticket) -> str | None:
        """A key is kept as the id if it is of one of the backlog's own series."""
        stories = self._backlog.stories
        is_ours = id_family(ticket.key) in stories.families and not ticket.key.lstrip("#").isdigit()
        fits = is_ours or (self._tickets.is_export and not stories.all)
        return ticket.key if fits and is_id(ticket.key) and not self._draft.ids.is_taken(ticket.key) else None

    def _traceable(self, op: AddStory, ticket: Ticket) -> AddStory:
        """The key goes in a Source column, or else in a note. Failing that, or for a namesake, in the title."""
        if not ticket.key or (op.id and self._tickets.is_export):
            return op
        recorded = self._to_record(ticket.key)
        sourced = with_source(op, recorded, self._backlog)
        has_namesake = not op.id and any(each.story.epic == op.epic for each in self._draft.with_title(op.title))
        if has_namesake:
            op = op.model_copy(update={"title": f"{op.title} (from {recorded})"})
        if sourced.fields != op.fields:
            return sourced.model_copy(update={"title": op.title})
        last = self._backlog.stories.all[-1:]
        if all(story.takes_notes and not (story.header and story.has_issue_number) for story in last):
            return op.model_copy(update={"notes": (*op.notes, NOTE.format(recorded))})
        return sourced

    def _fitted(self, op: AddStory) -> AddStory:
        (kept,), left_out = fitted(self._backlog, [op])
        self._unplaced.update(left_out)
        assert isinstance(kept, AddStory)
        return kept

    def _epic(self, ticket: Ticket) -> str | None:
        if not (name := ticket.epic or self._default_epic):
            return None
        if found := self._draft.find_epic(name.title) or self._backlog.epics.named(name.title):
            return found.id
        if len(homes := self._homes[name]) == 1:
            return next(iter(homes))  # It was renamed, on one side or the other.
        keeps_id = is_id(name.id) and not self._backlog.epics.all and not self._draft.find_epic(name.id)
        op = AddEpic(title=name.title, id=name.id if keeps_id else None)
        self._ops.append((op, ticket))
        return apply(op, self._draft).id

    def _link(self) -> None:
        """Dependencies come last, since a ticket may wait for one further down."""
        names = {ticket: story.name for ticket, story in self._known.items()}
        names |= {ticket: name for ticket, (name, _) in self._added.items()}
        needs = {ticket: self._resolved(ticket.needs, ticket) for ticket in self._added}
        needs |= {ticket: self._needs_of_known(ticket) for ticket in self._updates}
        waiters = {names[ticket]: ticket for ticket in needs}
        for ticket, name in names.items():
            for waiter in self._resolved(ticket.blocks, ticket):
                if waiter in waiters:
                    needs[waiters[waiter]].append(name)
                elif ticket in self._added:
                    self._omit(ticket, f"{waiter} is kept as it is; the source has it wait for {name}")
        for ticket, (name, op) in self._added.items():
            wanted = tuple(need for need in dict.fromkeys(needs[ticket]) if need != name)
            placed = self._fitted(op.model_copy(update={"depends_on": wanted})).depends_on
            self._ops += [(AddDependency(story=name, on=need), ticket) for need in placed]
        for ticket, update in self._updates.items():
            self._ops += [(op, ticket) for op in update.links(needs[ticket])]

    def _needs_of_known(self, ticket: Ticket) -> list[str]:
        """What an export only repeats stays as it is written, even if it names nothing."""
        had = self._known[ticket].depends_on if self._tickets.is_export else ()
        return [need for cell in ticket.needs for need in ([cell] if cell in had else self._resolved([cell], ticket))]

    def _make_columns(self) -> None:
        """The first table of an empty backlog has no column for these fields until it is given one."""
        for field in () if self._backlog.stories.all else _NOT_IN_FIRST_TABLE:
            edits = [
                (OPERATIONS[f"set_{field}"].model_validate({"story": name, field: value}), ticket)
                for ticket, (name, op) in self._added.items()
                if (value := getattr(op, field))
            ]
            if edits:
                self._ops += [(AddField(field=field), edits[0][1]), *edits]

    def _resolved(self, cells: list[str], ticket: Ticket) -> list[str]:
        resolved = []
        for cell in cells:
            for reference in [cell] if self._name_of(cell) else filter(None, re.split(r"\s*[,;]\s*", cell)):
                if name := self._name_of(reference):
                    resolved.append(name)
                elif ticket in self._added or ticket in self._updates:
                    self._omit(ticket, f"its link to {shorten(reference, 60)} is left out, as there is no such story")
        return resolved

    def _name_of(self, reference: str) -> str | None:
        if name := self._names.get(self._lookup_key(reference)):
            return name
        if len(stories := self._draft.with_id(reference) or self._draft.with_title(reference)) == 1:
            return stories[0].story.name
        epic = self._draft.find_epic(self._epic_names.get(reference, EpicName(reference)).title)
        return epic.reference if epic else None
