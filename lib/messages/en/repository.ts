export const errors = {
  DISK_FULL: ["The disk is full. Nothing was recorded.", "Free some space, then run the same command again."],
  NOT_WRITABLE: [
    "A file or folder cannot be read or written. Nothing was recorded.",
    "Fix the permissions of the path above, then run the same command again.",
  ],
  LOCK_BUSY: ["Process {pid} is busy with the same thing, and holds {lock}.", "See what it is doing: ps -p {pid}"],
  GIT_MISSING: ["git is not on PATH.", "Install git 2.39 or newer."],
  GIT_FAILED: ["git {command} failed.", "Fix what git reports, then run the same command again."],
  GIT_LOCKED: ["Another git process holds {lock}, or died while it did.", "Find out which: team doctor"],
  NOT_A_REPOSITORY: [
    "{folder} is not inside a git working tree.",
    "Go to your project, or make this folder one: git init",
  ],
  NO_IDENTITY: [
    "git does not know who you are, and every event is a commit.",
    'Tell it: git config user.name "Your Name" && git config user.email you@example.com',
  ],
  OBJECT_MISSING: [
    "The repository lacks the object {oid}.",
    "If the clone is shallow, get the rest: git fetch --unshallow",
  ],
  BAD_OBJECT: ["The tree {oid} is malformed.", "Check the repository: git fsck"],
  UNKNOWN_REVISION: ["{revision} is not a commit of this project.", "See the recent ones: git log --oneline --all -20"],
  NOT_INITIALISED: ["This repository has no team project.", "Make one: team init"],
  FOREIGN_PROJECT: [
    "The state folder belongs to {project}, a project of another repository.",
    "Give this repository its own identity: team init",
  ],
  UNKNOWN_TEMPLATE: ["There is no template {name}. There are: {known}.", "Use the default: team init"],
  RUN_CHECKED_OUT: [
    "The branch of {run} is checked out in {folder}, so no event can move it.",
    "Free it: git -C {folder} switch --detach",
  ],
  BARE_REPOSITORY: [
    "{folder} is a bare repository, with no files checked out.",
    "Go to one of its working trees. To list them: git worktree list",
  ],
  PROJECT_ON_OTHER_BRANCH: [
    "What you have checked out has no team project, but the branch {branch} has one.",
    "To have the same project here too, run team init. Or go back: git switch {branch}",
  ],
  BRANCH_IN_THE_WAY: [
    "Runs live on branches under team/run/ and team/work/, which git cannot make beside your branch {branch}.",
    "Rename it; its commits and upstream stay: git branch -m {branch} {branch}-branch",
  ],
  REPOSITORY_MOVED: [
    "{folder} is a worktree of a repository that no longer has it at {gitDir}.",
    "If the repository was moved, go to its new place and run: team doctor --fix",
  ],
} as const;

export const phrases = {
  "init.committed": "Set up {project} and committed:",
  "init.unchanged": "{project} is set up already.",
  "init.next": "Next: team run --help",
  "init.detected": "Found {tools}. To change any of this, edit .team-orchestrator/project.json:",
  "init.install": "Each worktree is installed with: {command}",
  "init.check": "Work is checked with: {command}",
  "init.noChecks": 'No test or lint command was found. Name yours under "checks".',
  "init.linearHistory":
    'This history has no merge commits. To keep it so, set landing.style to "squash" in .team-orchestrator/project.json.',
} as const;
