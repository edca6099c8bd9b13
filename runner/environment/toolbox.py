"""A folder that takes whatever `setup` installs, so that the user's own environment stays as it is.

For Python it is a virtual environment that also sees the user's packages. pip, uv and Poetry install into it,
and remove nothing outside it.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from grammar.errors import RefusedError
from grammar.settings import FILE_NAME
from runner.environment.redirect import Redirect

TOOLBOX_VARIABLE = "BACKLOGC_TOOLBOX"
_PREFIXES = ("npm_config_prefix", "CARGO_INSTALL_ROOT")
_INSTALLS_BY_FULL_PATH = re.compile(
    r"""(?<![^\s"'=])((?:/|~|\$\{?HOME)[^\s"']*/bin/(?:pip|python|activate)[\d.]*)[\s"'].*?\binstall\b[^;&|\n]*"""
    r""" (?:-e|--editable|["']?\.(?![\w/]))""",
    re.DOTALL,
)
_ASK_PYTHON = """
import json, site, sys, sysconfig
user = site.ENABLE_USER_SITE
sites = [site.getusersitepackages()] * bool(user) + site.getsitepackages()
scripts = [sysconfig.get_path("scripts")] + [site.getuserbase() + "/bin"] * bool(user)
print(json.dumps([sys.executable, sites, scripts]))
"""


class _Python(NamedTuple):
    executable: str
    sites: list[str]
    scripts: list[str]


def toolbox_variables(folder: Path, search_path: str) -> dict[str, str]:
    """Nothing, if no toolbox was built there."""
    if not (programs := folder / "bin").is_dir():
        return {}
    variables = dict.fromkeys((TOOLBOX_VARIABLE, *_PREFIXES), str(folder)) | {"GOBIN": str(programs)}
    if (folder / "pyvenv.cfg").exists():
        variables["VIRTUAL_ENV"] = str(folder)
    return variables | {"PATH": f"{programs}{os.pathsep}{search_path}"}


def harmful_setup(commands: Sequence[str]) -> Iterator[RefusedError]:
    """Those that go around the toolbox, and would leave the user's Python pointing at a folder that is gone."""
    for command in commands:
        found = _INSTALLS_BY_FULL_PATH.search(command)
        if found and Path(os.path.expandvars(found[1])).expanduser().exists():
            problem = f"the setup command `{command}` would install the checkout into your own environment"
            hint = "write `pip` or `python3` without a path, with that environment active; and commit"
            yield RefusedError(problem, file=FILE_NAME, hint=hint)


def build_toolbox(folder: Path, redirect: Redirect) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "bin").mkdir(parents=True)
    (folder / "lib").mkdir()
    if not (python := _users_python(os.environ.get("PATH", ""))):
        return
    subprocess.run([python.executable, "-m", "venv", "--without-pip", folder], capture_output=True, cwd=folder)
    for site in folder.glob("lib/*/site-packages"):
        (site / "backlogc_startup.py").write_text(redirect.startup)
        # Named to be read last, so that what is installed here comes first.
        lines = [f"import site; site.addsitedir({each!a})" for each in python.sites]
        (site / "zz_backlogc.pth").write_text("\n".join([*lines, "import backlogc_startup\n"]))
        _adopt_scripts(python, folder / "bin")


def is_installed_editable(redirect: Redirect) -> bool:
    """Whether the user's Python has a path, finder or link that leads to the user's folder."""
    python = _users_python(os.environ.get("PATH", ""))
    entries = [entry for site in (python.sites if python else ()) for entry in Path(site).glob("*")]
    pointers = [each for each in entries if each.suffix == ".pth" or "editable" in each.name.lower()]
    texts = [each.read_text(errors="replace") for each in pointers if each.is_file()]
    return any(redirect.text(text) != text for text in (*texts, *map(str, filter(Path.is_symlink, entries))))


@cache
def _users_python(search_path: str) -> _Python | None:
    if not (program := shutil.which("python3", path=search_path) or shutil.which("python", path=search_path)):
        return None
    asked = subprocess.run([program, "-c", _ASK_PYTHON], capture_output=True, stdin=subprocess.DEVNULL)
    return None if asked.returncode else _Python(*json.loads(asked.stdout.splitlines()[-1]))


def _adopt_scripts(python: _Python, programs: Path) -> None:
    """A script such as `pytest` names the user's Python in its first line, and would not see the toolbox."""
    scripts = [each for folder in python.scripts for each in Path(folder).glob("*") if _is_python_script(each)]
    arguments = {each.name: [str(each)] for each in scripts} | {name: ["-m", "pip"] for name in ("pip", "pip3")}
    for name, words in arguments.items():
        if not (script := programs / name).exists():
            script.write_text(f'#!/bin/sh\nexec {shlex.join([str(programs / "python"), *words])} "$@"\n')
            script.chmod(0o755)


def _is_python_script(path: Path) -> bool:
    """One that pip wrote: its first lines name a Python, and not that of a tool with an environment of its own."""
    if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK | os.X_OK):
        return False
    with path.open("rb") as file:
        opening = file.readline(500) + file.readline(500)
    return opening.startswith(b"#!") and b"/python" in opening
