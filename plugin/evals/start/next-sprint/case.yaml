schema_version: "1.1"
name: start-next-sprint
tags: [start]
execution:
  prompt: "Run the next sprint from our backlog."
  max_turns: 4
  allowed_tools: [Skill]
graders:
  - name: starts-the-skill
    type: tool_used
    tool: Skill
    input_match: '"(backlogc:)?sprint"'
    min: 1
    arm: both
