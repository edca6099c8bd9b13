"""Bytes to model, diagnostics and next work, without touching the disk. Internal."""
