"""The entry point of `backlogc`."""

import gc


def main() -> None:
    # Imports, and most commands, make many objects and drop few, so looking for garbage only costs time.
    gc.disable()
    from backlog import cli

    try:
        cli.main()
    finally:
        gc.freeze()  # Spares a last collection over all of them at exit.


if __name__ == "__main__":
    main()
