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
    from backlog import cli

    try:
        cli.main()
    finally:
        gc.freeze()  # Spares a last collection over all of them at exit.


if __name__ == "__main__":
    main()
