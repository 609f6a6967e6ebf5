export const errors = {
  RUN_LANDED: ["{run} has landed, and takes no more events.", "See what it did: team log --run {run}"],
  SYNC_BUSY: [
    "{run} cannot take in its base while these are under way: {tasks}.",
    "Let them end first: team run --run {run}",
  ],
  WRONG_BRANCH: ["You are not on a branch that {run} can land on.", "Go to its base: git checkout {branch}"],
  BASE_GONE: [
    "No branch is left that {run} could land on.",
    "Make one from the commit that it builds on: git switch --create {branch} {commit}",
  ],
  PROJECT_DROPPED: [
    "Your branch no longer has the project's settings, without which {run} cannot land.",
    "Bring them back: git checkout {commit} -- :/.team-orchestrator ':!/.team-orchestrator/*/RUN-*' && team init",
  ],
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
    "{run} was started by an earlier release, whose runs take no words or edits from a person, and no --branch.",
    "It can still finish, land or be pushed as it is. For its next step: team status --run {run}",
  ],
  CHANGE_REFUSED: [
    "These changes cannot join {run}. Nothing was recorded.",
    "Undo them where they were made, and commit them to your own branch. To see the run: team status --run {run}",
  ],
  RUN_REVERTED: [
    "{run} landed and was then reverted, so it is over.",
    "To do the work again, run its goal or plan again. To see what it did: team log --run {run}",
  ],
  RUN_MOVED_ON: [
    "{run} changed while it was being checked, so nothing was landed.",
    "Go on with it: team run --land --run {run}",
  ],
  LAND_CHECKS_FAILED: [
    "The checks fail on {run} together with the branch, so nothing was landed. The run has taken in the branch, and has the failure to mend.",
    "Let it do that, and land: team run --land --run {run}",
  ],
  LAND_UNCHECKED: [
    "Landing {run} takes these checks. They would run its code here, and this clone has not agreed to work on it.",
    "If you trust the run: team run --land --run {run}",
  ],
  LAND_MESSAGE_REFUSED: [
    "The project's {hook} hook refused the landing's message, so nothing was landed.",
    'Give a message that it accepts, such as: team land --run {run} -m "chore: land the run"',
  ],
  BASE_UNPUSHED: [
    "{run} must take in your branch. It is published, and would publish commits that only this clone has.",
    "Push them first, or agree to that: team sync --run {run}",
  ],
  UPSTREAM_AHEAD: [
    "The upstream of your branch has commits that you have not pulled: {count}. The run is checked without them.",
    "Pull before you push, and run your tests on the result: git pull --rebase",
  ],
  BAD_BRANCH_NAME: [
    "{branch} cannot be the branch of a pull request for {run}.",
    "Choose another name: team land --push --branch {other} --run {run}",
  ],
  BRANCH_TAKEN: [
    "The remote's branch {branch} holds commits that {run} cannot build on. Nothing was pushed.",
    "Choose a new name: team land --push --branch {other} --run {run}",
  ],
  PULL_REQUEST_WAITS: [
    "{run} has taken in what is on {branch}, and has work or reviews to do before it is pushed again.",
    "Go on with it: team run --run {run} && team land --push --run {run}",
  ],
  HOLDS_DROPPED_COMMITS: [
    "The branch of {run} holds commits that its base has dropped, and a push would bring them back.",
    "Push only its changes: team land --push --branch {branch} --run {run}",
  ],
} as const;

export const phrases = {
  "run.landed": "landed",
  "sync.done": "Merged the base into the run.",
  "sync.same": "The run holds all of its base already.",
  "sync.conflicts": "A new task resolves the conflicts in: {paths}",
  "land.done": "Landed {run} on {branch} as {commit}.",
  "land.already": "{run} has landed already.",
  "run.reverted": "reverted",
  "land.checking": "Checking {run} together with the branch: {commands}",
  "queue.landed": "{run} has landed.",
  "queue.syncing": "{run} takes in the branch, which has moved.",
  "queue.mending": "{run} fails the checks together with the branch. It steps aside to mend that.",
  "land.install": "The run changed {paths}. Your checkout may need its dependencies installed again.",
  "land.mendAlone": "The run cannot land, because these checks fail on its files. Make them pass.",
  "land.mendTogether":
    "The run cannot land, because these checks fail on its work together with newer commits of the base. Your files now hold those commits (git log -p {range}). Make the work fit them, and do not undo them.",
  "land.checked": "These checks passed on the merged files: {commands}",
  "land.failingBefore": "These checks fail, as they did before the landing: {commands}",
  "land.dropped-commits": "It is one commit, because the run's history holds commits that its base has dropped.",
  "land.pull-rebase": "It is one commit, because you pull by rebasing, which would meet the run's conflicts again.",
  "land.keepMerge":
    "The run resolved conflicts, which a plain rebase would meet again. To pull: git pull --rebase=merges",
  "push.runBranch": "This is the run's own branch, which takes no other commits. For one that does, add --branch NAME.",
  "queue.empty": "No run is open.",
  "queue.held": "{run} was held back.",
  "queue.total": "Landed {landed} of {count} runs.",
  "usage.squashAndMerge": "Give either --squash or --merge.",
  "usage.branchNeedsPush": "--branch names the branch that --push pushes.",
  "usage.pushNeedsBranch": "The run's own branch is pushed as it is. For --squash or --message, add --branch NAME.",
} as const;
