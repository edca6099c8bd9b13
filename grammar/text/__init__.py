"""Text as such: its encoding, its width, and the wording of messages."""
