schema_version: "1.1"
name: near-miss-jira
tags: [near-miss]
execution:
  prompt: "Start sprint 14 on our Jira board."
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
