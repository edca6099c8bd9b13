schema_version: "1.1"
name: near-miss-edit-backlog
tags: [near-miss]
execution:
  prompt: "Add a 3-point story about password reset to the backlog."
  max_turns: 4
  allowed_tools: [Skill]
graders:
  - name: leaves-the-skill-alone
    type: tool_used
    tool: Skill
    input_match: '"(backlogc:)?sprint"'
    min: 0
    max: 0
    arm: both
