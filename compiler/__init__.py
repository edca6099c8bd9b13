"""Bytes to model, diagnostics and plan, without touching the disk. Internal."""
