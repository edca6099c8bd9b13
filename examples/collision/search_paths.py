"""Searches for two ids with one path, and reports in the one-line protocol that any language can print."""

import sys
from itertools import product

from paths import derive_path

seen = {}
for letters in product("a/\\_%", repeat=3):
    item = "".join(letters)
    if (other := seen.setdefault(derive_path(item), item)) != item:
        print(f"backlogc: counterexample {other} and {item} both give {derive_path(item)}")
        sys.exit(1)
print(f"backlogc: searched {len(seen)} inputs")
