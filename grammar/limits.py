"""Bounds on input, far above real use. Past one comes a refusal, never a hang."""

MEGABYTE = 1024 * 1024

FILE_BYTES = 64 * MEGABYTE
LINE_CHARACTERS = 4 * MEGABYTE
NESTING = 100
YAML_BYTES = 8 * MEGABYTE
YAML_VALUES = 500_000
