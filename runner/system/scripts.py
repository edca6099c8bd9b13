"""Running a shell script so that no failure in it is hidden.

`sh -e` stops at most failing lines. It overlooks `! a`, `a && b` and all but the end of a pipe, and it stops at a
line whose status the next one asks for. `pipefail` is no cure: dash lacks it, and it fails `yes | head` and
`cmd | grep -q x`. So the script is parsed, and those places are given a few more words.
"""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from tree_sitter import Node

from runner.system.syntax_trees import parse, text_of, walk

_BLOCKS = {
    "program",
    "while_statement",
    "compound_statement",
    "subshell",
    "do_group",
    "command_substitution",
    "case_item",
}
_BRANCHES = {"if_statement", "elif_clause", "else_clause"}
_CHAINS = {"list", "pipeline", "negated_command", "redirected_statement", "heredoc_redirect"}
_NO_COMMANDS = {"comment", "heredoc_body", "heredoc_end"}
# The parser loses a pipe that follows `<<END 2>&1`, so such a redirection is hidden from it.
_AFTER_HEREDOC = re.compile(rb"(<<-? *['\"]?\w+['\"]?)((?: +\d?>[>&]? ?[^\s|;&]+)+)")

_GREP = r"(?:[ef]?grep|rg|git grep)\b"
_TEST = re.compile(rf"(?:\w+=\S* )*(?:\S*/)?(?:{_GREP}|\[|(?:test|diff|cmp|command -v|which|jq .*-\w*e\w*)(?:\s|$))")
_OWN_TEST = re.compile(rf"(?:awk|python|node|ruby|perl|while|[({{]).*(?:\b(?:assert|exit|test|{_GREP})|\[ )", re.DOTALL)
_DROPS_LINES = re.compile(rf"{_GREP}(?!.* -\w*[qc]).* (?:-\w*v|--invert-match)")
_JUMP = re.compile(r"(?:^|[{(;\n])\s*(?:exit|return|continue|break|false)\b")
_CHORE = re.compile(r"(?:rm|mkdir|cp|mv|ln|touch|chmod|cd|source|export|unset|set|kill|\.)\s|\w+=\S*$")

_SIGPIPE = 141
# `head` would cut a command short of its failure. So the rest is read, unless there seems to be no end to it.
_DRAIN = "import signal, sys; signal.alarm(60); sys.exit(len(sys.stdin.buffer.read(1 << 22)) == 1 << 22)"
_HELPERS = (
    '_backlogc_piped() { [ "$1" = 0 ] || return "$1"; [ ! -e "$2.endless" ] || return 0; '
    f'while read -r _backlogc; do case $_backlogc in 0|{_SIGPIPE}) ;; *) return "$_backlogc";; esac; done <"$2"; }}; '
    f'_backlogc_drain() {{ {shlex.join([sys.executable, "-ISc", _DRAIN])} || : >"$1.endless"; }}; '
)

Insertion = tuple[int, str]


@dataclass
class _Stage:
    """One command of a pipe. `end` is after its redirections."""

    node: Node
    end: int

    @property
    def text(self) -> str:
        return text_of(self.node)


@dataclass
class _Pipe:
    joined_by: str = ""
    is_negated: bool = False
    stages: list[_Stage] = field(default_factory=list)


def strict_shell(script: str, scratch: Path) -> list[str]:
    """The command line that runs `script`. The statuses inside its pipes are noted in files under `scratch`."""
    return ["sh", "-c", _strict(script, str(scratch / "pipe"))]


def _strict(script: str, notes: str) -> str:
    source = os.fsencode(script)
    root = parse(_AFTER_HEREDOC.sub(lambda found: found[1] + b" " * len(found[2]), source), "bash")
    nodes = [] if root.has_error else list(walk(root))
    edits = [(place, place, words) for node in nodes for place, words in _insertions(node, notes)]
    for node in filter(_is_inner_script, nodes):
        inner = _strict(text_of(node)[1:-1], f"{notes}-in-{node.start_byte}")
        edits.append((node.start_byte, node.end_byte, shlex.quote(inner)))
    for start, end, words in sorted(edits, key=lambda edit: edit[0])[::-1]:
        source = source[:start] + os.fsencode(words) + source[end:]
    return f"set -e; {_HELPERS}{os.fsdecode(source)}"


def _is_inner_script(node: Node) -> bool:
    """The quoted text of `sh -c '...'`, unless the outer shell has something to fill in."""
    if not (node.parent and node.type in ("raw_string", "string")):
        return False
    is_literal = node.type == "raw_string" or not re.search(r"[$`\\]", text_of(node))
    before = text_of(node.parent).encode()[: node.start_byte - node.parent.start_byte]
    return is_literal and bool(re.fullmatch(rb"(?:\w+=\S* )*(?:ba)?sh -\w*c ", before))


