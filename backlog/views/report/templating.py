"""Templates to HTML. A page may run its own script and style, and load nothing."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from backlog.views.report.markup import line_html
from grammar.model import Number

_CODE_SPAN = re.compile(r"`([^`\n]+)`")
# Invisible, or able to reorder what a reviewer reads.
_DECEIVING = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Assets(NamedTuple):
    """All that a page may run. Only with `calls_home` may it ask its own server for more."""

    style: Markup
    script: Markup
    calls_home: bool = False

    def plus(self, package: str, style: str, *scripts: str) -> "Assets":
        def read(name: str) -> Markup:
            return Markup(files(package).joinpath(name).read_text(encoding="utf-8"))

        return self._replace(style=self.style + read(style), script=self.script + Markup().join(map(read, scripts)))

    @property
    def policy(self) -> str:
        own = f"style-src {_hash(self.style)}; script-src {_hash(self.script)}"
        connections = "; connect-src 'self'" if self.calls_home else ""
        return f"default-src 'none'; {own}{connections}; base-uri 'none'; form-action 'none'"


def report_assets() -> Assets:
    strict = Assets(Markup(), Markup('"use strict";\n'))
    return strict.plus(__package__, "report.css", "cards.js", "filters.js", "board.js")


def render(template: str, package: str = __package__, /, **values: object) -> bytes:
    """The templates of another `package` may build on the report's."""
    return _DECEIVING.sub("\ufffd", _environment(package).get_template(template).render(values)).encode()


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {"prose": _prose, "number": _number, "counted": _counted, "duration": _duration}
    environment.filters["line"] = lambda text: Markup(line_html(text))
    return environment


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _prose(text: str) -> Markup:
    """For what is not Markdown, such as an agent's words, where a star may be a glob: only code spans are rendered."""
    parts = enumerate(_CODE_SPAN.split(text))
    return Markup().join(Markup("<code>{}</code>").format(part) if number % 2 else part for number, part in parts)


def _number(value: Number | None) -> str:
    return "unknown" if value is None else f"{value:,}"


def _counted(number: Number, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}\xa0min {rest}\xa0s" if minutes else f"{seconds:.1f}\xa0s"
