schema_version: "1.1"
name: start-one-story
tags: [start]
execution:
  prompt: "Start a sprint with only story PAY-12 in it."
  max_turns: 4
  allowed_tools: [Skill]
graders:
  - name: starts-the-skill
    type: tool_used
    tool: Skill
    input_match: '"(backlogc:)?sprint"'
    min: 1
    arm: both
