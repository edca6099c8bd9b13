"""What can be said: the model, patches, diagnostics, settings and vocabulary. Internal."""
