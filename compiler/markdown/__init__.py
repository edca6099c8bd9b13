"""Bytes to lines, blocks and tables. Knows Markdown, and nothing of backlogs."""
