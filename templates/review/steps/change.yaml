description: Plan a change, make it, have it reviewed in parallel, and verify it
opens: true
tasks:
  - id: TASK-plan
    role: planner
    goal: Plan the change
    outputs: [$TEAM_ARTIFACTS/plan.md]
  - id: TASK-implement
    role: implementer
    goal: Make the planned change
    needs: [TASK-plan]
    write: ["**", "!docs/artifacts/**"]
    checks: ["{checks}"]
  - id: TASK-correctness
    role: correctness-reviewer
    goal: Review the change for wrong results
    reviews: [TASK-implement]
  - id: TASK-security
    role: security-reviewer
    goal: Review the change for abuse
    reviews: [TASK-implement]
  - id: TASK-contract
    role: contract-reviewer
    goal: Review the interfaces that changed
    reviews: [TASK-implement]
    when:
      changed: ["**/api/**", "**/schemas/**", "**/*.proto", "**/*.graphql", "**/openapi.*"]
  - id: TASK-verify
    role: verifier
    goal: Confirm that the change does what was planned, and that every issue is fixed
    needs: [TASK-correctness, TASK-security, TASK-contract]
    reviews: [TASK-implement]
    inputs: [$TEAM_ARTIFACTS/plan.md]
    checks: ["{checks}"]
