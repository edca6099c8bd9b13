"""A three-way merge of a backlog: by story and field, prose by lines, and every figure worked out anew."""
