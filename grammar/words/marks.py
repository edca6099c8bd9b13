"""Symbols that stand for a status in any language. A word beside a mark outranks it."""

_BY_STATUS = {
    "todo": "☐ ⬜ ◻ □ ▫ 🔲 🔳 ⚪ ○ ◯ ⭕ 📋 📝 📅 🆕 🔜 🔴 ⛔ ❌ ✗ ✘ ⏳",
    "wip": "◐ ◑ ◒ ◓ 🔄 🔁 🚧 🟡 🟨 🟠 🔵 🔨 🛠 🔧 🏗 🏃 ▶ 👀 🔶 [~] [/] [-]",
    "done": "☑ ✅ ✓ ✔ ☒ 🗹 🟢 🟩 ● [x] [X] [✓] [✔]",
    "blocked": "⊘ 🚫 🛑 🔒 [!]",
    "parked": "⏸ 🧊 ❄ 💤 🅿 [>]",
    "dropped": "🗑 ✖ [c]",
}
MARKS = {mark: status for status, marks in _BY_STATUS.items() for mark in marks.split()}

# When a file needs a mark that it has not used yet, it comes from the set that its other marks are in.
BOXES = {"todo": "[ ]", "wip": "[~]", "done": "[x]", "blocked": "[!]", "parked": "[>]", "dropped": "[c]"}
MARK_SETS = (
    {"todo": "☐", "wip": "◐", "done": "☑", "blocked": "⊘", "parked": "⏸", "dropped": "✖"},
    {"todo": "⬜", "wip": "🔄", "done": "✅", "blocked": "🚫", "parked": "⏸️", "dropped": "🗑️"},
    BOXES,
)
