description: Build a handoff-ready plan, with one engineer for each part
asks: [backend, frontend]
rules:
  after: [team-plan]
  through: handoff
  before: [team-review]
  followedBy: [team-review]
  # The engineers build; tech-lead gathers their logs.
  owners: [backend-engineer, frontend-engineer, tech-lead]
  calls: [planner, build-error-resolver, python-reviewer, typescript-reviewer, loop-operator]
tasks:
  - id: TASK-execute-{part}
    each: with
    role: "{part}"
    goal: Advise the engineers before they start
    inputs: [$TEAM_ARTIFACTS/delivery-plan.md]
    advises: [TASK-backend-*, TASK-frontend-*]
  - id: TASK-backend-{part}
    each: backend
    role: backend-engineer
    goal: Build and test the backend slices of the delivery plan that lie in your scope ({part}). Where the plan and a design differ, the plan holds
    needs: [TASK-design-*, TASK-notes-*]
    inputs: [$TEAM_ARTIFACTS/prd.md, $TEAM_ARTIFACTS/delivery-plan.md]
    outputs: ["$TEAM_ARTIFACTS/{id}/execute-log.md"]
    write: ["{paths}", "!docs/artifacts/**"]
    checks: ["{checks}"]
  - id: TASK-frontend-{part}
    each: frontend
    role: frontend-engineer
    goal: Build and test the frontend slices of the delivery plan that lie in your scope ({part}). Where the plan and a design differ, the plan holds
    needs: [TASK-design-*, TASK-notes-*]
    inputs: [$TEAM_ARTIFACTS/prd.md, $TEAM_ARTIFACTS/delivery-plan.md]
    outputs: ["$TEAM_ARTIFACTS/{id}/execute-log.md"]
    write: ["{paths}", "!docs/artifacts/**"]
    checks: ["{checks}"]
  - id: TASK-execute
    role: tech-lead
    goal: Check that the parts fit together and cover the delivery plan, and merge their logs into one. List any gap as unfinished
    needs: [TASK-backend-*, TASK-frontend-*]
    inputs: [$TEAM_ARTIFACTS/delivery-plan.md]
    outputs: [$TEAM_ARTIFACTS/execute-log.md]
