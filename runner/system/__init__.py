"""Git, processes and files: all that the runner asks of the machine."""
