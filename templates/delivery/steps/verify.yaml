description: Run the checks in rounds, and ask what the tests miss
repeats: true
rules:
  returnsTo: [team-review, team-execute]
  calls: [loop-operator, tdd-guide]
tasks:
  - id: TASK-verify-loop-operator
    role: loop-operator
    goal: Run the build, the linters and the tests, and report what fails
    advises: [TASK-notes-verify]
  - id: TASK-verify-tdd-guide
    role: tdd-guide
    goal: Find the behaviour that no test holds
    advises: [TASK-notes-verify]
  - id: TASK-notes-verify
    role: qa-engineer
    goal: Confirm or dismiss each finding, and write down what was verified
    outputs: ["$TEAM_ARTIFACTS/{id}.md"]
