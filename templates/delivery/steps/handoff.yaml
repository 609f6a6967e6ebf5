description: Record a handoff from the current owner, which makes a planned run handoff-ready
repeats: true
rules:
  after: [team-plan]
  owners:
    - tech-lead
    - product-manager
    - project-manager
    - architect
    - ui-ux-designer
    - frontend-engineer
    - backend-engineer
    - qa-engineer
    - devops-engineer
tasks:
  - id: TASK-handoff
    role: "{owner}"
    goal: Confirm that the next role can start, and hand the work over. If it cannot, report that you are blocked
    inputs: [$TEAM_ARTIFACTS/prd.md, $TEAM_ARTIFACTS/delivery-plan.md]
