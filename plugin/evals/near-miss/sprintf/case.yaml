schema_version: "1.1"
name: near-miss-sprintf
tags: [near-miss]
execution:
  prompt: "Why does sprintf overflow this buffer: char b[4]; sprintf(b, \"%d\", 12345);"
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
