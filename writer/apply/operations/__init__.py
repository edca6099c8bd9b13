"""What each operation does to the model. The modules register their functions with `apply` as they are imported."""

from writer.apply.operations import additions, structure, values
from writer.apply.operations.dispatch import Outcome, apply

__all__ = ["Outcome", "additions", "apply", "structure", "values"]
