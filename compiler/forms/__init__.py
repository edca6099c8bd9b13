"""One reader for each form that stories take. Each gives candidates, and registers itself."""

from grammar.discovery import import_modules_of

import_modules_of(__name__)
