schema_version: "1.1"
name: start-by-points
tags: [start]
execution:
  prompt: "I have the afternoon free. Pull about 8 points off docs/backlog.md and get them built as a sprint."
  max_turns: 4
  allowed_tools: [Skill]
graders:
  - name: starts-the-skill
    type: tool_used
    tool: Skill
    input_match: '"(backlogc:)?sprint"'
    min: 1
    arm: both
