"""The entry point of `backlogc`."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 10_000_000


def main() -> None:
    # Imports and compilations make many objects and drop few, so looking for garbage among them only costs time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from backlog import cli

    try:
        cli.main()
    finally:
        gc.freeze()  # Spares a last collection over all of them at exit.


if __name__ == "__main__":
    main()
