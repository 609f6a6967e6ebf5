export const errors = {
  COMMIT_REFUSED: [
    "The commit was refused. Your files are as you left them.",
    "Fix the above, stage the fix and commit again. To see what is staged: git diff --cached --stat",
  ],
  STATE_COMMIT_REFUSED: [
    "The commit was refused, because only team changes the records of a run.",
    "Take them out of the commit: git restore --staged ':/.team-orchestrator/*/RUN-*'",
  ],
  COMMIT_ON_RUN: [
    "This is the branch of {run}, where every commit is an event that team writes.",
    "Leave it, with your changes: git switch --detach",
  ],
  MESSAGE_REFUSED: ["The commit message has trailers that only team writes.", "Commit again without those lines."],
  RESULT_TOO_LATE: [
    "Attempt {attempt} at {task} was released or cancelled, so its result cannot be handed off.",
    "To commit the work without it: git restore --staged -- :/{path}",
  ],
  MERGE_UNDER_WAY: [
    "A merge, cherry-pick or revert is under way, so team cannot commit its files.",
    "Finish or abort it, then: team init",
  ],
} as const;

export const phrases = {
  RUN_STATE_EDITED: "{path} is a record of a run, and was changed by hand.",
  COPIED_FILE_STAGED: "{path} was copied into this worktree and must not be committed: git restore --staged -- {word}",
  TRAILER_NOT_YOURS: "{trailer} is not true of this commit.",
  LEFT_OUT: "{path} has changes that are not in this commit. Undo them, or hand them off too: git add -- {word}",
  HOOKS_SKIPPED:
    "The project's pre-commit hook has not seen {commits}. To commit all the work at once: git reset --soft {claim}",

  "hooks.method.shims": "The git hooks are installed in {folder}.",
  "hooks.method.husky": "The git hooks are installed, as one line in each of husky's scripts.",
  "hooks.method.forwarding":
    "The git hooks are installed. In this repository alone, git now uses {folder}, whose hooks go on to call the project's.",
  "hooks.method.off": "No git hook runs here, because core.hooksPath is {folder}. Work is still judged by team finish.",
  "hooks.missing": "The git hooks are not installed. To install them: team hooks install",
  "hooks.removed": "Removed team's git hooks. The project's own are as they were.",
  "hooks.toCommit": "Changed, and yours to commit:",
  "hooks.on": "installed",
  "hooks.off": "not installed",
  "hooks.project": "the project's: {path}",
  "hooks.mended": "team: a new hook had replaced one of team's. Both run now; the new one is in {folder}-before-team.",
  "hooks.submitted": "The result is submitted. The dispatcher finishes the attempt when you exit.",
  "hooks.unknownAction": "{action} is not one of install, uninstall and status.",
  "hooks.unknownHook": "team has no part in the hook {hook}.",
  "validate.skipped": "Not checked, being no plan, result, role, artifact or project file: {files}",
  "hooks.huskyAbsent":
    "Husky is not installed in this checkout, so git runs no hook for your own commits. Agents' work still goes through the hooks. To install it: npx husky",
  "hooks.asOnBranch": "Run again as if on your branch {branch}:",
} as const;