def _insertions(block: Node, notes: str) -> Iterator[Insertion]:
    conditions, statements = _parts(block)
    parts = [*conditions, *statements]
    for statement, following in zip_longest(parts, parts[1:]):
        pipes = _pipes(statement)
        if not pipes or (statement.next_sibling and statement.next_sibling.type == "&"):
            continue
        for pipe in pipes:
            own_notes = shlex.quote(f"{notes}-{pipe.stages[0].node.start_byte}")
            yield from _reporting(pipe, own_notes, is_value=block.type == "command_substitution")
        end = pipes[-1].stages[-1].end
        if statement in conditions:
            continue
        if _asks_for_status(following, block) or _is_count(statement):
            yield end, " && :"  # Keeps the status, and -e does not stop at it.
        elif _is_overlooked(pipes, is_nested=block.type != "program"):
            yield end, "; (exit $?)"


def _parts(block: Node) -> tuple[list[Node], list[Node]]:
    """The conditions, which may fail, and the statements, which may not."""
    if block.type not in _BLOCKS | _BRANCHES or text_of(block).startswith("(("):
        return [], []
    parts = [each for each in block.named_children if each.type not in _BRANCHES | _NO_COMMANDS]
    dividers = (
        each
        for each in block.children
        if each.type in ("then", "do_group") or (block.type, each.type) == ("case_item", ")")
    )
    body = next((each.start_byte for each in dividers), 0)
    return [each for each in parts if each.start_byte < body], [each for each in parts if each.start_byte >= body]


def _pipes(statement: Node) -> list[_Pipe]:
    """The parser binds `!` and redirections otherwise than the shell does, so its grouping is made anew."""
    pipes, is_stage_due = [_Pipe()], True
    for piece in _pieces(statement):
        if piece.type in ("&&", "||"):
            pipes.append(_Pipe(piece.type))
        elif piece.type == "!":
            pipes[-1].is_negated = True
        elif is_stage_due:
            pipes[-1].stages.append(_Stage(piece, piece.end_byte))
        elif piece.type not in ("|", "|&"):
            pipes[-1].stages[-1].end = piece.end_byte
        is_stage_due = piece.type in ("&&", "||", "!", "|", "|&")
    return [pipe for pipe in pipes if pipe.stages]


def _pieces(node: Node) -> Iterator[Node]:
    if node.type in _CHAINS:
        for child in node.children:
            yield from _pieces(child)
    elif node.type not in _NO_COMMANDS:
        yield node


def _reporting(pipe: _Pipe, notes: str, is_value: bool) -> Iterator[Insertion]:
    """Makes a pipe fail with its last test or any filter after that. What comes before a test is for it to judge."""
    *earlier, last = pipe.stages
    tests = [place for place, stage in enumerate(pipe.stages) if place and _is_test(stage, pipe)]
    watched = earlier[max(tests, default=0) :]
    # In `n=$(grep x file | wc -l)`, finding nothing is an answer.
    watched = [stage for stage in watched if not (is_value and _TEST.match(stage.text))]
    if not watched:
        return
    yield pipe.stages[0].node.start_byte, f"{{ : >{notes}; "
    for stage in pipe.stages[pipe.stages.index(watched[0]) :]:
        if re.match(r"head\b", stage.text):
            yield from ((stage.node.start_byte, "{ "), (stage.end, f"; _backlogc_drain {notes}; }}"))
        elif stage in watched and (stage is pipe.stages[0] or not _DROPS_LINES.match(stage.text)):
            noting = shlex.quote(f"echo $? >>{notes}")
            yield from ((stage.node.start_byte, f"( trap {noting} EXIT; "), (stage.end, " )"))
    yield last.end, f"; _backlogc_piped $? {notes}; }}"


def _is_test(stage: _Stage, pipe: _Pipe) -> bool:
    if _DROPS_LINES.match(stage.text) and not pipe.is_negated:
        return False
    return bool(_TEST.match(stage.text) or _OWN_TEST.match(stage.text))


def _asks_for_status(statement: Node | None, block: Node) -> bool:
    """To print a status at the top of a script is not to deal with it."""
    line = text_of(statement).split("\n")[0]
    return "$?" in line and not (block.type == "program" and re.fullmatch(r"(?:echo|printf) [^|>&]*", line))


def _is_count(statement: Node) -> bool:
    """`n=$(grep -c x file)` has its answer also where grep finds nothing."""
    return statement.type == "variable_assignment" and bool(re.search(rf"(?:\$\(|\|)\s*{_GREP}", text_of(statement)))


def _is_overlooked(pipes: list[_Pipe], is_nested: bool) -> bool:
    """Whether -e would pass over this statement's failure. In a guard, such as `a && exit 1`, that is meant."""
    first, last = pipes[0].stages[-1].text, pipes[-1].stages[-1].text
    if pipes[-1].joined_by != "&&":
        return pipes[-1].is_negated
    is_conditional = _TEST.match(first) and not _TEST.match(last) and (is_nested or _CHORE.match(last))
    return not (_JUMP.search(last) or is_conditional)
