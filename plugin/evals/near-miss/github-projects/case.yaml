schema_version: "1.1"
name: near-miss-github-projects
tags: [near-miss]
execution:
  prompt: "Set up a two-week sprint iteration in GitHub Projects for this repository."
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
