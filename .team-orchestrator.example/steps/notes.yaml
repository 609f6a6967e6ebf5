description: Write release notes from the history
opens: true
rules:
  owners: [author, checker]
  calls: [historian]
# Remove the run lines, and a host's model does the work.
tasks:
  - id: TASK-history
    role: historian
    goal: List the changes
    advises: [TASK-notes]
    run: node .team-orchestrator/agent.mjs history
  - id: TASK-notes
    role: author
    goal: Write the release notes
    outputs: [$TEAM_ARTIFACTS/notes.md]
    run: node .team-orchestrator/agent.mjs notes
  - id: TASK-check
    role: checker
    goal: Check the notes against the history
    reviews: [TASK-notes]
    run: node .team-orchestrator/agent.mjs check
  - id: TASK-publish
    kind: gate
    goal: Publish these notes?
    needs: [TASK-check]
