"""A project: its settings, the files of its backlog, and the names by which they are shown."""

import os
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from backlog.project.discovery import archives_of, is_among, matching, nearest, tops, usual_files
from backlog.project.tool_files import FoundPlans, files_of, tool_around, tools_at
from compiler.compilation import Compilation, compile_files
from compiler.tools.layout import tool_named
from grammar.errors import BacklogError, did_you_mean
from grammar.settings import DEFAULTS, FILE_NAME, Settings
from grammar.yaml import loading
from writer import disk


@dataclass(frozen=True)
class Project:
    """A project as seen from `folder`, which is absolute: paths start from there, and names are shown from there.

    `backlog` is the file that was asked for, if any. `plan` is the one plan that was. `unsaved` is text that
    stands in for files. The root, the settings and the files are found at first use, so an operation is stopped only
    by a fault in what it needs.
    """

    folder: Path
    backlog: Path | None = None
    unsaved: Mapping[Path, bytes] = field(default_factory=dict)
    plan: str | None = None

    def with_backlog(self, path: Path | None) -> "Project":
        return replace(self, backlog=path)

    def anew(self) -> "Project":
        """A project remembers its settings and files. This one looks for them again."""
        return replace(self)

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
        paths = [path for pattern in self.settings.backlog for path in matching(pattern, self.root)]
        for tool in map(tool_named, self.settings.tools):
            paths += files_of(tool, self.root, self.settings.encoding)
        if paths and not self.settings.tools and (around := tool_around(paths[0], self.settings.encoding)):
            paths += [path for path in around.files if path.suffix != ".md"]  # Its statuses, or its settings.
        return list({path.resolve(): path for path in paths}.values())

    @cached_property
    def files(self) -> dict[str, Path]:
        """The backlog's files by name. One that is among several in the settings, or of a tool, stands for all."""
        paths = self.configured_files
        if not self.backlog:
            self._refuse_idle_patterns()
            paths = paths or self.discovered.files
        elif len(paths) < 2 or not is_among(self.path_of(self.backlog), paths):
            around = tool_around(self.path_of(self.backlog), self.settings.encoding)
            paths = around.files if around else [self.backlog]
        files = {self.name_of(self._unsaved_as(path) or path): self.path_of(path) for path in paths}
        return files | {self.name_of(path): path for path in archives_of(list(files.values()))}

    @cached_property
    def discovered(self) -> FoundPlans:
        """One file with a usual name and with stories; else the plans of other tools."""
        usual = usual_files(self.folder)
        if len(usual) == 1 and (around := tool_around(usual[0])):
            return around
        plain = FoundPlans(self.folder, {"": usual})
        found = next((each for top in tops(self.folder) if (each := tools_at(top)).tools), None)
        if len(usual) == 1 and (not found or self._has_stories(usual[0])):
            return plain
        if found or (not usual and (found := tools_at(self.folder, as_last_resort=True)).tools):
            return found
        if not usual:
            raise BacklogError("no backlog was found here", hint="name its file, or start one with: backlogc init")
        names = list(map(self.name_of, usual))
        raise BacklogError(
            f"which is the backlog: {' or '.join(names)}?", hint=f"backlogc init {shlex.quote(names[0])}"
        )

    @property
    def settings_in_effect(self) -> Settings:
        """With the tools whose plans were found, where the settings name no backlog."""
        if self.backlog or self.configured_files:
            return self.settings
        return self.settings.model_copy(update={"tools": tuple(filter(None, self.discovered.tools))})

    def compile(self) -> Compilation:
        files = {name: self.read(path, name) for name, path in self.files.items()}
        backlog = compile_files(files, self.settings_in_effect, self.folder.as_posix())
        return backlog.narrowed_to(self.plan) if self.plan else backlog

    def path_of(self, name: str | Path) -> Path:
        """The absolute path of a file, which need not exist."""
        return self.folder / name

    def name_of(self, path: Path) -> str:
        """A path as short as it can be."""
        relative = os.path.relpath(self.path_of(path), self.folder)
        return (str(path) if path.is_absolute() and relative.startswith("../../../") else relative).replace(os.sep, "/")

    def name_in_repository(self, name: str) -> str:
        """From the repository's top and through links, as a code host knows a file. Outside one, as it is."""
        path = self.path_of(name).resolve()
        tops = (found.parent for start in (self.folder.resolve(), path.parent) if (found := nearest(".git", start)))
        return next((path.relative_to(top).as_posix() for top in tops if path.is_relative_to(top)), name)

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
                whole, error.file = error.file, given[error.file]
                error.hint = error.hint.replace(shlex.quote(whole), shlex.quote(error.file))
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
        if self.settings.tools and not self.configured_files:
            problem = f"there is no plan of {' or '.join(self.settings.tools)} here"
            raise BacklogError(problem, file=self.name_of(self.settings_file), hint="write one, or correct `tools:`")

    def _has_stories(self, path: Path) -> bool:
        return bool(replace(self, backlog=path, plan=None).compile().stories.all)


def read_settings(data: bytes, name: str) -> Settings:
    loaded = loading.load(Settings, data, name)
    if loaded.value.rules:
        from compiler.rules import RULES

        for rule in sorted(loaded.value.rules.keys() - RULES.keys()):
            hint = did_you_mean(rule, RULES, "see them with: backlogc rules")
            raise BacklogError(f"there is no rule `{rule}`", file=name, line=loaded.line_of("rules", rule), hint=hint)
    return loaded.value
