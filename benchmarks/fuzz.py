"""Coverage-guided fuzzing of the readers, the writer and the patch loader. Not part of CI.

Usage: pip install atheris; python benchmarks/fuzz.py backlog|patch CORPUS_FOLDER -max_total_time=120
Anything but a `BacklogError` is a finding, and is kept as a test.
"""

import sys
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["compiler", "grammar", "writer"]):
    from compiler.compilation import compile_files
    from compiler.explain import explain
    from compiler.lint import lint
    from compiler.next_work import Schedule
    from grammar.errors import BacklogError
    from grammar.patch import Patch, Policy
    from grammar.yaml import loading
    from writer.fix import fix
    from writer.write import write

EXAMPLE = (Path(__file__).parent.parent / "examples" / "writeback" / "before.md").read_bytes()


def backlog(data: bytes) -> None:
    with suppress(BacklogError):
        compiled = compile_files({"backlog.md": data})
        compiled.model.model_dump_json()
        lint(compiled)
        explain(compiled)
        Schedule(compiled).next_work()
        fix(compiled)
        ticks = [
            {"op": "set_status", "story": each.name, "status": "done"}
            for each in compiled.stories.all[:1]
            if each.name.isalnum()
        ]
        write(compiled, Patch.model_validate({"ops": [*ticks, {"op": "add_story", "title": "New"}]}))


def patch(data: bytes) -> None:
    with suppress(BacklogError):
        loaded = loading.load(Patch, data, "patch.yaml")
        write(compile_files({"backlog.md": EXAMPLE}), loaded.value, Policy.OPERATOR)


if __name__ == "__main__":
    target = {"backlog": backlog, "patch": patch}[sys.argv.pop(1)]
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
