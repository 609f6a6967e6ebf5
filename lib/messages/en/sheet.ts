export const sheet = {
  "sheet.title": "{task}, attempt {attempt}",
  "sheet.goal": "Goal",
  "sheet.partOf": "This is one task of a run whose goal is: {goal}",
  "sheet.onlyYours": "Do only this task. The rest of the work is not yours.",
  "sheet.source": "It comes from this item: {source}",
  "sheet.instruction": "The person's own words",
  "sheet.acceptance": "Acceptance",
  "sheet.issues": "Issues to fix",
  "sheet.issueAt": "{id} at {place}: {message}",
  "sheet.answers": "Answers from the person",
  "told.title": "What the person has said since",
  "told.obey": "Where this differs from the rest of the sheet, the person's latest words hold.",
  "told.judge": "Judge the work by this too. Where it differs from the goal, the person's latest words hold.",
  "told.toOther": "To {task}:",
  "told.followUp": "As a follow-up, for {task} to do:",
  "told.followsTitle": "A follow-up",
  "told.follows":
    "The goal above is the person's own words about work that {task} and others have delivered. That work is in your folder. Build on it, and change only what these words call for.",
  "told.editsTitle": "The person's own edits",
  "told.editsKeep": "The person has edited these files by hand. Keep those edits, unless they tell you otherwise:",
  "told.editsJudge": "The person has edited these files by hand, on purpose. Review those edits like any other:",
  "told.now": "The person says this while you work. Keep what you have done, take it into account, and go on:",
  "session.continued":
    "Your work on this task was interrupted, and goes on now. The folder has changed, and your saved edits are in the new one. Use no path from before.",
  "sheet.question": "Question: {text}",
  "sheet.answer": "Answer: {text}",
  "sheet.more": "… and {count} more",
  "sheet.role": "Your role: {role}",
  "sheet.governance": "Rules of this project",

  "earlier.title": "Earlier attempts",
  "earlier.ended": "Attempt {attempt} ended as {outcome}:",
  "earlier.raised": "It raised:",
  "earlier.withdrawn": "The work of attempt {attempt} was withdrawn because what it built on changed.",
  "earlier.reuse": "Reuse what still fits: {command}",
  "earlier.carried": "If it left unfinished work on this machine, that is already in your worktree. Go on from there.",
  "earlier.saved": "Its unfinished work is saved on the branch {branch}.",
  "earlier.left":
    "Its edits to these files are not in your worktree. Redo them where the file has changed since; where it is outside your scope, ask for it again:",
  "earlier.failure": "What failed before this attempt",

  "upstream.title": "Upstream results",
  "upstream.person": "a person",
  "upstream.fact": "Fact {name}: {value}",
  "upstream.risk": "Risk: {text}",
  "upstream.question": "Open question: {text}",

  "review.work": "Work under review",
  "review.judge":
    "Judge it against what each task was asked for. What a task reports is its own claim, so confirm it in the files.",
  "review.goal": "It was asked to do this:",
  "review.acceptance": "Its acceptance criteria:",
  "review.checks": "team ran these checks on exactly the files that it handed off:",
  "review.passed": "{command}: passed",
  "review.failed": "{command}: failed with exit code {exit}",
  "review.unchecked": "No check ran on this work, so nothing shows yet that it runs.",
  "review.suggested": "The planner also suggested these commands, which team did not run:",
  "review.requests":
    "It asked for paths beyond its planned scope, and no person saw the request. Judge whether it needed them:",
  "review.report": "It reports:",
  "review.criteria": "Criteria to answer",
  "review.answerEach":
    "Give each of these an entry in `criteria`, with whether it is met and what shows it. A `pass` needs them all met.",
  "review.evidence": "What you read or ran that shows it",
  "review.files": "Files under review",

  "change.title": "The change",
  "change.soFar": "The change so far",
  "change.inFile": "The whole diff is in {file} in your worktree, source first.",
  "change.byGit": "Git shows it too: {command}",
  "change.summarised": "These changed too, and are not shown here. The diff of each is in {file}, from the line given:",
  "change.row": "{path}: {kind}, +{added} -{removed}, line {line}",
  "change.binary": "{path}: binary, from {before} to {after} bytes",
  "change.source": "source that did not fit here, so read it there",
  "change.lock": "lock file",
  "change.generated": "generated",
  "change.since": "Since you passed it",
  "change.passedBefore": "You passed this work in attempt {attempt}. Since then it has changed:",

  "read.first": "Read first",
  "read.only": "Read only these",
  "read.onlyNote": "Work from these files and those in your scope. If you need another, report that you are blocked.",
  "read.isolated": "Your worktree holds no other file of the project.",
  "read.then": "Then read whatever else the task needs.",
  "read.scope": "The files in your scope that the goal concerns, and their tests",
  "read.absent": "{path} (absent)",

  "scope.title": "Scope",
  "scope.only": "You may change only:",
  "scope.exclusion": "A leading ! excludes.",
  "scope.none": "You may change no file.",
  "scope.outputs": "These must exist when you finish:",
  "scope.askByTool":
    "If the work needs another path, call `request_paths` before you change it. Do not work around a missing path.",
  "scope.askByBlocking": "If the work needs another path, report that you are blocked and name the path.",
  "scope.askByHand": "If the work needs another path, the person can add it: {command}",

  "checks.title": "Checks",
  "checks.required": "team runs these on what you hand off, and refuses it unless they pass:",
  "checks.suggested":
    "The planner suggests these too. team does not run them, so read each, and run it yourself if it is sound:",

  "conflicts.title": "Conflicts",
  "conflicts.sides": "See the run's side of a file with {ours}, and the base's with {theirs}.",
  "conflicts.unmarked":
    "Where a file is binary, moved or deleted on one side, it has no markers and git has merely left one version in place. Decide each of those too, and say in your summary what you chose.",

  "finish.title": "How to finish",
  "finish.byHand":
    "Write your result as JSON to {result}, then run `team finish` in this worktree. Without `team`, commit the result file with the rest of your work: that `git commit` is the handoff, and fails with the reasons if it is refused. For example:",
  "finish.byExit":
    "Write your result as JSON to {result}, and end. team then checks your work and commits it, so you need not commit. For example:",
  "finish.byAnswer":
    "End by giving your result as your structured output. team then checks your work and commits it, so do not commit, write a result file or run `team`. For example:",
  "finish.did": "What you did",
  "finish.found": "What you found",
  "finish.wrong": "What is wrong",
  "finish.subjectForm": "TYPE(SCOPE): what changes",
  "finish.subject":
    "`subject` is the subject of your commit, in at most 72 characters. Its TYPE says what the change is to the project's users: feat, fix, docs, test, refactor, perf, build, ci or chore. `summary` is for the reviewer and for later tasks.",
  "finish.unchanged": "If nothing needs to change, say why in `summary`.",
  "finish.verdict":
    "The verdict is `pass` or `rework`. A `rework` needs at least one issue, and the issues are all that the implementer is told.",
  "finish.facts": "Later tasks depend on these facts, so report each as it truly is: {facts}.",
  "finish.blocked":
    'If you cannot go on without a decision, do not guess: give `"verdict": "blocked"` and your `"questions"`.',
  "finish.refused": "Your result was refused",
  "finish.mend": "Your files are as you left them. Mend this, then give your whole result again.",

  "session.intro": "You have one task of the run {run}. Its sheet follows. Your working directory is {worktree}.",
  "session.resumed":
    "This is a new handoff. It replaces every earlier sheet in this session, whose folders are gone. Read files afresh.",
  "session.title": "How this session works",
  "session.unwatched":
    "Nobody may be watching. What is not permitted is denied, and trying again will not change that.",
  "session.noShell": "You cannot run commands.",
  "session.sandboxed":
    "Your shell runs any command, in a sandbox that has no network and cannot change the project outside your working directory. Start a server and its client in one command.",
  "session.listed":
    "Your shell runs only the commands below, where * stands for any arguments or none. Each part of a pipe or an && must be one of them.\n\n{commands}",
  "session.gitReads":
    "Git can only read here. Move and delete files with `mv` and `rm` (without -f), and restore one with `git show HEAD:FILE > FILE`.",
  "session.noPorts":
    "Nothing in your shell can listen on a port, so a test that does will fail there through no fault of the code.",
  "session.tools": "The MCP server `team` gives you these tools. Search for one if you do not see it.",
  "session.request_paths": "`request_paths` asks for paths outside your scope.",
  "session.run_checks": "`run_checks` runs your checks outside the sandbox, as the handoff will.",
  "session.install_dependencies":
    "`install_dependencies` installs what the manifest names. To add a dependency, edit the manifest and call it. It also updates the lock file, which you may hand off with its manifest.",
  "session.ask_person": "`ask_person` is for a decision that only the person can make.",
  "session.readOnly": "Change no file yourself.",
  "session.scratch": "You deliver no change: whatever your commands leave in the worktree is thrown away.",
  "session.documents": "Give each document that your scope names in `documents`, with its path and its whole text.",

  "workflow.points": "Findings and challenges to resolve",
  "workflow.resolve": "Give each an entry in `resolutions`: what you did about it, or why you did nothing.",
  "workflow.handoff": "Your handoff",
  "workflow.fields": 'Give each of these in `fields`. Write "none" where there is nothing to say.',
  "workflow.receivers": "`handoffTo` names the next role, one of: {roles}.",
  "workflow.next": "In the plan, these follow you:",
  "workflow.resolution": "How it was resolved",
  "workflow.doubt": "What you doubt",
  "workflow.finding": "One piece of advice",
  "workflow.advice": "Your advice",
  "workflow.advise": "You advise {tasks}. Put each piece of advice in `findings`; your caller must answer every one.",
  "workflow.changed": "So far the run has changed:",
  "workflow.challenge": "Challenge what you were given",
  "workflow.raise": "Raise at least one question in `challenges`. Its `about` names an upstream file or task, such as:",
  "workflow.settle":
    "Settle each yourself, from the code and the documents, and give its `resolution` and its `verdict`.",
  "workflow.documents": "Documents",
  "workflow.skeleton": "{path} needs this front matter, and text of your own in each section:",
  "workflow.others": "If you change one of these, it must have:",
  "workflow.form": "{files}: front matter {keys}; sections {headings}",
  "workflow.none": "none",
  "workflow.stuck": "Why you cannot go on",
  "workflow.settlements":
    "Give a challenge or resolution the verdict `accept` once it is settled, whether or not you took the advice: that lets the work go on. `request-changes` needs your own verdict to be {verdicts}, and `escalate` needs `blocked`.",
  "workflow.reworkOrBlocked": "`rework` or `blocked`",
  "workflow.arbiter": "A blocked result goes to {role} first, and needs these `fields` only:",
  "workflow.example": "For example:",
  "workflow.escalated": "Escalated by {task}",
  "workflow.itsGoal": "Its goal: {goal}",
  "workflow.issue": "Issue: {text}",
  "workflow.decide":
    "Your summary is the decision, and goes on every later sheet. If it is not yours to make, report that you are blocked, and the person is asked.",
  "workflow.callResolver":
    'If you cannot make a check pass, give `"verdict": "blocked"` with `"checksFail": true`, and say in `summary` what you tried. That needs no `fields`. {role} then looks at your work, and you go on with its findings.',
  "workflow.stranded": "The failing checks of {task}",
  "workflow.diagnose":
    "Your worktree holds its unfinished work. Find out why these fail. You need not make them pass, and you deliver no file:",
  "workflow.rulings": "Decisions on escalations",
  "workflow.ruling": "{role}, on what {task} raised:",
} as const;
