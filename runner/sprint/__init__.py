"""Driving a sprint from the compiled plan to a merged branch."""
