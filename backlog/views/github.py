"""Diagnostics as GitHub Actions' workflow commands, which annotate the lines of a pull request."""

from grammar.diagnostics import Diagnostic

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotation(diagnostic: Diagnostic) -> str:
    properties = {
        "file": diagnostic.file,
        "line": diagnostic.line,
        "col": diagnostic.column,
        "endColumn": diagnostic.end_column,
        "title": f"backlogc {diagnostic.rule}",
    }
    place = ",".join(f"{name}={str(value).translate(_IN_PROPERTY)}" for name, value in properties.items())
    # The job's log shows the message alone, so it repeats the place.
    message = f"{diagnostic.file}:{diagnostic.line}: {diagnostic.message}\n{diagnostic.hint}".rstrip()
    return f"::{diagnostic.severity} {place}::{message.translate(_IN_MESSAGE)}"
