schema_version: "1.1"
name: near-miss-whats-next
tags: [near-miss]
execution:
  prompt: "Which stories in the backlog are ready to be worked on next? Just list them."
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
