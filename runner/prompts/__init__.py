"""Each stage's prompt: one of the templates beside this file, filled with that stage's brief."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from jinja2 import ChoiceLoader, FileSystemLoader, FunctionLoader, PrefixLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from grammar.errors import BacklogError
from grammar.settings import Settings
from runner.system.git import Git

_BUILT_IN = Path(__file__).parent


def render_prompt(git: Git | None, base: str, settings: Settings, name: str, brief: Mapping[str, object]) -> str:
    try:
        return _templates(git, base, settings).get_template(f"{name}.md").render(brief).lstrip("\n")
    except TemplateError as error:
        raise _broken(error, settings, name) from None


def check_templates(git: Git, base: str, settings: Settings) -> None:
    if not settings.prompts:
        return
    templates = _templates(git, base, settings)
    for path in _BUILT_IN.glob("*.md"):
        try:
            templates.get_template(path.name)
        except TemplateError as error:
            raise _broken(error, settings, path.stem) from None


def fenced(value: object, language: str = "text") -> str:
    """Someone's text, verbatim, in a fence that it cannot close."""
    text = str(value).removesuffix("\n")
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def _fenced_json(value: object, indent: int | None = 2) -> str:
    return fenced(json.dumps(value, indent=indent, ensure_ascii=False), "json")


def _templates(git: Git | None, base: str, settings: Settings) -> SandboxedEnvironment:
    """A project's own template replaces the built-in one, which it can still extend as `built-in/NAME.md`."""

    def own(name: str) -> str | None:
        data = git.file_at(base, _own_file(settings, name)) if git and settings.prompts else None
        return None if data is None else data.decode("utf-8-sig", "replace")

    built_in = FileSystemLoader(_BUILT_IN)
    loader = ChoiceLoader([FunctionLoader(own), built_in, PrefixLoader({"built-in": built_in})])
    environment = SandboxedEnvironment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    environment.filters |= {"fenced": fenced, "json": _fenced_json}
    return environment


def _own_file(settings: Settings, name: str) -> str:
    return f"{(settings.prompts or '').rstrip('/')}/{name}"


def _broken(error: Exception, settings: Settings, name: str) -> BacklogError:
    file, line = _own_file(settings, f"{name}.md"), getattr(error, "lineno", None)
    return BacklogError(f"the template is broken: {error}", file=file, line=line, hint="correct it, and commit")
