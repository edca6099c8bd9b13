"""The lint rules, one kind to a file. Each registers itself."""

from compiler.rules.rule import REGISTERED
from grammar.discovery import import_modules_of

import_modules_of(__name__)
RULES = dict(sorted(REGISTERED.items()))
