"""Candidates to stories, with their mentions, epics and dependencies."""
