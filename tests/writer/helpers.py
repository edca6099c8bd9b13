"""The writer on bytes, without a disk."""

from compiler.compilation import compile_files
from grammar.patch import Patch, Policy
from writer.write import write

NAME = "backlog.md"


def compiled(data):
    return compile_files({NAME: data.encode() if isinstance(data, str) else data})


def rewritten(data, *ops, policy=Policy.OPERATOR):
    return write(compiled(data), Patch.model_validate({"ops": ops}), policy)


def patched(data, *ops, **options):
    """The new file: text for text, and bytes for bytes."""
    result = rewritten(data, *ops, **options).after.files[NAME]
    return result.decode() if isinstance(data, str) else result


def story(data, name):
    (found,) = [story for story in compiled(data).model.stories if story.name == name]
    return found


def op(kind, story=None, **values):
    return {"op": kind, **({"story": story} if story else {}), **values}
