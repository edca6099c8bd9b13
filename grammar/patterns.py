"""Regular expressions that are compiled when first used. To compile them all takes longer than to lint a backlog."""

import re
from typing import cast


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        # Kept on the instance, so that later calls go straight to the compiled pattern.
        setattr(self, name, method := getattr(re.compile(self.pattern, self._flags), name))
        return method


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Deferred(source, flags))
