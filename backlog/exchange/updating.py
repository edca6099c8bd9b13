"""The operations that make a known story what its ticket says. Only in an export does an empty cell say anything."""

from collections.abc import Callable, Iterator

from backlog.exchange.recognition import without_recorded_key
from backlog.exchange.team import TeamCell
from backlog.exchange.tickets import Ticket
from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.handles import without_handles
from compiler.to_model import story_model
from grammar.fields import TEAM_ROLES
from grammar.model import Status
from grammar.patch import (
    OPERATIONS,
    AddCriterion,
    AddDependency,
    AddNote,
    AnyOperation,
    Move,
    RemoveDependency,
    SetField,
    SetTitle,
)
from grammar.text.wording import shorten
from writer.apply.draft import Draft

_VALUES = ("status", "points", "priority", "description")


class Update:
    """`kept` says what stays as it is although the ticket differs. `unplaced` are the fields that have no column."""

    def __init__(self, ticket: Ticket, origin: ResolvedStory, backlog: Compilation, is_export: bool) -> None:
        self._ticket, self._origin, self._backlog, self._is_export = ticket, origin, backlog, is_export
        self._ours = story_model(origin)
        self.name = backlog.stories.sole_name(origin)
        self.kept: list[str] = []
        self.unplaced: list[str] = []

    def edits(self) -> Iterator[AnyOperation]:
        for field, value in (*self._values(), *self._team()):
            if field == "status" or self._origin.has_place_for(field):
                yield OPERATIONS[f"set_{field}"].model_validate({"story": self.name, field: value})
            else:
                self.unplaced.append(field)
        yield from self._additions("criteria", lambda text: AddCriterion(story=self.name, text=text))
        yield from self._additions("notes", lambda text: AddNote(story=self.name, text=text))
        yield from self._other_fields()
        if self._ticket.parent not in (None, self._ours.parent or "", self._ours.fields.get("parent")):
            self.kept.append("its parent, which follows from its id")

    def links(self, needs: list[str]) -> Iterator[AnyOperation]:
        """`needs` are the ticket's, by their names in the backlog."""
        had = self._ours.depends_on
        if self._is_export and (self._ticket.needs or "depends_on" in self._ticket.blanks):
            yield from (RemoveDependency(story=self.name, on=need) for need in had if need not in needs)
        new = [need for need in dict.fromkeys(needs) if need not in (*had, self._ours.name)]
        if self._origin.has_place_for("depends_on"):
            yield from (AddDependency(story=self.name, on=need) for need in new)
        elif new:
            self.unplaced.append("depends_on")

    def moving(self, draft: Draft) -> Iterator[AnyOperation]:
        """In an export, the epic's id decides. An epic that is not known may be one that was renamed."""
        home, wanted = self._origin.epic, self._ticket.epic
        if not wanted:
            return
        name = wanted.id or wanted.title
        if home and _words(name) in (_words(home.title), home.id):
            if _words(wanted.title) not in (_words(home.title), home.id):
                self.kept.append("its place, as `epic` says; `epic_title` disagrees")
        elif not (found := draft.find_epic(name)):
            self.kept.append(f"its place, as there is no epic `{shorten(name, 40)}`")
        elif not (home and home.id == found.id):
            yield Move(story=self.name, epic=found.id)

    def retitling(self) -> Iterator[AnyOperation]:
        """Apart from the other edits, since a story may be named by its title."""
        old, new = without_handles(self._ours.title), self._ticket.story.title
        # Where owners and labels have cells, the marks that end a title only repeat them.
        if self._ticket.team and (bare := without_handles(new)):
            if _words(new[len(bare) :]) != _words(self._ours.title[len(old) :]):
                self.kept.append("the marks that end its title; change their own columns instead")
            new = bare
        key = old[len(without_recorded_key(old)) :]
        if _words(new) not in map(_words, (old, without_recorded_key(old), self._ours.title)):
            yield SetTitle(story=self.name, title=new.removesuffix(key) + key)

    def _values(self) -> Iterator[tuple[str, object]]:
        for field in _VALUES:
            ours, theirs = getattr(self._ours, field), getattr(self._ticket.story, field)
            if theirs is not None:
                if not self._is_same(field, ours, theirs):
                    yield field, theirs
            elif ours is not None and self._is_export and field in self._ticket.blanks:
                if field in ("points", "description"):
                    yield field, None if field == "points" else ""
                elif ours is not Status.TODO:
                    self.kept.append(f"its {field}, which cannot be emptied")

    def _is_same(self, field: str, ours: object, theirs: object) -> bool:
        if field == "status":
            return theirs is (ours or Status.TODO) or (self._ticket.is_merely_open and self._ours.is_open)
        if field == "priority" and ours and (level := self._backlog.lexicon.priority(str(ours))):
            return level == self._backlog.lexicon.priority(str(theirs))
        return ours is not None and (ours == theirs or _words(str(ours)) == _words(str(theirs)))

    def _team(self) -> Iterator[tuple[str, object]]:
        for role in TEAM_ROLES:
            # Beside the file's own column, ours decides. Were it whichever differs, a second import would undo this.
            cells = sorted((cell for cell in self._ticket.team if cell.role == role), key=lambda c: c.header != role)
            if not (cell := next((cell for cell in cells if cell.text), cells[0] if cells else None)):
                continue
            changed = [each for each in cells if self._is_changed(each)]
            if cell in changed:
                yield role, cell.value
            elif changed:
                self.kept.append(f"its {role}, as `{cell.header}` says; `{changed[0].header}` disagrees")

    def _is_changed(self, cell: TeamCell) -> bool:
        is_own_column = cell.header != cell.role or cell.header in self._origin.others
        if is_own_column and _words(cell.text) == _words(self._ours.fields.get(cell.header, "")):
            return False
        is_emptied = self._is_export and self._backlog.lexicon.is_nothing(cell.text)
        return bool(cell.value or is_emptied) and cell.value != getattr(self._ours, cell.role)

    def _additions(self, field: str, add: Callable[[str], AnyOperation]) -> Iterator[AnyOperation]:
        """No operation takes one away, so where one is missing, a new one may be the same in other words."""
        ours = [_words(line) for text in getattr(self._ours, field) for line in text.splitlines()]
        theirs = getattr(self._ticket.story, field)
        is_said = theirs or field in self._ticket.blanks
        gone = [text for text in ours if any(map(str.isalnum, text)) and text not in theirs]
        if self._is_export and is_said and gone:
            self.kept.append(f"its {field}, which can only be added to; `{shorten(gone[0], 40)}` is missing")
        elif added := [text for text in theirs if text not in ours]:
            if self._origin.takes_notes if field == "notes" else self._origin.has_place_for(field):
                yield from map(add, added)
            else:
                self.kept.append(f"its {field}, for which it has no place")

    def _other_fields(self) -> Iterator[AnyOperation]:
        ours, lexicon = self._ours.fields, self._backlog.lexicon
        for name, cell in self._ticket.other_cells.items():
            if _words(cell) == _words(ours.get(name, "")):
                continue
            if name in self._origin.others or (self._is_export and not self._origin.header and not lexicon.role(name)):
                yield SetField(story=self.name, name=name, value=cell)
            elif self._is_export:
                self.kept.append(f"no {name}, for which it has no place")
        emptied = (name for name in ours if name in self._ticket.blanks and not lexicon.is_nothing(ours[name]))
        if self._is_export:
            self.kept += [f"its {name}, which cannot be emptied" for name in emptied if not lexicon.team_role(name)]


def _words(text: str) -> str:
    """A spreadsheet may change line ends and outer spaces."""
    return " ".join(text.split())
