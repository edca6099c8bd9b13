"""Deciding from the final state of a repository whether a contract is kept."""
