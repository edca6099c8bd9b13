schema_version: "1.1"
name: start-by-command
tags: [start]
execution:
  prompt: "Use backlogc to build whatever is next. Call the sprint s4."
  max_turns: 4
  allowed_tools: [Skill]
graders:
  - name: starts-the-skill
    type: tool_used
    tool: Skill
    input_match: '"(backlogc:)?sprint"'
    min: 1
    arm: both
