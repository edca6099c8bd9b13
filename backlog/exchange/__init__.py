"""Stories to and from other tools."""
