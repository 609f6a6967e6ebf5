export const errors = {
  HISTORY_MISSING: [
    "This clone lacks the events of {run}, as after a squash or in a shallow clone, so it cannot show that.",
    "Fetch the run's branch or the whole history, if a remote has them. What is known here: team status --run {run}",
  ],
  UNKNOWN_PINS: [
    "{task} has never shown pins whose digest starts with {digest}. A digest needs at least 8 characters.",
    "See what changed since the last answer: team diff {task} --run {run}",
  ],
  FILE_TOO_LARGE: [
    "{path} has over {most} MB, which is too much to show.",
    "Read it with git: git cat-file blob {oid}",
  ],
} as const;

export const phrases = {
  "since.words": "What was said last time:",
  "since.changed": "Changed since {when}:",
  "since.unchanged": "Nothing has changed since {when}.",
  "since.approved": "it was approved",
  "since.rejected": "it was rejected",
  "since.pass": "it last passed",
  "since.rework": "it asked for changes",
  "since.shown": "it was shown before",
  "stat.added": "new",
  "stat.deleted": "deleted",
  "stat.renamed": "renamed",
  "stat.generated": "generated",
  "stat.lock": "lock file",
  "stat.large": "large",
  "stat.binary": "binary",
  "stat.mode": "mode {before} → {after}",
  "stat.total": "Files changed: {count}, +{added} −{removed}",
  "column.change": "Change",
  "stat.leftOut": "Too much to show here. See it with team diff --run {run}",
  "stat.none": "No file is changed.",
} as const;
