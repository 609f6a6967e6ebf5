export const errors = {
  PATH_CLASH: ["{path} would be both a file and a folder.", "Rename one of them, then run the same command again."],
  NOT_READY: ["{task} cannot be claimed: {why}.", "See what can: team next --run {run}"],
  ALREADY_CLAIMED: ["{task} is claimed by {by}.", "See what else is ready: team next --run {run}"],
  GATE_NOT_CLAIMABLE: [
    "{task} is a gate. A person answers it; nobody claims it.",
    "See where it stands: team status --run {run}",
  ],
  WORKTREE_MISSING: [
    "The worktree {path} is gone.",
    "Free the task with team release, and claim it again. To find it: team status",
  ],
  WORKTREE_MOVED: [
    "The repository has moved, and the worktree of {task} is no longer at {path}. Nothing was changed.",
    "If you deleted it, run git worktree prune. Otherwise name its new folder, and try again: git worktree repair NEW_FOLDER",
  ],
  TOKEN_NEEDED: [
    "Outside an attempt's worktree, finish needs TASK and --token.",
    "Go to the worktree that claim printed. To list them: git worktree list",
  ],
  TOKEN_REFUSED: [
    "This is not the token of the open attempt at {task}.",
    "If that attempt is abandoned, free the task: team release {task} --run {run}",
  ],
  NOT_CLAIMED: ["Nobody holds {task}.", "See where it stands: team status --run {run}"],
  ATTEMPT_ENDED: [
    "Attempt {attempt} at {task} was released or cancelled. Its work is kept.",
    "See where the task stands: team status --run {run}",
  ],
  ALREADY_FINISHED: [
    "Attempt {attempt} at {task} was handed off already. Later edits are not part of it.",
    "See what is next: team status --run {run}",
  ],
  HANDOFF_REFUSED: [
    "The handoff of {task} was refused. The attempt is still open, with its files in place.",
    "Fix the above and finish again. To see its change: team diff {task} --run {run}",
  ],
} as const;

export const phrases = {
  OUT_OF_SCOPE: "{path} is outside the scope of {task}. Undo the change, or ask a person for team allow.",
  CONFIGURATION_PATH: "{path} configures hooks, hosts or agents, and the scope of {task} does not name it.",
  PROTOCOL_PATH: "{path} is git's or team's own state, which no task may use.",
  PATH_ENCODING: "The name of {path} is not valid UTF-8. Rename the file.",
  OUTSIDE_PROJECT: "{path} is outside the project. Paths start at its root; team import brings a file in.",
  REVIEW_DOCUMENT: "{path} is the document of the review {task}, which alone may write it.",
  SUBMODULE:
    "{path} is a submodule or a nested repository, which no task may change. If you made it with git init, delete the .git inside it.",
  NESTED_PROJECT: "{path} belongs to another project or repository inside this one.",
  LINK_OUTSIDE: "{path} is a link that may lead outside the project.",
  LINK_PROTECTED: "{path} is a link to {target}, which is protected.",
  CASE_TWIN: "{path} differs from another path only by letter case, which some file systems cannot keep apart.",
  OUTPUT_MISSING: "The output {path} is missing, or git ignores it.",
  PIN_CHANGED:
    "{path} has changed since this attempt began. Start again from the new files: team release {task} --run {run}",
  BLOCKED_WITH_CHANGES: "A blocked result cannot deliver changes.",
  VERDICT_MISSING: "{task} is a review, and needs a verdict: pass, rework or blocked.",
  VERDICT_NOT_ALLOWED:
    "{task} is not a review, so it cannot ask for rework. If it cannot go on, its verdict is blocked.",
  ISSUES_MISSING: "The verdict rework needs at least one issue.",
  ISSUE_TARGET: "An issue names {task}, which is not work that this review can send back. It can: {choices}.",
  CHECK_FAILED: "The check failed with exit code {exit}: {command}",
  CHECK_REWRITES:
    "The checks change {paths} each time they run, so they never pass on what would be handed off. Make them leave those files alone, or have git ignore the files.",
  CHECK_NOT_RUN: "The check was not run: {command}",
  REGENERATE_FAILED: "Rebuilding a shared file failed with exit code {exit}: {command}",
  HOOK_FAILED: "The project's pre-commit hook refused the change.",
  CANNOT_STAGE: "git cannot add some of the worktree's files.",
  MORE_IN_FOLDER: "The same holds for {count} more at {folder}",
  MORE_PROBLEMS: "There are {count} more of that kind.",
  "brief.omitted": "[{count} characters left out]",
  NOTHING_DONE:
    "{task} changed no file and gave no reason. Do the work or, if nothing needs to change, say why in the summary.",
  SECRET_IN_FILE:
    "{path} holds the value of {name} from {file}, which must not be committed. Read the value at run time, or use a made-up one.",
  SECRET_IN_RESULT: "The result holds the value of {name} from {file}, which must not be committed. Leave it out.",
  IGNORED_SOURCE:
    "git ignores {path}, so it would not be handed off, yet your change mentions it. To deliver it, move it, mend .gitignore, or run: git add --force -- {word}. To leave it out, finish again.",
  OUTPUT_IGNORED:
    "git ignores {path} because of the rule {rule}, so nothing written there could be handed off. Choose another path, or change that rule and commit it.",
  "finish.unchanged": "It changed nothing: {summary}",
  "finish.ignored": "Not handed off, because git ignores them. Copies are in {folder}",
  "finish.leftByChecks": "Not handed off, because only a check wrote them:",
  "release.unsaved": "git cannot read its worktree, so nothing was saved. The files are still in {folder}",
  "report.unchanged": "changed nothing",
  "report.unchangedTasks": "Changed nothing:",
  "stage.inSubmodule": "{path} has changed inside a submodule. Undo that, or commit and push it there.",
  "claim.done": "Claimed {task}, attempt {attempt}.",
  "claim.next": "Read the sheet, do the work, then: {command}",
  "finish.reworked": "Sent back: {tasks}",
  "finish.runState": "The run is {state}. To see it: team status --run {run}",
  "release.done": "Released {task}.",
  "release.notHeld": "Nobody holds {task}.",
  "release.saved": "Its work is on the branch {branch}",
  "clean.removed": "Removed:",
  "clean.kept": "Kept:",
  "clean.open": "in use",
  "clean.undelivered": "holds undelivered work",
  "clean.nothing": "Nothing to clean.",
} as const;
