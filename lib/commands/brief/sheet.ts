import type { Team } from "../../clone/team.ts";
import type { AttemptRecord, Issue, OpenAttempt, SheetFrontMatter } from "../../generated/types.ts";
import { baseOf, commitOfEvent, readRecord, type Snapshot } from "../../history/snapshot.ts";
import { standingRecord } from "../../history/standing-record.ts";
import { isUnderWorkflow } from "../../history/workflow-problems.ts";
import { shellWord } from "../../messages/catalogue.ts";
import type { Decision } from "../../protocol/decision.ts";
import { type Run, roleOf, type Task } from "../../protocol/graph.ts";
import { resultPath } from "../../protocol/paths.ts";
import { resolversOf, stalePins } from "../../protocol/pins.ts";
import { writablePatterns } from "../../protocol/scope.ts";
import { recordOf } from "../../protocol/state.ts";
import { oneLine, printable, quoted } from "../../protocol/text.ts";
import { type SavedWork, savedWork, sortSavedWork } from "../../worktrees/saved-work.ts";
import { code, indented, list, type Part, section } from "./markdown.ts";
import type { WorkflowSheet } from "./workflow-sheet.ts";

const DIFF_LIMIT = 100_000;
/** Opens the one line that a host replaces if it takes the result as its answer. */
export const BY_HAND = "Write your result as JSON to";

