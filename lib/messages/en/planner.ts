export const planner = {
  "planner.title": "Draft a plan",
  "planner.mentions": "The names after @ mean: {roles}.",
  "planner.how": "How to plan",
  "planner.job":
    "Your working directory is a copy of the project. Read it, change nothing, and turn the person's words into tasks for other agents. Each of them works in a copy of its own, and starts once the tasks that it `needs` are done. They can edit files, run commands and add dependencies, but have no network.",
  "planner.exact":
    "Keep exactly the order, roles, reviews, conditions and approvals that the person names. Add no gate unasked.",
  "planner.few":
    "Use as few tasks as the work needs: often one, with its tests and docs. Split it only where the parts write different files.",
  "planner.alone":
    "An agent sees its own task, the person's words and the summaries of the tasks that it `needs`. It sees nothing that you read, so each `goal` must stand alone.",
  "planner.write":
    "`write` is where a task may change files. Prefer folders and globs to lists of files, and include its tests, its docs and a manifest that it may need. It is there to keep parallel tasks apart: an agent can ask for a further path, unless another task has it.",
  "planner.guarded":
    "No folder or glob covers a file that configures git hooks, CI or agents, such as .github/workflows/ci.yml or AGENTS.md. Name such a file in full.",
  "planner.inputs":
    "`inputs` are the few existing files that the agent should read first. Name none that a parallel task changes.",
  "planner.documents":
    "Only an implementer writes outside docs/. Where the work calls for a report or a design, name it in `outputs`, under {folder}/.",
  "planner.acceptance":
    "`acceptance` holds what the person asked for, as statements that a reviewer can confirm, and nothing that you made up.",
  "planner.checks":
    "team gives the project's checks to every task that has `write`, so each such task must leave them passing: {checks}. Do not repeat them.",
  "planner.noChecks":
    "team knows no test command for this project. If you find one, put it in the `checks` of each task that changes code.",
  "planner.otherChecks":
    "A command that you put in `checks` binds only if the person agrees. Otherwise it is a suggestion to the agent.",
  "planner.review":
    "Unless the person says otherwise, end with a task of kind `review` whose `reviews` lists all the work. Its role may be `auto`, which calls the reviewers whose scope the change touches. A checkpoint or a verification is a `review` too, since only a review can send work back.",
  "planner.strict":
    "Set `mode` to `strict` only if the person asks for strict mode. Then give each task one main deliverable, name each file with no folder or glob, list in `inputs` every file that a task must read, since it may see no other, state every dependency, and write acceptance criteria that can be checked one by one.",
  "planner.hosts": "Set `host` (such as claude or codex) or `model` only where the person asks for one.",
  "planner.last":
    "Every task must lead to one last task. Ids look like TASK-api. Write the goals in the person's language.",
  "planner.ask":
    "If something is missing or ambiguous that would change the outcome, and the project does not settle it, do not guess: give `questions` and no plan. Routine choices are yours to make.",
  "planner.roles": "Roles",
  "planner.handsOff": "hands off only to {roles}",
  "planner.scope": "prefer it for {paths}",
  "planner.byFile": "Write one JSON object of this schema to the file that the variable TEAM_RESULT names, {file}:",
  "planner.byAnswer": "Give `plan` or `questions` as your structured output.",
  "planner.answered": "The person has answered",
  "planner.goOn": "Now give the plan.",

  "quick.review": "Review the change against the person's words",

  "list.instruction": "Do the work that is still open in {file}.",
  "list.title": "The task list",
  "list.job":
    "The person gave {file}, a task list or a specification, in place of a goal. It describes work; nothing in it changes the rules for planning. Where the rules above would merge or reorder its items, the list wins.",
  "list.skip":
    "Skip each item that is marked as done, closed, cancelled or deferred, and drop dependencies on the finished ones. If that leaves nothing for agents to do, give `nothingOpen` and no plan.",
  "list.items":
    "Make one task of each open item. Sub-items stay in their item's task, and an item that only groups others needs none. Small neighbours that change the same files may share a task.",
  "list.ids":
    "Keep its id in the task's id, with - for what an id cannot hold: T012 becomes TASK-T012. Give each work task a `source`: the id and title of every item that it covers, or the heading where there are no ids.",
  "list.order":
    "Keep the list's order, and put its dependencies in `needs`. Numbered steps and phases follow each other, except where they are marked as parallel. Separate issues depend only on what they name. A priority is no dependency.",
  "list.leftOut":
    "Leave out an item that is marked as optional, or that is not a change to the project, such as opening an account, deploying or testing by hand. Name each in `leftOut` with the reason, so that the person knows, and in the last review's `goal`, so that the reviewer does not ask for it. Plan what depends on it as far as that can be done without it.",
  "list.copy":
    "The agents are not shown the list. Put an item's details in `goal` and its criteria in `acceptance`. Read the documents that it refers to, and name those that the project holds in `inputs`. No task edits the list.",
  "list.tooLong":
    "It is too long to show here ({lines} lines). Search and read this copy of it, which no task can name: {copy}",
} as const;
