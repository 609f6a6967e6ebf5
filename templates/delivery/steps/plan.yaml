description: Ask the planner how to cut up the work
repeats: true
rules:
  returnsTo: [team-plan, handoff]
  calls: [planner]
tasks:
  - id: TASK-advice-planner
    role: planner
    goal: Propose the pieces of the work and their order
    advises: [TASK-notes-plan]
  - id: TASK-notes-plan
    role: tech-lead
    goal: Decide on the planner's advice, and write down the plan that follows
    outputs: ["$TEAM_ARTIFACTS/{id}.md"]
