"""A project: its settings, the files of its backlog, and the names by which they are shown."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from backlog.project.discovery import is_among, matching, nearest, usual_files
from compiler.compilation import Compilation, compile_files
from grammar.errors import BacklogError, did_you_mean
from grammar.settings import DEFAULTS, FILE_NAME, Settings
from grammar.yaml import loading
from writer import disk


@dataclass(frozen=True)
class Project:
    """A project as seen from `folder`, which is absolute: paths start from there, and names are shown from there.

    `backlog` is the file that was asked for, if any. `unsaved` is text that stands in for files. The root, the
    settings and the files are found at first use, so an operation is stopped only by a fault in what it needs.
    """

    folder: Path
    backlog: Path | None = None
    unsaved: Mapping[Path, bytes] = field(default_factory=dict)

    def with_backlog(self, path: Path | None) -> "Project":
        return replace(self, backlog=path)

    @cached_property
    def root(self) -> Path:
        """The folder of the nearest settings; without any, where the search for them starts."""
        start = self.path_of(self.backlog).parent if self.backlog else self.folder
        return found.parent if (found := nearest(FILE_NAME, start)) else start

    @property
    def settings_file(self) -> Path:
        return self.root / FILE_NAME

    @cached_property
    def settings(self) -> Settings:
        path = self.settings_file
        return read_settings(self.read(path), self.name_of(path)) if path.exists() else DEFAULTS

    @cached_property
    def configured_files(self) -> list[Path]:
        paths = (path for pattern in self.settings.backlog for path in matching(pattern, self.root))
        return list({path.resolve(): path for path in paths}.values())

    @cached_property
    def files(self) -> dict[str, Path]:
        """The backlog's files by name. One that is among several in the settings stands for all of them."""
        paths = self.configured_files
        if not self.backlog:
            self._refuse_idle_patterns()
            paths = paths or [self._by_usual_name()]
        elif len(paths) < 2 or not is_among(self.path_of(self.backlog), paths):
            paths = [self.backlog]
        return {self.name_of(self._unsaved_as(path) or path): self.path_of(path) for path in paths}

    def compile(self) -> Compilation:
        return compile_files({name: self.read(path, name) for name, path in self.files.items()}, self.settings)

    def path_of(self, name: str | Path) -> Path:
        """The absolute path of a file, which need not exist."""
        return self.folder / name

    def name_of(self, path: Path) -> str:
        """A path as short as it can be."""
        relative = os.path.relpath(self.path_of(path), self.folder)
        return (str(path) if path.is_absolute() and relative.startswith("../../../") else relative).replace(os.sep, "/")

    def read(self, path: Path, name: str | None = None) -> bytes:
        if unsaved := self._unsaved_as(path):
            return self.unsaved[unsaved]
        return disk.read(self.path_of(path), name or self.name_of(path))

    def load(self, model: type[loading.Model], path: Path) -> loading.Loaded[loading.Model]:
        return loading.load(model, self.read(path), self.name_of(path))

    def save(self, path: Path, data: bytes) -> None:
        """For a file beside the backlog, such as a report."""
        with self.naming_as_given(path):
            disk.save({self.path_of(path): data})

    def make_folder_for(self, path: Path) -> None:
        with self.naming_as_given(*path.parents):
            self.path_of(path).parent.mkdir(parents=True, exist_ok=True)

    @contextmanager
    def naming_as_given(self, *paths: Path | None) -> Iterator[None]:
        """The layers below get absolute paths. An error about one of these names it as the person wrote it."""
        given = {str(self.path_of(path)): str(path) for path in paths if path}
        try:
            yield
        except BacklogError as error:
            if error.file in given:
                error.file, error.hint = given[error.file], error.hint.replace(error.file, given[error.file])
            raise
        except OSError as error:
            if error.filename in given:
                error.filename = given[error.filename]
            raise

    def _unsaved_as(self, path: Path) -> Path | None:
        return next((each for each in self.unsaved if is_among(self.path_of(each), [self.path_of(path)])), None)

    def _refuse_idle_patterns(self) -> None:
        for pattern in self.settings.backlog:
            if not matching(pattern, self.root):
                name = self.name_of(self.settings_file)
                raise BacklogError(f"no file matches `{pattern}`", file=name, hint="correct `backlog:`")

    def _by_usual_name(self) -> Path:
        found = usual_files(self.folder)
        if not found:
            raise BacklogError("no backlog was found here", hint="name its file, or start one with: backlogc init")
        if len(found) > 1:
            names = list(map(self.name_of, found))
            raise BacklogError(f"which is the backlog: {' or '.join(names)}?", hint=f"backlogc init {names[0]}")
        return found[0]


def read_settings(data: bytes, name: str) -> Settings:
    loaded = loading.load(Settings, data, name)
    if loaded.value.rules:
        from compiler.rules import RULES

        for rule in sorted(loaded.value.rules.keys() - RULES.keys()):
            hint = did_you_mean(rule, RULES, "see them with: backlogc rules")
            raise BacklogError(f"there is no rule `{rule}`", file=name, line=loaded.line_of("rules", rule), hint=hint)
    return loaded.value
