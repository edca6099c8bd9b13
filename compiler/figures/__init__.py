"""Numbers in the text that claim to sum up stories: where they are, what they cover, whether they hold."""
