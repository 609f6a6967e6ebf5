description: Audit the team's own set-up, and record the improvements in docs/memory/
repeats: true
rules:
  owners: [tech-lead]
  calls: [harness-optimizer]
tasks:
  - id: TASK-harness-audit-harness-optimizer
    role: harness-optimizer
    goal: Audit the roles, the workflow and the records of past runs
    advises: [TASK-notes-harness-audit]
  - id: TASK-notes-harness-audit
    role: tech-lead
    goal: Decide on each finding, and add the audit to the file, below any earlier ones
    outputs: ["docs/memory/harness-audit.md"]
