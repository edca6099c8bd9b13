"""Edits to lines of text, and the diff that shows them."""
