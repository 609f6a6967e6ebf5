export const errors = {
  PORT_UNAVAILABLE: ["Port {port} is in use, or not open to you.", "Let team choose a free one: team ui"],
  REQUEST_REFUSED: [
    "This request did not come from the dashboard's own link.",
    "Open the whole link that team ui printed. Each start makes a new one.",
  ],
  QUESTION_CHANGED: [
    "{run} no longer asks the question that was shown. Nothing was recorded.",
    "See what it asks now: team status --run {run}",
  ],
  DRAFT_UNDER_WAY: [
    "The dashboard is drafting another goal.",
    "Run or discard that one under New goal, then try again.",
  ],
  DRAFT_MOVED_ON: ["The draft no longer asks this. Nothing was done.", "See what it asks now under New goal."],
  BAD_REQUEST: ["The dashboard cannot read this request.", "Reload the page, then try again."],
  OUTPUT_EXISTS: [
    "{file} exists, so it was left as it is.",
    "Choose another name, or add --force to replace it. To see it: cat {file}",
  ],
  OUTPUT_IS_FOLDER: ["{file} is a folder.", "Give --output the name of a file."],
} as const;

export const phrases = {
  "span.seconds": "{seconds} s",
  "span.minutes": "{minutes} min {seconds} s",
  "span.hours": "{hours} h {minutes} min",

  "heading.tasks": "Tasks",
  "heading.reviews": "Reviews",
  "heading.approvals": "Approvals",
  "heading.files": "Files",
  "heading.unresolved": "Unresolved",
  "heading.changes": "Changes",
  "column.task": "Task",
  "column.role": "Role",
  "column.state": "State",
  "column.attempt": "Attempt",
  "column.outcome": "Outcome",
  "column.summary": "Summary",
  "column.by": "By",
  "column.words": "Words",
  "column.where": "Where",
  "column.file": "File",

  "graph.stage": "Stage {number}",
  "graph.failed": "failed",
  "graph.reworkTo": "rework to {task}",
  "usage.port": "--port takes a number up to 65535, not {value}.",
  "usage.watchJson": "--watch prints many times and --json prints one value. Choose one.",
  "watch.footer": "Following the run. Ctrl-C stops.",
  "ui.serving":
    "The dashboard is at {url}\nWhoever has this link can start agents, approve and land as you. Ctrl-C stops it.",
  "ui.wrote": "Wrote {file}",
  "ui.checkRecord": "Check this record in any clone:",
  "ui.progress": "{done} of {total} done",

  "diff.noNewline": "No newline at end of file",

  "picker.title": "Call a role",
  "diff.wholeChange": "The whole change:",
  "usage.ending": "This command writes no {ending} files. It writes: {known}",
} as const;
