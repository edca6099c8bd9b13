"""Whether a generator was seen to try inputs. A test's name is no evidence of that."""

import json
import re
from base64 import b64decode
from collections import Counter
from contextlib import suppress
from pathlib import Path

# What a test in any language prints to say how far it searched. Its runner may put marks or a place in front.
_PROTOCOL = r"^(?:[^\w\n\"']*|[ \t]*\S+:\d+: |\S+ (?:\(\S+\) )?(?:\.\.\. )?\.*|test \S+ \.\.\. )backlogc: "
_SEARCHED = re.compile(_PROTOCOL + r"searched (\d+) inputs?\b", re.MULTILINE)
_COUNTEREXAMPLE = re.compile(_PROTOCOL + r"counterexample:? (.+)", re.MULTILINE)
_STATISTICS_IN_XML = re.compile(r'name="hypothesis-statistics-[^"]*" value="([A-Za-z0-9+/=]+)"')
_GENERATED = re.compile(r"during generate phase.*\n(?:.*\n){0,2}?\s*- (\d+) passing")
_FALSIFIED = re.compile(
    r"(?:Falsifying(?: explicit)? example|Failing (?:explicit example|test case)): (\w+\(.*(?:\n.*){0,40}?\n[E| ]*\))$",
    re.MULTILINE,
)
# pytest's margin before a line of the example, and hypothesis's comment after it.
_DECORATION = re.compile(r"^[E| ]*|\s+# or any other generated value$")


def observing(folder: Path) -> dict[str, str]:
    """Makes hypothesis log each input under any test runner. Newer versions warn of it, so it is a last resort."""
    return {"HYPOTHESIS_EXPERIMENTAL_OBSERVABILITY_NOCOVER": "1", "HYPOTHESIS_STORAGE_DIRECTORY": str(folder)}


def inputs_observed(junit: Path, observations: Path) -> int | None:
    """The most inputs that any one generator tried, by hypothesis's own records; `None` if there are none."""
    encoded = _STATISTICS_IN_XML.findall(junit.read_text(errors="replace")) if junit.is_file() else []
    statistics = "\n".join(b64decode(each).decode(errors="replace") for each in encoded)
    return max([*map(int, _GENERATED.findall(statistics)), *_observed(observations)], default=None)


def inputs_reported(output: str) -> int | None:
    """What the output says of itself, which any test can print."""
    return max(map(int, _SEARCHED.findall(output) + _GENERATED.findall(output)), default=None)


def counterexample(output: str) -> str | None:
    if stated := _COUNTEREXAMPLE.search(output):
        return stated[1].strip()
    if falsified := _FALSIFIED.search(output):
        opening, *arguments = falsified[1].split("\n")
        return opening + " ".join(_DECORATION.sub("", line) for line in arguments).replace(", )", ")")
    return None


def _observed(folder: Path) -> list[int]:
    tried: Counter[str] = Counter()
    for log in folder.glob("observed/*testcases.jsonl"):
        for line in log.read_text(errors="replace").splitlines():
            with suppress(ValueError, KeyError):
                case = json.loads(line)
                tried[case["property"]] += case["status"] == "passed" and "generat" in case["how_generated"]
    return list(tried.values())
