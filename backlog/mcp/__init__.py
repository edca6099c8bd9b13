"""The server for the Model Context Protocol: the operations as tools for an agent in a chat."""
