description: Hand the run over from its current owner. After team-plan, this makes it ready to be built
repeats: true
rules:
  after:
    [team-intake, team-plan, team-execute, multi-backend, multi-frontend, team-review, plan, code-review, build-fix]
  owners:
    - tech-lead
    - product-manager
    - project-manager
    - architect
    - ui-ux-designer
    - frontend-engineer
    - backend-engineer
    - qa-engineer
    - devops-engineer
tasks:
  - id: TASK-handoff
    role: "{owner}"
    goal: Confirm that the next role can start from what has been delivered, and hand the work over. If it cannot, report that you are blocked
    # A pattern that matches no task is left out, so this works at any point of a run.
    needs: ["TASK-{intake,plan}"]
