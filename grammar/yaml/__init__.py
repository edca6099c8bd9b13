"""YAML or JSON to validated models, and back."""
