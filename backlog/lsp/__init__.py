"""The language server: the operations, on the text that an editor has not saved yet."""
