"""The steps of a sprint, from its start to the merge."""
