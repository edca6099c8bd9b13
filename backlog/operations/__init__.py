"""All that can be asked, as functions from a `Project` to values.

Nothing here prints, or reads standard input or the current folder. Progress and questions go to callbacks.
"""
