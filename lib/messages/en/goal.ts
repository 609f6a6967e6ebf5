export const errors = {
  NO_HOST: [
    "No agent can take this goal: {why}",
    "Install Claude Code or Codex, or name another host in .team-orchestrator/project.json.",
  ],
  PLAN_OR_GOAL: [
    "There is no file {text}, and it looks too much like a file's name to be taken for a goal.",
    "Check the path. If it is a goal, say so: team run --goal={text}",
  ],
  PLAN_EXISTS: ["{file} exists, and a draft never replaces a file.", "Choose another name, or look at it: cat {file}"],
  GOAL_ROLES: ["The goal names roles that team cannot tell.", "See who there is: team roles"],
  NO_USUAL_ROLE: ["This project has no {class}.", "Add the usual roles: team init --template default"],
  SEVERAL_USUAL_ROLES: ["Several roles could be the {class}: {roles}.", "Name one of them in the goal, with its @."],
  NOT_QUICK: [
    "A quick run has one implementer and its reviewers, so it has no place for {roles}.",
    "Let the planner arrange them: team run --goal={goal}",
  ],
  NOTHING_ASKED: [
    "The planner has no open question about exactly these words.",
    "Start without an answer: team plan {goal}",
  ],
  PLANNER_FAILED: [
    "The planner on {host} did not finish. No run was started.",
    "Mend the cause and run the same command again. Its output: cat {log}",
  ],
  DRAFT_INVALID: [
    "The planner gave no plan that can run. No run was started.",
    "Say more in the goal, or skip planning with --quick. Its output: cat {log}",
  ],
} as const;

export const phrases = {
  DRAFT_HOST: "{task} names a host that cannot be used: {why}",
  DRAFT_RUNS: "A drafted task cannot have run. Give it a role, and put commands that must pass in checks.",
  "usage.goalTwice": "Give the goal once: as the argument, or with --goal.",
  "usage.goalEmpty": "The goal is empty.",
  "usage.goalOnly": "{option} goes with a goal, not with a plan or a run.",
  "plan.label": "planner",
  "plan.heading": "Plan: {goal}",
  "plan.questions": "The planner needs to know, and nothing was started:",
  "plan.initialised": "Set up {project} and committed .team-orchestrator/.",
  "plan.setup": "Each new worktree is made ready with: {command}",
  "start.others":
    "The plan is new or has changed, so this is a new run. Still open: {runs}. To change a run's plan instead, use team replan. To end one: team cancel --run {run}",
  "usage.planAndRun": "Give a plan to start or --run to continue, not both.",
} as const;
