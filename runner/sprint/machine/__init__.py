"""The events of a sprint, and the state that they fold to."""
