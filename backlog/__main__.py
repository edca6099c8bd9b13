"""The entry point of `backlogc`."""

import gc
import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Such a locale says nothing about other letters, so names and arguments are taken for UTF-8.
        os.environ.setdefault("PYTHONIOENCODING", "ascii:surrogateescape")
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Imports, and most commands, make many objects and drop few, so looking for garbage only costs time.
    gc.disable()
    _put_own_modules_first()
    from backlog import cli

    try:
        cli.main()
    finally:
        gc.freeze()  # Spares a last collection over all of them at exit.


def _put_own_modules_first() -> None:
    """A `writer.py` or a `yaml.py` in the current folder, or on `PYTHONPATH`, is the user's and no module of ours."""
    folders = [*os.environ.get("PYTHONPATH", "").split(os.pathsep), ""]
    home = os.path.realpath(f"{__file__}/../..")
    theirs = set(map(os.path.realpath, folders)) - {home}
    sys.path.sort(key=lambda folder: os.path.realpath(folder) in theirs)


if __name__ == "__main__":
    main()
