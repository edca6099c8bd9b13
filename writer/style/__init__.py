"""How this backlog spells things, and where it puts them."""
