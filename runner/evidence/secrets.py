"""Secrets in new lines, found offline by detect-secrets' patterns. None is ever tried against a service."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
from detect_secrets.filters import heuristic
from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString
from detect_secrets.plugins.keyword import KeywordDetector

# A long line is searched in stretches, which overlap so that no secret is cut in two.
_STRETCH, _OVERLAP = 4000, 200
_SURELY_RANDOM = 3.5
_KINDS = get_mapping_from_secret_type_to_class().values()
_FORMATS = [kind() for kind in _KINDS if hasattr(kind, "denylist") and kind.__name__ != "IPPublicDetector"]
_KEYWORD, _ENTROPY = KeywordDetector(), Base64HighEntropyString()


class Secret(NamedTuple):
    kind: str
    value: str
    is_certain: bool


def secrets_in(path: str, line: str) -> Iterator[Secret]:
    for start in range(0, len(line), _STRETCH - _OVERLAP):
        yield from _in_stretch(path, line[start : start + _STRETCH])


def _in_stretch(path: str, text: str) -> Iterator[Secret]:
    for detector in _FORMATS:
        for found in (found for pattern in detector.denylist for found in pattern.finditer(text)):
            is_password = detector.secret_type == "Basic Auth Credentials"
            if _is_filled_in(value := found[1] if is_password else found[0]):
                yield Secret(detector.secret_type, value, not is_password or _looks_random(value))
    if heuristic.is_lock_file(path) or heuristic.is_indirect_reference(text):
        return
    for value in (each.secret_value for each in _KEYWORD.analyze_line(path, text)):
        if _is_filled_in(value):
            yield Secret("password or key", value, _looks_random(value))
    for value in _ENTROPY.analyze_string(text):
        is_disordered = _ENTROPY.calculate_shannon_entropy(value) > _ENTROPY.entropy_limit
        if is_disordered and not heuristic.is_sequential_string(value):
            yield Secret("random-looking string", value, False)


def _looks_random(value: str) -> bool:
    is_mixed = bool(re.search(r"\d", value) and re.search(r"[A-Za-z]", value)) and " " not in value
    return is_mixed and len(value) >= 12 and _ENTROPY.calculate_shannon_entropy(value) > _SURELY_RANDOM


def _is_filled_in(value: str) -> bool:
    return not (heuristic.is_templated_secret(value) or heuristic.is_prefixed_with_dollar_sign(value))
