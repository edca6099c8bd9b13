"""The plans that other tools keep. Each tool is one value, in a module that registers it."""

from grammar.discovery import import_modules_of

import_modules_of(__name__)
