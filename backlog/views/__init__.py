"""What the terminal and the browser show."""
