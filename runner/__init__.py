"""The execution layer: git, evidence, sprints and agents. Internal."""
