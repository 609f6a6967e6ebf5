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

  SETTINGS_UNREADABLE: [
    "{file} cannot be edited safely. Nothing was written.",
    "Fix the line above, then run the same command again.",
  ],
  TOML_BY_HAND: [
    "The MCP servers in {file} are written in a form that cannot be edited in place. Nothing was written.",
    "Add or remove the server named team by hand, then run the same command again.",
  ],
  SETUP_OUTSIDE: [
    "{file} leads to {target}, outside this project. Nothing was written.",
    "Replace the link with a file or folder of the project's own, then run the same command again.",
  ],
  NOT_A_TOOL_CALL: ["The input is not a tool call in JSON.", "See how it is used: team guard --help"],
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

  SETTINGS_SYNTAX: "The syntax is wrong here ({cause}).",
  SETTINGS_SHAPE: "{where} must be a JSON {type}.",
  SETTINGS_KEY_TWICE: "The key {key} is there twice.",
  MARKERS_UNPAIRED: "It must have one line {begin} and, after it, one line {end}, or neither.",
  FILE_KEPT: "Left alone, since you wrote or edited it. Once it is deleted, team setup writes its own.",
  ENTRY_KEPT: "{where} has an entry for team that team setup did not add. It is left alone.",
  PROGRAM_NOT_FOUND:
    "{host} will not find the program {program}. Put it on PATH, or name it: team setup {host} --program PATH",
  READ_ONLY_AGENT: "The role of {agent} changes no file. Put any document in your reply.",
  OUTSIDE_WORKTREE: "{path} is not in this attempt's worktree. Work in {worktree}.",
  "guard.denied": "team denied this edit. Do not make it another way.",
  "setup.created": "created",
  "setup.updated": "updated",
  "setup.removed": "removed",
  "setup.done": "Set up {host}:",
  "setup.undone": "Took out the set-up of {host}:",
  "setup.dryRun": "Nothing was written. For {host}, these would be:",
  "setup.current": "The set-up of {host} is up to date.",
  "setup.nothing": "There is no set-up of {host} to take out.",
  "setup.commit": "Commit these changes: agents' worktrees and other clones see only what is committed.",
  "setup.next.claude":
    "Start Claude Code here, approve the MCP server named team, and type: /team-manager YOUR REQUEST",
  "setup.next.codex":
    "Start Codex here and trust the project. Trust the hook with /hooks, or Codex skips it. Then type: $team-manager YOUR REQUEST",
  "setup.next.gemini":
    "Start Gemini CLI here, trust the folder, enable the new agents, and ask it to use the team-manager skill.",
  "setup.next.workbuddy":
    "Open this folder in WorkBuddy, trust the MCP server named team, and ask it to use the team-manager skill.",
  "setup.next.opencode": "Start opencode here, and ask it to use the team-manager skill.",
} as const;
