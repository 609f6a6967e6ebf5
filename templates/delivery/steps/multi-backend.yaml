description: Build a handoff-ready plan with one backend engineer for each service, at once
asks: [backend]
rules:
  after: [team-plan]
  through: handoff
  before: [team-review]
  followedBy: [team-review]
  returnsTo: [team-execute]
  calls: [planner]
tasks:
  - id: TASK-split-backend
    role: planner
    goal: Say what each service must build, and fix the interfaces between them
    inputs: [$TEAM_ARTIFACTS/delivery-plan.md]
    advises: [TASK-backend-*]
  - id: TASK-backend-{part}
    each: backend
    role: backend-engineer
    goal: Build and test the backend slices of the delivery plan that lie in your scope ({part}). Where the plan and a design differ, the plan holds
    needs: [TASK-design-*, TASK-notes-*]
    inputs: [$TEAM_ARTIFACTS/prd.md, $TEAM_ARTIFACTS/delivery-plan.md]
    outputs: ["$TEAM_ARTIFACTS/{id}/execute-log.md"]
    write: ["{paths}", "!docs/artifacts/**"]
    checks: ["{checks}"]
  - id: TASK-gather-backend
    role: tech-lead
    goal: Check that the parts fit together and cover the delivery plan, and merge their logs into one. List any gap as unfinished
    needs: [TASK-backend-*]
    inputs: [$TEAM_ARTIFACTS/delivery-plan.md]
    outputs: [$TEAM_ARTIFACTS/execute-log.md]
