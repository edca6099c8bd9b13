"""What surrounds a checkout or worktree: it must lead there, and leave the user's own environment as it is."""
