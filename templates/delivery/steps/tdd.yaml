description: Ask which tests to write first
repeats: true
rules:
  returnsTo: [team-execute, team-review]
  calls: [tdd-guide]
tasks:
  - id: TASK-tdd-tdd-guide
    role: tdd-guide
    goal: Name the tests that the work needs, in the order to write them
    advises: [TASK-notes-tdd]
  - id: TASK-notes-tdd
    role: qa-engineer
    goal: Decide on the advice, and write down the tests that are required
    outputs: ["$TEAM_ARTIFACTS/{id}.md"]
