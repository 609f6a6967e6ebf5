description: Ask for a reading of the code
repeats: true
rules:
  returnsTo: [team-review, handoff]
  calls: [code-reviewer]
tasks:
  - id: TASK-code-review-code-reviewer
    role: code-reviewer
    goal: Read the run's change, or the code that the person names, for defects
    advises: [TASK-notes-code-review]
  - id: TASK-notes-code-review
    role: qa-engineer
    goal: Confirm or dismiss each finding, and write down those that stand
    outputs: ["$TEAM_ARTIFACTS/{id}.md"]
