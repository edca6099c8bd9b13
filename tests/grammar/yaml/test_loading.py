"""Patches and settings are read however they were saved, and a fault is reported at its line."""

import pytest

from grammar.errors import BacklogError
from grammar.patch import Patch, patch_text
from grammar.settings import Settings
from grammar.yaml.loading import load
from grammar.yaml.nodes import parse

PATCH = "reason: Café\nops:\n  - op: set_points\n    story: 1.10\n    points: 2.5\n"
CONFIG = "backlog: café.md\nwords:\n  status: {done: [live]}\n"
SAVED = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "cp1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "capitals": lambda text: text.replace("op", "OP").replace("set_", "Set-").replace("words", "Words").encode(),
    "decimal comma": lambda text: text.replace("2.5", "2,5").encode(),
    "in a code fence": lambda text: f"```yaml\n{text}```\n".encode(),
    "document marks": lambda text: f"---\n{text}---\n".encode(),
}


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize(("model", "text"), [(Patch, PATCH), (Settings, CONFIG)], ids=["patch", "config"])
def test_it_reads_as_the_clean_file_does(model, text, how):
    assert load(model, SAVED[how](text), "f").value == load(model, text.encode(), "f").value


@pytest.mark.parametrize("text", [PATCH, '{"ops": [{"op": "set_points", "story": 1.10, "points": 2.5}]}'])
def test_an_id_that_looks_like_a_number_stays_text(text):
    patch = load(Patch, text.encode(), "f").value
    assert (patch.ops[0].story, patch.ops[0].points) == ("1.10", 2.5)
    assert load(Patch, patch_text(patch).encode(), "f").value == patch


@pytest.mark.parametrize(
    ("model", "text", "line", "says"),
    [
        (Patch, PATCH.replace("story", "stroy"), 4, "did you mean `story`?"),
        (Patch, PATCH.replace("set_points", "set_pints"), 3, "did you mean `set_points`?"),
        (Patch, PATCH.replace("2.5", "lots"), 5, "not a number of points"),
        (Patch, PATCH.replace("2.5", "-1"), 5, "not a number of points"),
        (Patch, PATCH.replace("    points: 2.5\n", ""), 3, "`points` is missing"),
        (Patch, PATCH.replace("1.10", "#14"), 4, "in quotes if it starts with #"),
        (Patch, PATCH + "    points: 3\n", 6, "given twice"),
        (Patch, PATCH + "    <<: {story: A-1}\n    points: 3\n", 7, "given twice"),
        (Patch, PATCH + "    <<: [points]\n", 6, "expected a mapping for merging"),
        (Patch, PATCH + "  - {op: set_status, story: A-1, status: dnoe}\n", 6, "did you mean `done`?"),
        (Patch, PATCH + "  - {op: add_story, title: [\n", 6, "not valid YAML"),
        (Patch, PATCH.replace("  - op", "\t- op"), 3, "indented with a tab"),
        (Patch, "version: 2\nops: []\n", 1, "upgrade backlogc"),
        (Patch, "ops: done\n", 1, "must be a list"),
        (Patch, "", 1, "`ops` is missing"),
        (Patch, '{\n"ops": [\n{"op": "remvoe"}]}', 3, "did you mean `remove`?"),
        (Settings, CONFIG + "colums: {}\n", 4, "did you mean `columns`?"),
        (Settings, CONFIG + "encoding: cp125O\n", 4, "unknown encoding `cp125O`"),
        (Settings, CONFIG + "encoding: hex\n", 4, "unknown encoding `hex`"),
        (Settings, CONFIG + "encoding: punycode\n", 4, "unknown encoding `punycode`"),
        (Settings, CONFIG.replace("done", "don"), 3, "did you mean `done`?"),
        (Settings, CONFIG + "columns:\n  Size: pionts\n", 5, "did you mean `points`?"),
    ],
)
def test_a_fault_is_reported_at_its_line(model, text, line, says):
    with pytest.raises(BacklogError) as caught:
        load(model, text.encode(), "f.yaml")
    assert (caught.value.file, caught.value.line) == ("f.yaml", line)
    assert says in f"{caught.value.message} {caught.value.hint}"


def test_a_merge_is_made_as_yaml_says():
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\none: {<<: *a, x: 3}\nboth: {x: 3, <<: [*a, *b]}\n"
    found = parse(text, "f")
    assert (found["one"], found["both"]) == ({"x": "3", "y": "1"}, {"x": "3", "y": "1", "z": "2"})


def test_a_plain_value_is_text_or_null():
    found = parse("Null: [1.10, 010, off, 2026-01-02, =, 'null', null, ~]\nempty:\n", "f")
    assert found == {"Null": ["1.10", "010", "off", "2026-01-02", "=", "null", None, None], "empty": None}


def test_merges_cannot_multiply_without_end():
    levels = [f"a{n}: &a{n} {{<<: [{', '.join([f'*a{n - 1}'] * 9)}]}}" for n in range(1, 12)]
    with pytest.raises(BacklogError, match="once aliases are expanded"):
        parse("\n".join(["a0: &a0 {x: y}", *levels]), "f")


def test_aliases_cannot_multiply_without_end():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    with pytest.raises(BacklogError, match="once aliases are expanded"):
        load(Patch, "\n".join(["a0: &a0 x", *levels]).encode(), "f")