/** All that an agent is told. `before` is the run as it was when `decision` claimed the task. */
export async function renderSheet(team: Team, before: Snapshot, { run, state }: Decision, task: Task): Promise<string> {
  const { objects } = team.repo;
  const { attempt, open, feedback = [], notes = [], withdrawn, carryOver } = recordOf(state, task.id);
  const { handoff, pins } = open as OpenAttempt;
  const role = roleOf(run, task);
  const id = { task: task.id, attempt };
  const write = writablePatterns(state, task);
  const { project, id: runId, governance } = run.header;
  const front: SheetFrontMatter = {
    handoff,
    project,
    run: runId,
    ...id,
    role: role?.name ?? "",
    write,
    result: resultPath(run.header, id),
    pins,
  };
  const upstream = await Promise.all(task.needs.map((need) => standingRecord(objects, before, need)));
  const previous = attempt > 1 ? await readRecord(objects, before, { task: task.id, attempt: attempt - 1 }) : undefined;
  const workflow = isUnderWorkflow(run, task)
    ? await (await import("./workflow-sheet.ts")).workflowSheet(objects, before, task)
    : undefined;
  const saved = await savedWork(team.repo, before, id);
  const left = saved && carryOver ? (await sortSavedWork(team.repo, before, task.id, saved)).left : [];
  const parts: Part[] = [
    ["---", ...Object.entries(front).map(([key, value]) => `${key}: ${JSON.stringify(value)}`), "---"].join("\n"),
    `# ${task.id}, attempt ${attempt}`,
    section("Goal", printable(task.goal), `This is one task of a run whose goal is: ${oneLine(run.plan.goal)}`),
    section("The person's own words", run.plan.instruction && quoted(run.plan.instruction)),
    section("Acceptance", list(task.acceptance ?? [])),
    resolversOf(run).includes(task.id) &&
      (await (await import("./conflicts.ts")).conflictsSection(team, before, task.id)),
    section("Issues to fix", list(feedback.map(describeIssue))),
    section(
      "Answers from the person",
      ...notes.map((note) =>
        quoted(typeof note === "string" ? note : `Question: ${note.question}\nAnswer: ${note.answer}`),
      ),
    ),
    section(
      "Earlier attempts",
      ...earlierAttempts(run, task, previous, withdrawn, saved),
      left.length > 0 &&
        `Its edits to these files are not in your worktree. Redo them where the file has changed since; where it is outside your scope, ask for it again:\n\n${list(left.map(code))}`,
    ),
    section("Upstream results", ...upstream.flatMap((record) => (record ? describeRecord(record) : []))),
    section(
      task.kind === "review" ? "Files under review" : "Pinned inputs",
      list(pins.map(({ path, sha256 }) => `${code(path)} ${sha256 ? `sha256:${sha256}` : "(absent)"}`)),
    ),
    task.kind === "review" && section("The change", await describeChange(team, before, task)),
    section(
      "Scope",
      write.length > 0 ? `You may change only:\n\n${list(write.map(code))}` : "You may change no file.",
      task.outputs.length > 0 && `These must exist when you finish:\n\n${list(task.outputs.map(code))}`,
    ),
    section("Checks", task.checks.length > 0 && `These must pass:\n\n${list(task.checks.map(code))}`),
    ...(workflow?.sections ?? []),
    section("How to finish", ...howToFinish(run, task, front.result, workflow)),
    section(`Your role: ${oneLine(role?.name ?? "")}`, role?.prompt),
    section("Rules of this project", governance),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function describeIssue({ id, message, path, line }: Issue): string {
  return `${id}${path ? ` at ${code(oneLine(line ? `${path}:${line}` : path))}` : ""}: ${message}`;
}

function describeRecord({ task, role, outcome, summary, result, issues = [] }: AttemptRecord): Part[] {
  const { facts = {}, risks = [], questions = [], fields = [] } = result ?? {};
  const details = [
    ...Object.entries(facts).map(([name, value]) => `Fact ${name}: ${value}`),
    ...fields.map(({ name, text }) => `${name}: ${text}`),
    ...issues.map(describeIssue),
    ...risks.map((risk) => `Risk: ${risk}`),
    ...questions.map((question) => `Open question: ${question}`),
  ];
  return [`### ${task} (${oneLine(role ?? "a person")}: ${outcome})`, quoted(summary), list(details)];
}

function earlierAttempts(
  run: Run,
  task: Task,
  previous: AttemptRecord | undefined,
  withdrawn: number | undefined,
  saved: SavedWork | undefined,
): Part[] {
  const history =
    withdrawn &&
    `git log -1 -p --full-diff -- ${shellWord(resultPath(run.header, { task: task.id, attempt: withdrawn }))}`;
  return [
    previous && `Attempt ${previous.attempt} ended as ${previous.outcome}:\n\n${quoted(previous.summary)}`,
    previous?.outcome === "rework" && `It raised:\n\n${list((previous.issues ?? []).map(describeIssue))}`,
    !!history &&
      task.kind === "work" &&
      `The work of attempt ${withdrawn} was withdrawn because what it built on changed. Reuse what still fits: ${code(history)}`,
    saved &&
      `Unfinished work is saved on the branch ${code(saved.branch)}. After an interruption it is already in your worktree; \`git status\` tells.`,
  ];
}

async function describeChange(team: Team, before: Snapshot, task: Task): Promise<string> {
  const { done } = recordOf(before.state, task.id);
  if (!done) return `See it with ${code(`git diff ${baseOf(before)} HEAD -- FILE`)}.`;
  const { patchOf } = await import("../show/diff.ts");
  const patch = await patchOf(
    team,
    await commitOfEvent(team, before, done.at),
    before.tip,
    stalePins(before.run, before.state, task),
  );
  const shown = patch.length > DIFF_LIMIT ? `${patch.slice(0, DIFF_LIMIT)}\n[cut short; read the files]` : patch;
  return `You passed this work in attempt ${done.attempt}. Since then it has changed:\n\n${indented(shown)}`;
}

function howToFinish(run: Run, task: Task, result: string, workflow?: WorkflowSheet): Part[] {
  const tested = (run.dependents.get(task.id) ?? [])
    .flatMap((id) => run.tasks.get(id)?.when ?? [])
    .filter((when) => when.task === task.id);
  const facts = Object.fromEntries(tested.map(({ fact = "", equals = true }) => [fact, equals]));
  const issue = {
    message: "What is wrong",
    path: "FILE",
    line: 1,
    ...(task.reviews.length > 1 && { task: task.reviews[0] }),
  };
  const example = {
    ...(task.kind === "review"
      ? { summary: "What you found", verdict: "rework", issues: [issue] }
      : { summary: "What you did" }),
    ...(tested.length > 0 && { facts }),
    ...workflow?.example,
  };
  return [
    `${BY_HAND} ${code(result)}, then run \`team finish\` in this worktree. Without \`team\`, commit the result file with the rest of your work: that \`git commit\` is the handoff, and fails with the reasons if it is refused. For example:`,
    indented(JSON.stringify(example)),
    task.kind === "review" && "The verdict is `pass` or `rework`. A `rework` needs at least one issue.",
    tested.length > 0 &&
      `Later tasks depend on these facts, so report each as it truly is: ${Object.keys(facts).map(code).join(", ")}.`,
    'If you cannot go on without a decision, do not guess: give `"verdict": "blocked"` and your `"questions"`.',
    ...(workflow?.blocked ?? []),
  ];
}
