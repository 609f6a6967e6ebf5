export const errors = {
  BAD_ARGUMENTS: ["The values do not fit the tool or its form.", "Fix what the detail names, and call the tool again."],
  CANNOT_ASK: [
    "This is the person's decision, and this MCP client cannot show them a form. Nothing was recorded.",
    "Show them the detail. If they agree, they can say so in a terminal:",
  ],
  NOT_DECIDED: [
    "The person did not agree, or the client closed the form. Nothing was recorded.",
    "Wait for them, and do not ask again unprompted. They can also decide in a terminal:",
  ],
  ANSWER_OUTDATED: [
    "What the form showed changed while it was open, so the answer was not recorded.",
    "Call the tool again, which shows the person what holds now.",
  ],
  NO_GATE_WAITING: ["No gate of {run} is waiting for an answer.", "See where it stands: team status --run {run}"],
} as const;

export const phrases = {
  "mcp.planOrFile": "Give either plan or file.",
  "mcp.allowNeeds": "allow needs a task, and from 1 to {most} paths.",
  "form.decision": "Your decision",
  "form.words": "Your words (to reject: what must change)",
  "form.answer": "Your answer",
  "form.to": "The task to send back, if any",
  "form.rounds": "More rework rounds (default 1)",
  "form.pins": "Your answer covers exactly these files, with the digest {digest}:",
  "form.noPins": "It pins no file.",
  "form.patchCut": "[The diff is cut short here. The command above shows all of it.]",
  "form.paused": "{run} is paused: {goal}",
  "form.allow": "May attempt {attempt} at {task} of {run} also change these paths?",
  "form.land": "Merge {run} into {branch}? Its goal: {goal}",
  "form.sync":
    "Merge your branch into {run}? Reviews and approvals of files that this changes are asked again. Its goal: {goal}",
  "form.replan": "May {run} take the plan in {file} ({digest})? It asks less than the plan that it has:",
  "form.cancel": "End {run} for good? Its work is kept on its branches. Its goal: {goal}",
} as const;
