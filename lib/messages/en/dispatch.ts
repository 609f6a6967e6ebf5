export const errors = {
  RUN_BUSY: ["Process {pid} is already dispatching {run}.", "Follow it: team status --run {run}"],
} as const;

export const phrases = {
  "idle.claimed": "{task} was claimed in this clone, and is still open in {worktree}",
  "idle.refused": "The work on {task} was refused, and is still in {worktree}",
  "idle.log": "Its agent's output: {log}",
  "idle.allow": "To accept the files outside its scope: {command}",
  "idle.finish": "To hand it off: {command}",
  "idle.release": "To give it up: {command}",
  "idle.movedBase":
    "{branch} has commits that the run does not see. If they mend this, bring them in first: team sync --run {run}",
  "progress.started": "started ({host})",
  "progress.finishing": "checking its work",
  "progress.stopped": "stopped",
  "progress.failed": "failed",
  "progress.refused": "refused",
  "progress.outdated": "starts again",
  "progress.files": "files changed: {count}",
  "progress.reworked": "sends back {tasks}",
  "report.files": "Files delivered:",
  "report.deleted": "deleted",
  "report.verdicts": "Verdicts:",
  "report.approvals": "Approvals:",
  "report.unresolved": "Unresolved:",
  "report.denied": "Tool calls that were denied:",
  "report.more": "… and {count} more",
  "report.interrupted": "Interrupted. The agents were stopped and their work is saved.",
  "report.heldElsewhere": "Others hold {tasks}, and nothing else is ready.",
  "report.unassigned": "Ready, but nothing here can run them:",
} as const;
