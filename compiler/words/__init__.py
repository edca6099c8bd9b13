"""What the words and marks of one backlog mean."""
