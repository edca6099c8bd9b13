"""The apostrophe that keeps a spreadsheet from running a cell as a formula."""

import re

# Text that already looks guarded gets one more apostrophe, so that the guard can always be undone.
_RISKY = re.compile(r"'*[=+\-@\t\r＝＋－＠]")


def guarded(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def unguarded(cell: str, is_own: bool = True) -> str:
    """Linear also guards `<` and `>`. In our own export, such an apostrophe is a part of the text."""
    is_guarded = _RISKY.match(cell) or (not is_own and cell.startswith(("'<", "'>")))
    return cell.removeprefix("'") if is_guarded else cell
