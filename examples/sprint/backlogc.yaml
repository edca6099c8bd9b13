version: 1
backlog: backlog.md
# A script with fixed answers stands in for a coding agent.
agent: {kind: command, command: [python3, agent.py]}
checks: [python3 -m unittest discover -s tests]
