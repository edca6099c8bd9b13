"""The entry point of `backlogc`."""

import gc
import sys

_LONG_RUNNING = {"run", "report", "init", "draft"}


def main() -> None:
    # Most commands make many objects, drop none and exit, so collecting only costs time.
    if _LONG_RUNNING.intersection(sys.argv[1:2]):
        gc.set_threshold(1_000_000, 50, 50)
    else:
        gc.disable()
    from backlog import cli

    try:
        cli.main()
    finally:
        gc.freeze()  # Spares a last collection over all of them at exit.


if __name__ == "__main__":
    main()
