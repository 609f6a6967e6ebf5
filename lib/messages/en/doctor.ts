export const errors = {
  GIT_TOO_OLD: ["This is {version}, and team needs {needed} or newer.", "Install a newer git."],
  DEAD_LOCK: ["The lock {lock} was left by a process that died.", "Remove it: team doctor --fix"],
  YOUNG_LOCK: [
    "The lock {lock} is less than a minute old, so its process may be alive.",
    "Look again in a minute: team doctor",
  ],
  USERS_LOCK: [
    "The lock {lock} belongs to a git command in your checkout, which may have died.",
    "If no git command is running there: rm {lock}",
  ],
  HOOKS_MISSING: [
    "team's git hooks are not all installed, so a bad commit is caught only at finish.",
    "Install them: team hooks install",
  ],
  HOST_MISSING: [
    "Agents cannot be started: {reason}",
    'Install a host, or change "host" in .team-orchestrator/project.json.',
  ],
  OTHER_HOST: [
    "The project's host cannot be started: {reason}",
    "Drop it from project.json, so that {host}, which is installed, is used: team doctor --fix",
  ],
  ORPHANED_AGENTS: [
    "The dispatcher of {run} died with these in flight: {tasks}.",
    "Stop their agents, save their work and free them: team doctor --fix",
  ],
  STEP_LEFT: [
    "{run} was cut short before a gate, a pause or its completion was recorded.",
    "Record it: team doctor --fix",
  ],
  SPENT_WORKTREES: ["{run} has worktrees whose work was delivered: {count}.", "Remove them: team doctor --fix"],
  UNDELIVERED_WORK: [
    "Attempt {attempt} at {task} left work that was never delivered, in {place}.",
    "It stays until you remove it. To see all that is kept: team clean",
  ],
  UNKNOWN_WORKTREE: [
    "The worktree {path} belongs to no attempt that this clone knows.",
    "See what it holds: git -C {path} status",
  ],
  PLANNER_LEFT: ["The worktree {path} was left by planning that was cut short.", "Remove it: team doctor --fix"],
  SCRATCH_LEFT: ["The worktree {path} was left by checks that were cut short.", "Remove it: team doctor --fix"],
  HUSKY_ABSENT: [
    "Husky is not installed in this checkout, so git runs no hook for your own commits. Agents' work still goes through the hooks.",
    "Install it: npx husky",
  ],
  TRIAL_INSTALL_FAILED: [
    "The project cannot be installed or set up in a new worktree.",
    "Mend the cause, or worktrees.install or worktrees.setup in .team-orchestrator/project.json. The output: cat {log}",
  ],
  TRIAL_CHECKS_FAILED: [
    "The project's checks fail in a new worktree, before any agent has changed it.",
    'Mend the cause, or "checks" in .team-orchestrator/project.json. The output: cat {log}',
  ],
  RUN_STOPPED: ["{run} is paused after a failure.", "Mend the cause, then: team resume --run {run}"],
  HANDOFF_LEFT: [
    "The work on {task} in {run} was not accepted, and waits in its worktree.",
    "See why, and what can be done: team run --run {run}",
  ],
  WORKTREE_UNLINKED: [
    "The repository has moved, and git has lost sight of the worktree of {task}, which is at {path}.",
    "Link it again: team doctor --fix",
  ],
  DOCUMENTS_IGNORED: [
    "git ignores {folder} because of the rule {rule}, so a plan that writes documents there cannot start.",
    "To let agents write there, narrow that rule and commit the change.",
  ],
} as const;

export const phrases = {
  "clean.drop": "To discard undelivered work for good:",
  "doctor.problem": "problem: {summary}",
  "doctor.note": "note: {summary}",
  "doctor.fixed": "fixed: {summary}",
  "doctor.healthy": "Nothing stands in the way.",
  "doctor.withoutHost":
    "Until a host is installed, only commands and people can do tasks. Nothing else stands in the way.",
  "doctor.lastFailure": "The last team {command} failed: {summary}",
} as const;
