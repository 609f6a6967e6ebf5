export const errors = {
  RUN_LANDED: ["{run} has landed, and takes no more events.", "See what it did: team log --run {run}"],
  SYNC_BUSY: [
    "{run} cannot take in its base while these are under way: {tasks}.",
    "Let them end first: team run --run {run}",
  ],
  WRONG_BRANCH: ["You are not on a branch that {run} can land on.", "Go to its base: git checkout {branch}"],
  BASE_DIVERGED: [
    "Your branch was rewritten, and no longer holds the commit {commit} that {run} builds on.",
    "Merge it into the run as it is now: team sync --run {run}",
  ],
  LAND_CONFLICT: [
    "{run} conflicts with your branch in: {paths}.",
    "Merge your branch into the run, which makes the conflict a task: team sync --run {run}",
  ],
  LAND_CHANGES_PINS: [
    "Landing would change files that were reviewed or approved: {paths}.",
    "Merge your branch into the run; only these are asked about again: team sync --run {run}",
  ],
  LAND_BLOCKED: [
    "Uncommitted work in your checkout is in the way. Nothing was changed.",
    "Commit it or move it aside, then: team land --run {run}",
  ],
  RUN_TOO_OLD: [
    "{run} was started by an earlier release, whose runs cannot do this.",
    "Push the run's own branch instead: team land --push --run {run}",
  ],
  CHANGE_REFUSED: [
    "These changes cannot join {run}. Nothing was recorded.",
    "Undo them where they were made, and commit them to your own branch. To see the run: team status --run {run}",
  ],
} as const;

export const phrases = {
  "run.landed": "landed",
  "sync.done": "Merged the base into the run.",
  "sync.same": "The run holds all of its base already.",
  "sync.conflicts": "A new task resolves the conflicts in: {paths}",
  "land.done": "Landed {run} on {branch} as {commit}.",
  "land.already": "{run} has landed already.",
  "land.linearHistory":
    'This history has no merges. To keep it so, add "landing": { "style": "squash" } to .team-orchestrator/project.json.',
} as const;
