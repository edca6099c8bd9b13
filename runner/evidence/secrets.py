"""Secrets in new lines, found offline by detect-secrets' patterns. None is ever tried against a service."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

_LONGEST_LINE = 4000
_SURELY_RANDOM = 3.5


class Secret(NamedTuple):
    kind: str
    value: str
    is_certain: bool


def secrets_in(path: str, line: str) -> Iterator[Secret]:
    for start in range(0, len(line), _LONGEST_LINE - 200):
        yield from _in_stretch(path, line[start : start + _LONGEST_LINE])


def _in_stretch(path: str, text: str) -> Iterator[Secret]:
    from detect_secrets.filters import heuristic

    formats, keyword, entropy = _detectors()
    for detector in formats:
        for found in (found for pattern in detector.denylist for found in pattern.finditer(text)):
            is_password = detector.secret_type == "Basic Auth Credentials"
            value = found[1] if is_password else found[0]
            if not (heuristic.is_templated_secret(value) or heuristic.is_prefixed_with_dollar_sign(value)):
                yield Secret(detector.secret_type, value, not is_password or _looks_random(value))
    if heuristic.is_lock_file(path) or heuristic.is_indirect_reference(text):
        return
    for value in (each.secret_value for each in keyword.analyze_line(path, text)):
        if not (heuristic.is_templated_secret(value) or heuristic.is_prefixed_with_dollar_sign(value)):
            yield Secret("password or key", value, _looks_random(value))
    for value in entropy.analyze_string(text):
        if entropy.calculate_shannon_entropy(value) > entropy.entropy_limit and not heuristic.is_sequential_string(
            value
        ):
            yield Secret("random-looking string", value, False)


def _looks_random(value: str) -> bool:
    is_mixed = re.search(r"\d", value) and re.search(r"[A-Za-z]", value) and " " not in value
    return bool(is_mixed) and len(value) >= 12 and _detectors()[2].calculate_shannon_entropy(value) > _SURELY_RANDOM


@cache
def _detectors() -> tuple[list[Any], Any, Any]:
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
    from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString
    from detect_secrets.plugins.keyword import KeywordDetector

    kinds = get_mapping_from_secret_type_to_class().values()
    formats = [kind() for kind in kinds if hasattr(kind, "denylist") and kind.__name__ != "IPPublicDetector"]
    return formats, KeywordDetector(), Base64HighEntropyString()
