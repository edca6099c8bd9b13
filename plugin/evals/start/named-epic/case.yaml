schema_version: "1.1"
name: start-named-epic
tags: [start]
execution:
  prompt: "Kick off a sprint for epic E3 and take it through to a merge."
  max_turns: 4
  allowed_tools: [Skill]
graders:
  - name: starts-the-skill
    type: tool_used
    tool: Skill
    input_match: '"(backlogc:)?sprint"'
    min: 1
    arm: both
