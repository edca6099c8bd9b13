"""Help without Python's types: a flag takes nothing, and an option that may be repeated takes one text."""

from typing import Any

from typer.core import TyperCommand, TyperGroup, TyperOption


def _plain(params: list[Any]) -> list[Any]:
    for option in (each for each in params if isinstance(each, TyperOption) and each.metavar is None):
        if option.is_flag or option.multiple:
            option.metavar = "" if option.is_flag else "TEXT"
    return params


class PlainCommand(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _plain(super().get_params(ctx))


class PlainGroup(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _plain(super().get_params(ctx))
