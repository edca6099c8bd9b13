"""`serve`: the report's page, alive. It needs the extra `servers`."""
