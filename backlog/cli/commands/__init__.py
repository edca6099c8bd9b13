"""One module for each command, holding a function of the same name. It parses, calls an operation, and prints.

`add_epic` is the command `add-epic`, and `set_` is `set`. The function's docstring is the command's help.
"""
