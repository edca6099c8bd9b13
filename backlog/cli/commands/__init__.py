"""The commands. Each is a function that parses, calls an operation, and prints. Its docstring is its help.

`add_epic` is the command `add-epic`, and `set_` is `set`. One starts fastest in a module of its own name.
"""
