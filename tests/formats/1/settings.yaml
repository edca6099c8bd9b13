version: 1
backlog: [docs/backlog.md, docs/epics/*.md]
words: {status: {wip: [simmering]}}
columns: {Weight: points}
headings: {Ideas: parked}
rules: {build-order: off}
setup: [npm ci]
checks: [npm test]
deadline: 15m
agent: {kind: command, command: [python3, agent.py], deadline: 1h}
stages: {plan: {kind: claude, model: opus}, second_review: codex}
attempts: 4
budget: {usd: 20, tokens: 5000000}
promote: branch
records: docs/sprints
prompts: prompts
