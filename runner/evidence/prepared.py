"""Clean checkouts in which `setup` has run. A sprint keeps them on a shelf, so as not to run it for each."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from grammar.settings import Settings
from runner.environment.setup_inputs import is_setup_input, lasting_setup
from runner.environment.toolbox import harmful_setup
from runner.evidence.checkout import Checkout, Progress, checkout_in, clean_checkout
from runner.evidence.receipts import Result
from runner.evidence.trees import SUBMODULE, Tree
from runner.system.git import Git
from runner.system.scratch import clear_away, remove_folder
from runner.system.store import make_folder, save_json

_RESULT = "setup.json"


@dataclass(frozen=True)
class Shelf:
    """Keeps each checkout as `setup` left it, before any check ran. Only copies of those are handed out.

    Every copy stands at one place, because what `setup` installs may know its own path.
    """

    folder: Path

    @contextmanager
    def place(self) -> Iterator[Path]:
        """A checkout that is there already, as while its base is looked at, steps aside meanwhile."""
        place, aside = self._busy / "checks", self._busy / "aside"
        if place.exists():
            place.rename(aside)
        try:
            yield make_folder(place)
        finally:
            remove_folder(place)
            if aside.exists():
                aside.rename(place)

    def keep(self, key: str, place: Path, setup: Result) -> None:
        shutil.copytree(place, partial := self._busy / "partial", symlinks=True, copy_function=_copy_if_plain)
        save_json(partial / _RESULT, setup)
        remove_folder(self.folder / key)
        partial.rename(self.folder / key)

    def take(self, key: str, place: Path) -> Result | None:
        """Put a copy at `place`. Returns how setup went in it, or `None` if there is none."""
        if not (kept := self.folder / key).exists():
            return None
        shutil.copytree(kept, place, symlinks=True, dirs_exist_ok=True)
        setup = Result.model_validate_json((kept / _RESULT).read_bytes())
        return setup.model_copy(update={"reason": "ran earlier, on the same inputs"})

    def tidy(self) -> None:
        """Clear away what a killed run had in use."""
        for folder in self._busy.glob("*"):
            clear_away(folder)

    @property
    def _busy(self) -> Path:
        return self.folder / "busy"


@dataclass(frozen=True)
class Checkouts:
    """With a `shelf`, `origin` is a sprint's worktree. Its ignored files are an agent's, so the user's are copied."""

    origin: Git
    settings: Settings
    deadline: float
    progress: Progress
    shelf: Shelf | None = None

    @property
    def at_base(self) -> "Checkouts":
        """For the project without the work."""
        return replace(self, progress=lambda step: self.progress(f"at the base: {step}"))

    @contextmanager
    def of(self, head: str, tree: str) -> Iterator[tuple[Checkout, Result | None]]:
        """The checkout, and how its setup went."""
        if not self.shelf:
            with clean_checkout(self.origin, head, tree, self.deadline, self.progress) as checkout:
                yield checkout, run_whole_setup(checkout, self.settings)
            return
        key, lasting = setup_key(self.origin, tree, self.settings), lasting_setup(self.settings)
        with self.shelf.place() as place:
            checkout = Checkout(self.origin, place, self.deadline, self.progress)
            if not ((setup := self.shelf.take(key, place)) and checkout.switch_to(head, tree)):
                checkout, setup = self._set_up(self.shelf, key, place, head, tree)
            if not setup or setup.verdict == "pass":
                checkout.bring(self.settings.copied, self.origin.main_worktree)
                setup = _run_setup(checkout, self.settings.setup[len(lasting) :], setup)
                checkout.settle()
            yield checkout, setup

    def _set_up(self, shelf: Shelf, key: str, place: Path, head: str, tree: str) -> tuple[Checkout, Result | None]:
        remove_folder(place)
        checkout = checkout_in(make_folder(place), self.origin, head, tree, self.deadline, self.progress)
        if not (commands := lasting_setup(self.settings)):
            return checkout, None
        with checkout.borrowing(self.settings.copied, self.origin.main_worktree):
            setup = _run_setup(checkout, commands)
        if setup and setup.verdict == "pass":
            shelf.keep(key, place, setup)
        return checkout, setup


def run_whole_setup(checkout: Checkout, settings: Settings) -> Result | None:
    """Bring the files to be copied, and run `setup`."""
    checkout.bring(settings.copied)
    setup = _run_setup(checkout, settings.setup)
    checkout.settle()
    return setup


def _run_setup(checkout: Checkout, commands: Sequence[str], so_far: Result | None = None) -> Result | None:
    """Up to the first command that fails."""
    if refusal := next(harmful_setup(commands), None):
        raise refusal
    runs = list(so_far.runs if so_far else ())
    for command in commands:
        checkout.isolate_installs()
        runs.append(run := checkout.run(command))
        if run.exit_status:
            reason = f"`{command}` {run.problem}, so no check was run"
            return Result(kind="setup", subject="setup", verdict="fail", reason=reason, runs=tuple(runs))
    return Result(kind="setup", subject="setup", verdict="pass", runs=tuple(runs)) if commands else so_far


def setup_key(git: Git, tree: str, settings: Settings) -> str:
    """The same for two trees, if `setup` would do the same in both."""
    files = Tree(git, tree).files.items()
    inputs = [(path, file) for path, file in files if file.mode == SUBMODULE or is_setup_input(path, settings)]
    return sha256(ascii((os.fspath(git.main_top), settings.setup, inputs)).encode()).hexdigest()[:16]


def _copy_if_plain(source: str, target: str) -> None:
    """A socket or a pipe cannot be copied, and is of no use without its process."""
    if Path(source).is_file():
        shutil.copy2(source, target)
