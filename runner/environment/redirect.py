"""Leading paths, links and variables from the user's folder to a checkout."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from grammar.errors import BacklogError
from runner.environment import python_startup
from runner.system.git import Git

_SEARCH_PATHS = ("PATH", "NODE_PATH", "RUBYLIB", "PERL5LIB")
# A repository may be the home folder itself, or hold the temporary one.
_NOT_CODE = ("HOME", "TMPDIR", "OLDPWD")


@dataclass(frozen=True)
class Redirect:
    homes: tuple[str, ...]
    checkout: Path

    @classmethod
    def to(cls, checkout: Path, origin: Git) -> "Redirect":
        homes = dict.fromkeys(str(top.resolve()) for top in (origin.top, origin.main_top))
        return cls(tuple(homes), checkout.resolve())

    def path(self, path: str) -> str:
        return python_startup.lead(path, self.homes, str(self.checkout))

    def text(self, text: str) -> str:
        """With each absolute path in it led."""
        return self._paths.sub(lambda found: self._keeping_slash(found[0]), text)

    def command(self, command: str) -> str:
        """What only looks like a path, such as the route `/app/login`, is not on the disk, and stays."""
        return self._paths.sub(lambda found: self.text(found[0]) if os.path.lexists(found[0]) else found[0], command)

    def variables(self, env: Mapping[str, str], folder: Path) -> dict[str, str]:
        """`folder` gets what must stand in front of the user's own: links, and Python's start-up file."""
        led = {name: value if name in _NOT_CODE else self.text(value) for name, value in env.items()}
        for name in led.keys() & _SEARCH_PATHS:
            links = {
                link: target for each in led[name].split(os.pathsep)[::-1] for link, target in self._links(Path(each))
            }
            for link, target in links.items():
                (folder / name / link).parent.mkdir(parents=True, exist_ok=True)
                (folder / name / link).symlink_to(target)
            if links:
                led[name] = f"{folder / name}{os.pathsep}{led[name]}"
        (python := folder / "python").mkdir(parents=True)
        (python / "sitecustomize.py").write_text(f"{self.startup}run_hidden_sitecustomize({str(python)!a})\n")
        led.pop("PYTHONPYCACHEPREFIX", None)  # Bytecode kept elsewhere would outlive a file that is swapped.
        return led | {"PYTHONPATH": os.pathsep.join(filter(None, (str(python), led.get("PYTHONPATH"))))}

    @property
    def startup(self) -> str:
        return f"{Path(python_startup.__file__).read_text()}\nstart({self.homes!a}, {str(self.checkout)!a})\n"

    def relink(self) -> None:
        """Lead the checkout's own symlinks, such as those that `setup` or `copy` brought."""
        for parent, folders, files in os.walk(self.checkout):
            for link in filter(os.path.islink, (f"{parent}/{name}" for name in folders + files)):
                if (target := self.path(link)) == link:
                    self._refuse_borrowed(Path(link))
                else:
                    Path(link).unlink()
                    Path(link).symlink_to(target)

    def _refuse_borrowed(self, link: Path) -> None:
        if link.name == "node_modules" and (package := next(self._links(link), None)):
            raise BacklogError(
                f"node_modules links to your own, where `{package[0]}` leads to your folder and not to the candidate",
                hint="in backlogc.yaml, use `copy: [node_modules]` or `setup: [npm ci]` in place of the link",
            )

    def _links(self, folder: Path) -> Iterator[tuple[str, str]]:
        """The programs and packages in `folder` that are links into the user's folder, as after `npm link`."""
        try:
            entries = _suspects(folder, self.homes, folder.stat().st_mtime_ns) if folder.is_absolute() else []
        except OSError:
            return
        for entry in entries:
            if entry.is_symlink() and (target := self.path(entry.path)) != entry.path:
                yield entry.name, target
            elif entry.name.startswith("@"):
                yield from ((f"{entry.name}/{name}", target) for name, target in self._links(Path(entry.path)))

    @property
    def _paths(self) -> re.Pattern[str]:
        # Any other path may be a link into the user's folder. /dev/stdout can be one by chance.
        homes = "|".join(map(re.escape, self.homes))
        return re.compile(rf"(?<![\w./~}})-])(?:{homes}|/(?!/|dev/|proc/))[^\s:;,'\"|&<>()*$]*")

    def _keeping_slash(self, path: str) -> str:
        led = self.path(path)
        return f"{led}/" if path.endswith("/") and led != path else led


@lru_cache(maxsize=256)
def _suspects(folder: Path, homes: tuple[str, ...], changed_at: int) -> list[os.DirEntry[str]]:
    """Its scopes of packages, and its links into `homes`. Following all links of /usr/bin takes longer than a check."""
    return [
        entry
        for entry in os.scandir(folder)
        if entry.name.startswith("@") or (entry.is_symlink() and os.path.realpath(entry).startswith(homes))
    ]
