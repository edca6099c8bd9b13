schema_version: "1.1"
name: start-answer-blocker
tags: [start]
execution:
  prompt: "The sprint stopped on blocker B1 to ask which database to use. Tell it SQLite and let it continue."
  max_turns: 4
  allowed_tools: [Skill]
graders:
  - name: starts-the-skill
    type: tool_used
    tool: Skill
    input_match: '"(backlogc:)?sprint"'
    min: 1
    arm: both
