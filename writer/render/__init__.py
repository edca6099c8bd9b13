"""A draft to edits."""
