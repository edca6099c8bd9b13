"""Runs at the start of each Python that a check starts, and leads its imports from the user's folder to the checkout.

It is copied, not imported, and the project's Python may be an old one. So it needs only the standard library.
"""

import os
import sys
import warnings
from importlib.machinery import PathFinder

TYPE_CHECKING = False  # Importing `typing` would slow every start.
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from typing import Any


def lead(path: str, homes: "Sequence[str]", checkout: str) -> str:
    """The same place in the checkout, if `path` is in one of the user's folders and is no installed tool."""
    real = os.path.realpath(path) + "/"
    home = next((home for home in homes if real.startswith(home + "/")), None)
    if not home or real.startswith(checkout + "/"):
        return path
    parts = real[len(home) :].split("/")[1:-1]
    for depth, part in enumerate(parts, 1):
        marks = (os.path.join(home, *parts[:depth], mark) for mark in ("pyvenv.cfg", "conda-meta"))
        is_hidden = part.startswith(".") and not os.path.exists(os.path.join(checkout, *parts[:depth]))
        if is_hidden or part in (".git", "node_modules", "site-packages") or any(map(os.path.exists, marks)):
            return path
    return os.path.join(checkout, *parts)


class LeadingFinder:
    """An editable install may be a finder or a symlink, which no entry of `sys.path` shows."""

    def __init__(self, homes: "Sequence[str]", checkout: str) -> None:
        self.homes, self.checkout = homes, checkout
        self._sought: set[str] = set()

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "ModuleSpec | None":
        if name in self._sought:
            return None  # A later finder is asking all the others in its turn.
        self._sought.add(name)
        try:
            later = [each for each in sys.meta_path[sys.meta_path.index(self) + 1 :] if hasattr(each, "find_spec")]
            spec = next(filter(None, (each.find_spec(name, path, target) for each in later)), None)
        finally:
            self._sought.discard(name)
        if not spec:
            self._explain_if_left_behind(name, path or [])
        if not (spec and spec.has_location and spec.origin):
            return spec
        if (led := lead(spec.origin, self.homes, self.checkout)) == spec.origin:
            return spec
        if not os.path.exists(led):
            raise _left_behind(name)
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, led)

    def _explain_if_left_behind(self, name: str, package: "Sequence[str]") -> None:
        """A package may need a file that git ignores, such as an extension or its version."""
        inside = [each[len(self.checkout) :] for each in package if each.startswith(self.checkout + "/")]
        spec = PathFinder.find_spec(name, [self.homes[-1] + each for each in inside]) if inside else None
        if spec and spec.has_location:
            raise _left_behind(name)


def _left_behind(name: str) -> ModuleNotFoundError:
    remedy = "if git ignores it, build it in `setup` or name it under `copy`, in backlogc.yaml"
    return ModuleNotFoundError(
        f"No module named {name!r} in the checkout, though your folder has it: {remedy}", name=name
    )


def start(homes: "Sequence[str]", checkout: str) -> None:
    sys.path[:] = [lead(entry, homes, checkout) if entry else entry for entry in sys.path]
    sys.meta_path.insert(0, LeadingFinder(homes, checkout))
    if "HYPOTHESIS_EXPERIMENTAL_OBSERVABILITY_NOCOVER" in os.environ:
        _allow_observing()


def run_hidden_sitecustomize(own_folder: str) -> None:
    """As `sitecustomize`, this file stands in front of any that the user has."""
    later = sys.path[sys.path.index(own_folder) + 1 :] if own_folder in sys.path else []
    if (spec := PathFinder.find_spec("sitecustomize", later)) and spec.loader:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


def _allow_observing() -> None:
    """Hypothesis warns of the variable by which it is observed, and under `-W error` that would fail the test."""
    warn = warnings.warn

    def warn_of_others(
        message: "Any", category: "Any" = None, stacklevel: int = 1, *more: "Any", **named: "Any"
    ) -> None:
        if "HYPOTHESIS_EXPERIMENTAL_OBSERVABILITY" not in str(message):
            warn(message, category, stacklevel + 1, *more, **named)

    warnings.warn = warn_of_others
