description: Build a handoff-ready plan with one frontend engineer for each page, at once
asks: [frontend]
rules:
  after: [team-plan]
  through: handoff
  before: [team-review]
  followedBy: [team-review]
  returnsTo: [team-execute]
  calls: [planner]
tasks:
  - id: TASK-split-frontend
    role: planner
    goal: Say what each page must build, and fix the interfaces between them
    inputs: [$TEAM_ARTIFACTS/delivery-plan.md]
    advises: [TASK-frontend-*]
  - id: TASK-frontend-{part}
    each: frontend
    role: frontend-engineer
    goal: Build and test the frontend slices of the delivery plan that lie in your scope ({part}). Where the plan and a design differ, the plan holds
    needs: [TASK-design-*, TASK-notes-*]
    inputs: [$TEAM_ARTIFACTS/prd.md, $TEAM_ARTIFACTS/delivery-plan.md]
    outputs: ["$TEAM_ARTIFACTS/{id}/execute-log.md"]
    write: ["{paths}", "!docs/artifacts/**"]
    checks: ["{checks}"]
  - id: TASK-gather-frontend
    role: tech-lead
    goal: Check that the parts fit together and cover the delivery plan, and merge their logs into one. List any gap as unfinished
    needs: [TASK-frontend-*]
    inputs: [$TEAM_ARTIFACTS/delivery-plan.md]
    outputs: [$TEAM_ARTIFACTS/execute-log.md]
