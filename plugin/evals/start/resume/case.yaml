schema_version: "1.1"
name: start-resume
tags: [start]
execution:
  prompt: "My laptop died halfway through sprint s2 yesterday. Pick it up where it stopped."
  max_turns: 4
  allowed_tools: [Skill]
graders:
  - name: starts-the-skill
    type: tool_used
    tool: Skill
    input_match: '"(backlogc:)?sprint"'
    min: 1
    arm: both
