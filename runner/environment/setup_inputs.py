"""What the result of `setup` depends on."""

import re
from itertools import takewhile

from grammar.settings import Settings
from runner.system.globs import matches

_MANIFEST = re.compile(
    r"(?:^|/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|[^/]*\.lock[b]?|(?:requirements|constraints)[^/]*\.(?:txt|in)"
    r"|requirements/[^/]*|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|environment\.ya?ml|Cargo\.toml|go\.(?:mod|sum)|Gemfile|[^/]*\.gemspec"
    r"|composer\.json|pom\.xml|build\.gradle(?:\.kts)?|[^/]*\.csproj|Package\.(?:swift|resolved)|mix\.exs|pubspec\.yaml|\.gitmodules"
    r"|pnpm-workspace\.yaml|go\.work|deno\.jsonc?|pixi\.toml|pylock\.toml|packages\.lock\.json|libs\.versions\.toml)$"
)
_BUILDS = re.compile(
    r"(?<![\w-])(?:build|compile|tsc)(?![\w-])"
    r"|(?<![\w-])make(?: +-\S+)* *(?:$|[;&|\n])"
    r"""|\bpip3? install(?!.* (?:-e|--editable)\b).* ["']?\.(?![\w/])"""
)
_WORD = re.compile(r"""[^\s"'=;&|<>()]+""")
_RECIPES = {"make": "Makefile", "just": "justfile"}


def is_manifest(path: str) -> bool:
    """Whether the file lists or locks a project's packages."""
    return bool(_MANIFEST.search(path))


def is_setup_input(path: str, settings: Settings) -> bool:
    """A file that a command names is read by it, as in `sh bootstrap.sh`."""
    words = {word.removeprefix("./") for command in lasting_setup(settings) for word in _WORD.findall(command)}
    named = {_RECIPES.get(word, word) for word in words}
    return is_manifest(path) or path in named or matches(path, settings.setup_inputs)


def lasting_setup(settings: Settings) -> tuple[str, ...]:
    """The first commands, whose result can be used again. That of a build cannot, unless its inputs are stated."""
    return tuple(takewhile(lambda command: settings.setup_inputs or not _BUILDS.search(command), settings.setup))
