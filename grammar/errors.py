"""The two ways in which backlogc says no."""

from collections.abc import Iterable


class BacklogError(Exception):
    """The work could not be done. Names the place, the cause and what to do next."""

    exit_status = 2

    def __init__(self, message: str, *, file: str | None = None, line: int | None = None, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line
        self.hint = hint

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{place}: {self.message}" if place else self.message


class RefusedError(BacklogError):
    """The request was understood and is not allowed. Nothing was changed."""

    exit_status = 1


def did_you_mean(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold()[:100], by_folded, n=1)
    return f"did you mean `{by_folded[close[0]]}`?" if close else otherwise
