"""What `doctor` shows, and what `run` makes sure of before it starts. Nothing here calls a model or writes a file."""
