"""Words that only say yes."""

import re

_WORDS = "ok|okay|yes|lgtm|looks?|sounds|good|fine|great|go|ahead|on|approved?|ship|it|thanks|to|me|proceed"
_LONGEST = 80


def is_assent(text: str) -> bool:
    return len(text) <= _LONGEST and bool(re.fullmatch(rf"(\W*\b({_WORDS})\b)*\W*", text, re.IGNORECASE))
