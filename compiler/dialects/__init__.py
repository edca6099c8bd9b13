"""Which of a file's candidates are its stories: guessed once, as one small value, and then obeyed."""
