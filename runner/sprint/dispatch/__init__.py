"""Handing a piece of work to an agent, and judging what comes back."""
