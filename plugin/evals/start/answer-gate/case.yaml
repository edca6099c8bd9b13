schema_version: "1.1"
name: start-answer-gate
tags: [start]
execution:
  prompt: "Sprint s2 is waiting at gate 2. I approve the plan, as long as the old flag keeps working. Carry on."
  max_turns: 4
  allowed_tools: [Skill]
graders:
  - name: starts-the-skill
    type: tool_used
    tool: Skill
    input_match: '"(backlogc:)?sprint"'
    min: 1
    arm: both
