schema_version: "1.1"
name: near-miss-run-tests
tags: [near-miss]
execution:
  prompt: "Run the test suite and tell me what fails."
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
