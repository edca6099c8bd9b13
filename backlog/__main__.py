"""The entry point of `backlogc`."""

import gc


def main() -> None:
    # Importing and compiling make many objects and drop none, so frequent collections only cost time.
    gc.set_threshold(1_000_000, 50, 50)
    from backlog import cli

    try:
        cli.main()
    finally:
        gc.freeze()  # Spares a last collection over all of them at exit.


if __name__ == "__main__":
    main()
