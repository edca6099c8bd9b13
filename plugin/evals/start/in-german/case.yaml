schema_version: "1.1"
name: start-in-german
tags: [start]
execution:
  prompt: "Starte bitte den nächsten Sprint aus dem Backlog."
  max_turns: 4
  allowed_tools: [Skill]
graders:
  - name: starts-the-skill
    type: tool_used
    tool: Skill
    input_match: '"(backlogc:)?sprint"'
    min: 1
    arm: both
