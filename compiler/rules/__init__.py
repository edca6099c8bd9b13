"""The lint rules, one kind to a file."""

from compiler.rules.broken_row import broken_row
from compiler.rules.build_order import build_order
from compiler.rules.conflict_marker import conflict_marker
from compiler.rules.dependency_cycle import dependency_cycle
from compiler.rules.done_before_dependency import done_before_dependency
from compiler.rules.duplicate_id import duplicate_id
from compiler.rules.epic_not_in_summary import epic_not_in_summary
from compiler.rules.mention_disagrees import mention_disagrees
from compiler.rules.no_stories import no_stories
from compiler.rules.unknown_dependency import unknown_dependency
from compiler.rules.unknown_epic import unknown_epic
from compiler.rules.unknown_status import unknown_status
from compiler.rules.unread_story import unread_story
from compiler.rules.unreadable_points import unreadable_points
from compiler.rules.wrong_figures import wrong_count, wrong_percentage, wrong_subtotal, wrong_total

_ALL = (
    broken_row,
    build_order,
    conflict_marker,
    dependency_cycle,
    done_before_dependency,
    duplicate_id,
    epic_not_in_summary,
    mention_disagrees,
    no_stories,
    unknown_dependency,
    unknown_epic,
    unknown_status,
    unread_story,
    unreadable_points,
    wrong_count,
    wrong_percentage,
    wrong_subtotal,
    wrong_total,
)
RULES = {rule.name: rule for rule in _ALL}
