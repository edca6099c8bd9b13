schema_version: "1.1"
name: near-miss-explain-gates
tags: [near-miss]
execution:
  prompt: "What are the three gates of a backlogc sprint for? Do not run anything."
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
