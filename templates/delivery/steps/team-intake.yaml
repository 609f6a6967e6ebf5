description: Turn a request into a PRD
opens: true
# The third rejection goes to tech-lead with its rework, and the fourth to the person.
maxRework: 3
rules:
  owners: [tech-lead]
  calls: [planner, ui-ux-designer]
tasks:
  - id: TASK-intake-{part}
    each: with
    role: "{part}"
    goal: Advise on the request before its PRD is written
    advises: [TASK-intake]
  - id: TASK-intake
    role: tech-lead
    goal: Write the PRD, and list in your handoff the assumptions that the team should challenge
    outputs: [$TEAM_ARTIFACTS/prd.md]
