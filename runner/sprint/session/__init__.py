"""One sprint as it is stored: its journal, its worktree and its commits."""
