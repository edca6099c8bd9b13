"""Stories and epics as the compiler has them."""

from compiler.forms.candidate import ResolvedStory
from compiler.resolve.epics import ResolvedEpic

__all__ = ["ResolvedEpic", "ResolvedStory"]
