"""Model and patch to text edits, and the one place that saves them. Internal."""
