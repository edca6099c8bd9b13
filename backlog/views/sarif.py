"""Diagnostics as a SARIF 2.1.0 log, for code scanning."""

import os
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from compiler.rules import RULES
from compiler.rules.rule import Rule
from grammar.diagnostics import Diagnostic

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def sarif_log(diagnostics: Sequence[Diagnostic]) -> dict[str, object]:
    driver = {"name": "backlogc", "version": version("backlog-compiler"), "rules": list(map(_rule, RULES.values()))}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": list(map(_result, diagnostics))}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule) -> dict[str, object]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": " ".join(rule.explanation.split())},
        "help": {"text": rule.explanation, "markdown": rule.explanation},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(diagnostic: Diagnostic) -> dict[str, object]:
    region = {"startLine": diagnostic.line, "startColumn": diagnostic.column, "endColumn": diagnostic.end_column}
    return {
        "ruleId": diagnostic.rule,
        "ruleIndex": list(RULES).index(diagnostic.rule),
        "level": diagnostic.severity,
        "message": {"text": _literal("; ".join(filter(None, (diagnostic.message, diagnostic.hint))))},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": _uri(diagnostic.file)}, "region": region}}],
    }


def _literal(text: str) -> str:
    """In a SARIF message, `[text](target)` is a link and `{0}` a placeholder."""
    return re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[][]", r"\\\g<0>", text))


def _uri(file: str) -> str:
    return Path(file).as_uri() if Path(file).is_absolute() else quote(os.fsencode(file))
