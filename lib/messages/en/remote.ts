export const errors = {
  NO_REMOTE: ["This repository has no remote.", "Add one with git remote add origin URL. To see how: git remote -h"],
  UNKNOWN_REMOTE: ["There is no remote {remote}. There are: {known}.", "See where they lead: git remote --verbose"],
  SEVERAL_REMOTES: [
    "There are several remotes and none is origin: {known}.",
    "Name one after --shared, --push or --remote. To see where they lead: git remote --verbose",
  ],
  REMOTE_UNREACHABLE: [
    "The remote {remote} cannot be reached, so this step was not recorded.",
    "Run the same command again when this works: git ls-remote --heads {remote}",
  ],
  REMOTE_AWAITED: [
    "The remote {remote} cannot be reached. Agents go on, and team tries again for ten minutes.",
    "To test the connection: git ls-remote --heads {remote}",
  ],
  RUN_OUT_OF_DATE: [
    "The remote of {run} cannot be reached. This clone knows only the state that it last fetched.",
    "When it is back, look again: team status --run {run}",
  ],
  PUSH_UNKNOWN: [
    "The connection to {remote} failed during a push, so this event of {run} may or may not be recorded.",
    "The same command, run again, finds out and goes on. First test the connection: git ls-remote --heads {remote}",
  ],
  PUSH_REFUSED: [
    "The push of {run} to {remote} did not go through.",
    "Mend what git reports, and run the same command again. To see the remote: git remote --verbose",
  ],
  RUN_MOVED: ["Another push has moved {run} since this one began.", "See where it stands now: team status --run {run}"],
  RUN_DELETED: [
    "The branch of {run} is gone from {remote}. This clone keeps what it had, and does not bring the run back.",
    "If that was a mistake, restore it from the clone that is furthest on: git push {remote} team/run/{run}",
  ],
  RUN_REWOUND: [
    "The branch of {run} on {remote} lacks commits that this clone has. It is not followed.",
    "See which, then restore the branch or start a new run: git log --oneline {commit}..{known}",
  ],
  RUN_FORGED: [
    "The branch of {run} on {remote} holds the commit {commit}, which breaks the run's rules. It is not followed.",
    "Reset the remote's branch to the commit before it. To see who made it: git show --stat {commit}",
  ],
  RUN_NOT_SHARED: [
    "{run} is on {remote}, but was not started with --shared, so only the clone that started it can work on it.",
    "To read its commits: git log --oneline refs/team/fetched/{run}",
  ],
  RUN_NOT_SERVED: [
    "{run} came from another machine, and its plan holds commands. They run here only if you name the run.",
    "If you trust it: team work {run}",
  ],
  ROLE_NOT_IN_RUN: ["{run} has no role {role}. It has: {known}.", "See its tasks: team status --run {run}"],
  LEFT_TO_OTHERS: [
    "{task} is ready, but {reason}. This worker waits for another to take it.",
    'To run it here, give --host or set "host" in .team-orchestrator/project.json.',
  ],
  REMOTE_BASE_MOVED: [
    "{branch} on {remote} has changed files of {run}, so a merge there would not be what was reviewed.",
    "Take it into the run; only those files are asked about again: team sync --base {commit} --run {run}",
  ],
  BEHIND_SHARED_BASE: [
    "{run} builds on a commit that your branch does not have yet.",
    "Pull, or merge that commit, and land again: git merge --no-edit {commit}",
  ],
  MERGED_ON_REMOTE: [
    "{run} is merged into {branch} on {remote} already.",
    "To get it, from that branch: git pull --ff-only {remote} {branch}",
  ],
  WORKFLOW_TOKEN_NEEDED: [
    "{run} changes a file under .github/workflows, and the token in use for {remote} may not.",
    "Push with a token that may write Workflows; for the shipped workers, store it as the secret TEAM_PUSH_TOKEN. Or do the task on your own machine: team work {run}",
  ],
  REMOTE_BRANCH_IN_THE_WAY: [
    "Runs live on branches under team/run/, which {remote} cannot hold beside a branch named team or team/run.",
    "Rename that branch on the server, or use another remote. To see it: git ls-remote --heads {remote} team team/run",
  ],
} as const;

export const phrases = {
  "start.shared": "It is shared on {remote}. To join it from any clone: team work {run}",
  "remote.silent": "The remote sent nothing for {seconds} s.",
  "usage.oneRun": "Name the one run to work on. A worker never chooses, since plans hold commands.",
  "usage.sharedNeedsPlan":
    "A run is shared from its start, so --shared needs a plan or a goal. To join one: team work RUN",
  "usage.pushAndSquash": "With --push the server does the merge, so choose a squash there.",
  "push.done": "{branch} is on {remote}, ready for a pull request.",
  "push.noBase": "{remote} has no branch that the run started from, so the merge was not tried.",
  "push.unpushed": "The pull request will also hold your commits that {base} on {remote} lacks: {count}",
  "push.description": "Its description: {file}",
  "push.open": "On GitHub: {command}",
} as const;
