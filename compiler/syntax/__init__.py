"""What headings, lines and columns say, before any of them is taken for a story."""
