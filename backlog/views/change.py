"""A rewrite: its diff on standard output, and what it came to on standard error."""

import shlex
import sys

from backlog.operations.editing import Change
from backlog.views.terminal import coloured_diff, paint, remark, say, say_json
from compiler.rules.dependency_cycle import dependency_cycle
from grammar.ids import ANY_ID, id_key
from grammar.text.wording import count, shorten
from writer.write import Rewrite

_MOST_LISTED = 12


def print_diff(rewrite: Rewrite) -> None:
    """For a person on a terminal, and byte for byte anywhere else, so that `git apply` takes it."""
    if not sys.stdout.isatty():
        sys.stdout.flush()
        sys.stdout.buffer.write(rewrite.diff)
    elif diff := rewrite.readable_diff:
        say(coloured_diff(diff))


def report_change(rewrite: Rewrite, saved: bool, as_json: bool, to_save: str = "") -> None:
    """`to_save` says how to turn a preview into a save."""
    if as_json:
        say_json(Change.of(rewrite, saved))
        return
    print_diff(rewrite)
    for outcome in rewrite.outcomes if len(rewrite.outcomes) <= _MOST_LISTED else ():
        remark(f"  {shorten(outcome.says, 110)}{'' if outcome.changed else paint(' (already so)', 'dim')}")
    if not (files := ", ".join(rewrite.changed_files)):
        remark("Nothing to change: it is already so.")
    else:
        remark(paint(f"Saved {files}.", "green") if saved else f"Not saved. {to_save}")
    for notice in rewrite.notices[:_MOST_LISTED]:
        remark(paint(notice, "yellow"))
    if unlisted := len(rewrite.notices[_MOST_LISTED:]):
        remark(paint(f"And {unlisted} more; --json lists them all.", "yellow"))
    _remark_on_wrong_figures(rewrite)
    _remark_on_new_cycles(rewrite)
    _remark_on_retired_ids(rewrite)


def _remark_on_retired_ids(rewrite: Rewrite) -> None:
    """Prose is the author's, so an id that it names is left there."""
    retired = rewrite.after.retired_keys - rewrite.before.retired_keys
    for file, document in rewrite.after.documents.items() if retired else ():
        lines = enumerate(document.source.readable, 1)
        named = [(n, name) for n, line in lines for name in ANY_ID.findall(line) if _is_retired(name, retired)]
        if named:
            places = ", ".join(f"{name} on line {number}" for number, name in named[:5])
            remark(paint(f"{file} still names {places}. Mend that by hand, unless it is history.", "yellow"))


def _is_retired(name: str, retired: set[str]) -> bool:
    """A bare number is more often something else."""
    return not name.isdigit() and id_key(name) in retired


def _remark_on_new_cycles(rewrite: Rewrite) -> None:
    if not (cycles := list(dependency_cycle.check(rewrite.after))):
        return
    known = {cycle.message for cycle in dependency_cycle.check(rewrite.before)}
    for cycle in cycles:
        if cycle.message not in known:
            remark(paint(f"Now {cycle.message}. None can start until you {cycle.hint}.", "yellow"))


def _remark_on_wrong_figures(rewrite: Rewrite) -> None:
    firm = (figure for figure in rewrite.after.figures if figure.trust and not figure.claim.quantity.is_approximate)
    if wrong := [figure.span for figure in firm if not figure.holds_as]:
        lines = ", ".join(dict.fromkeys(str(span.line) for span in wrong[:5]))
        figures, file = count(len(wrong), "wrong figure"), shlex.quote(wrong[0].file)
        remark(paint(f"Left as found: {figures} (line {lines}). See: backlogc lint {file}", "yellow"))
