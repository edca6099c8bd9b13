"""Words that are looked for by a part of their spelling, and so stand outside the vocabulary."""

# Statuses that count as work in progress, but would say too much of a story that was only just started.
LATE_STAGE = "revi|revu|test|qa|parti|parci"
# The priority that leaves a story out of a sum.
WONT_HAVE = "won.?t|w$"
# What the words for an epic start with, in Latin letters.
EPIC_INITIALS = "Ee"
# What makes a total a subtotal.
SUB = "sub"
# What a count may call stories: an item is any of them, a task may be a part of one, and a feature a group.
ITEMS, TASK, FEATURE = ("item", "件", "项", "項", "个", "個", "개", "건"), "task", "feat"
