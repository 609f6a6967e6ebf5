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
  NOT_A_LIST: [
    "{file} is not a plan, and its name is not that of a task list or a specification.",
    "Check the name. If the file does describe the work, say so: team run --goal={goal}",
  ],
  LIST_NOT_QUICK: ["{file} is a task list, which only the planner can read.", "Leave out --quick: team run {file}"],
  NOTHING_OPEN: [
    "The planner finds nothing left for agents to do in {file}. No run was started.",
    "To have an item done again, mark it as open.",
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
  "plan.usage": "Planning took: {totals}",
  "plan.heading": "Plan: {goal}",
  "plan.questions": "The planner needs to know, and nothing was started:",
  "plan.initialised": "Set up {project} and committed .team-orchestrator/.",
  DRAFT_SOURCE: "{task} has no source. Name the item of the list that it comes from.",
  "usage.allAlone": "--all goes with --land, and with no goal, plan or --run.",
  "list.goal": "Do what {file} describes",
  "plan.takeDirty": "Commit them and repeat the command, or take them along: {command} --include-dirty",
  "plan.leftOut": "Open in the list, and not in the plan:",
  "plan.install": "Worktrees get their dependencies with: {command}",
  "plan.checks": "Every change must pass: {commands}",
  "plan.noChecks":
    "team found no test command in this project. Name one with --check, or as checks in .team-orchestrator/project.json.",
  "plan.unknownChecks":
    "The planner wants these as checks too. They are not the project's own, and team would run them outside any sandbox:",
  "plan.trust": "Run them? (yes/no; no after {seconds} s)",
  "plan.suggested":
    "team runs no suggestedChecks; agents may, in their own sandbox. To make one binding, give it with --check when you plan, or move it to checks in a plan file.",
  "base.waiting": "Installing and checking a fresh checkout of HEAD, before any builder starts.",
  "base.passes": "The project's checks pass before any work.",
  "base.installFailed": "The project cannot be installed in a fresh checkout of HEAD, before any work:",
  "base.checksFailed": "The project's checks fail in a fresh checkout of HEAD, before any work:",
  "base.log": "The whole output: cat {log}",
  "base.uncopied":
    "Git ignores these files of yours, so worktrees lack them. To have one copied, add its line to .worktreeinclude at the project's root:",
  "plan.standIn":
    "This project uses {tool}, which is not on PATH. {standIn} stands in, and will not update the lock file if dependencies change.",
  "base.ask": "Type fix if the work is to make them pass, skip to do without them, or nothing to stop:",
  "base.mend":
    "No run was started. Mend the cause, or the commands in .team-orchestrator/project.json, and run the same command again.",
  "base.orFix": "If the work is to make them pass: {command}",
  "base.orSkip": "To do without them: {command}",
  "base.fix": "These fail before any work, and the work must make them pass: {commands}",
  "base.skip": "These fail before any work, and this run does without them: {commands}",
  "mcp.oneWork": "Give at most one of goal, file and run.",
  "start.others":
    "The plan is new or has changed, so this is a new run. Still open: {runs}. To change a run's plan instead, use team replan. To end one: team cancel --run {run}",
  "usage.planAndRun": "Give a plan to start or --run to continue, not both.",
} as const;
