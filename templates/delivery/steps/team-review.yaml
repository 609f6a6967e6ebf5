description: Review and test what was built, and give the release verdict
rules:
  after: [team-execute, multi-backend, multi-frontend]
  owners: [qa-engineer]
  calls: [code-reviewer, security-reviewer, python-reviewer, typescript-reviewer, tdd-guide]
tasks:
  - id: TASK-qa-code-reviewer
    role: code-reviewer
    goal: Read the change for defects, and for what the PRD asks and the code does not do
    inputs: [$TEAM_ARTIFACTS/prd.md]
    advises: [TASK-qa]
  - id: TASK-qa-{part}
    each: with
    among: [security-reviewer, python-reviewer, typescript-reviewer, tdd-guide]
    role: "{part}"
    goal: Examine the change from where your role stands
    inputs: [$TEAM_ARTIFACTS/prd.md]
    advises: [TASK-qa]
  - id: TASK-qa
    kind: review
    role: qa-engineer
    goal: Test the work against the PRD, and give the release verdict
    needs: [TASK-design-*, TASK-notes-*]
    reviews: [TASK-backend-*, TASK-frontend-*, TASK-fix-*]
    inputs: [$TEAM_ARTIFACTS/prd.md]
    outputs: [$TEAM_ARTIFACTS/test-plan.md]
    checks: ["{checks}"]
