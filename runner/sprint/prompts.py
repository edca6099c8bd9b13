"""Each stage's prompt: a template, filled with only that stage's slice of the sprint."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grammar.errors import BacklogError
from grammar.settings import Settings
from runner.git import Git

_BUILT_IN = Path(__file__).parent / "prompts"


def render_prompt(git: Git | None, base: str, settings: Settings, name: str, brief: Mapping[str, Any]) -> str:
    from jinja2 import TemplateError

    try:
        text: str = _environment(git, base, settings).get_template(f"{name}.md").render(brief)
    except TemplateError as error:
        raise _broken(error, settings, name) from None
    return re.sub(r"\A\n+", "", text)


def check_templates(git: Git, base: str, settings: Settings) -> None:
    from jinja2 import TemplateError

    for path in _BUILT_IN.glob("*.md") if settings.prompts else ():
        try:
            _environment(git, base, settings).get_template(path.name)
        except TemplateError as error:
            raise _broken(error, settings, path.stem) from None


def fenced(text: object, language: str = "text") -> str:
    """Someone's text, verbatim, in a fence that it cannot close."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", str(text))), default=0))
    return f"{fence}{language}\n{str(text).removesuffix(chr(10))}\n{fence}"


def _environment(git: Git | None, base: str, settings: Settings) -> Any:
    """A project's template replaces the built-in one, which it can still extend as `built-in/NAME.md`."""
    from jinja2 import ChoiceLoader, FileSystemLoader, FunctionLoader, PrefixLoader, StrictUndefined
    from jinja2.sandbox import SandboxedEnvironment

    def own(name: str) -> str | None:
        data = git.file_at(base, f"{settings.prompts.rstrip('/')}/{name}") if git and settings.prompts else None
        return None if data is None else data.decode("utf-8-sig", "replace")

    built_in = FileSystemLoader(_BUILT_IN)
    loader = ChoiceLoader([FunctionLoader(own), built_in, PrefixLoader({"built-in": built_in})])
    environment = SandboxedEnvironment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    environment.filters["fenced"] = fenced
    environment.filters["json"] = lambda value, indent=2: fenced(
        json.dumps(value, indent=indent, ensure_ascii=False), "json"
    )
    return environment


def _broken(error: Exception, settings: Settings, name: str) -> BacklogError:
    file = f"{(settings.prompts or '').rstrip('/')}/{name}.md"
    return BacklogError(
        f"the template is broken: {error}",
        file=file,
        line=getattr(error, "lineno", None),
        hint="correct it, and commit",
    )
