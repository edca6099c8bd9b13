"""The apostrophe that keeps a spreadsheet from running a cell as a formula."""

import re

# Text that already looks guarded gets one more apostrophe, so that the guard can always be undone.
_RISKY = re.compile(r"'*[=+\-@\t\r＝＋－＠]")


def guarded(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _RISKY.match(cell) else cell
