"""What each operation does to the model. No text is touched here."""

from writer.apply.operations import additions, structure, values
from writer.apply.operations.dispatch import Outcome, apply

__all__ = ["Outcome", "additions", "apply", "structure", "values"]
