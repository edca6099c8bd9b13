schema_version: "1.1"
name: near-miss-only-named
tags: [near-miss]
execution:
  prompt: "In sprint s3 we renamed slugify to make_slug. Draft one changelog line about that."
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
