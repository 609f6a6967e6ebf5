description: Plan the release and its rollback, and close the run
rules:
  after: [team-review]
  # devops-engineer owns the release; tech-lead closes the run.
  owners: [devops-engineer, tech-lead]
  calls: [chief-of-staff, harness-optimizer]
tasks:
  - id: TASK-release-{part}
    each: with
    role: "{part}"
    goal: Advise on what the release must not overlook
    advises: [TASK-release]
  - id: TASK-release
    role: devops-engineer
    goal: Write the release plan
    inputs: [$TEAM_ARTIFACTS/test-plan.md, $TEAM_ARTIFACTS/execute-log.md]
    outputs: [$TEAM_ARTIFACTS/release-plan.md]
  - id: TASK-closeout
    role: tech-lead
    goal: Close the run. Add to docs/memory/ the decisions, lessons and backlog that the next run should know, with every condition and unfinished item that is still open
    needs: [TASK-release]
    inputs: [$TEAM_ARTIFACTS/execute-log.md, $TEAM_ARTIFACTS/test-plan.md]
    write: ["docs/memory/**"]
