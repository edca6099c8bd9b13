"""Packages whose modules register themselves, so that a new one needs no line elsewhere."""

from importlib import import_module
from pkgutil import iter_modules


def import_modules_of(package: str) -> None:
    for module in iter_modules(import_module(package).__path__):
        import_module(f"{package}.{module.name}")
