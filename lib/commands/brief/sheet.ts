// A sheet is all that an agent is told. Its parts are the same for everyone; a `Recipient` adds what differs.

import type { Team } from "../../clone/team.ts";
import type { OpenAttempt, SheetFrontMatter } from "../../generated/types.ts";
import { fileAt } from "../../git/trees.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { shellWord } from "../../messages/catalogue.ts";
import { isUnderWorkflow } from "../../protocol/attempts.ts";
import type { Decision } from "../../protocol/decision.ts";
import { roleOf, type Task } from "../../protocol/graph.ts";
import { isIsolated } from "../../protocol/isolation.ts";
import { resultPath } from "../../protocol/paths.ts";
import { resolversOf } from "../../protocol/pins.ts";
import { writablePatterns } from "../../protocol/scope.ts";
import { recordOf } from "../../protocol/state.ts";
import { oneLine, printable, quoted } from "../../protocol/text.ts";
import { attemptsSection, describeIssue, upstreamSections } from "./earlier-work.ts";
import { code, firstItems, indented, introduced, joined, list, type Part, section } from "./markdown.ts";
import { type ResultForm, resultForm } from "./result-form.ts";
import { type Subject, subjectOf } from "./subject.ts";
import { describeTold, toldSections } from "./told.ts";

/** Where projects tell newcomers how to work in them. */
const GUIDES = ["AGENTS.md", "CLAUDE.md", "CONTRIBUTING.md"];

/** What depends on who reads a sheet. */
export interface Recipient {
  /** What comes before the title. */
  opening: Part;
  hasShell: boolean;
  /** The diff goes on the sheet itself. */
  isShownDiff: boolean;
  /** How it gets a path that its scope lacks. */
  widening: string;
  /** What it can and cannot do where it runs. */
  session?: Part;
  /** How it gives its result. The example follows. */
  finishing: string;
}

export interface Sheet {
  text: string;
  form: ResultForm;
}

export function judgesChange({ kind, advises }: Task): boolean {
  return kind === "review" || advises !== undefined;
}

export async function composeSheet(subject: Subject, recipient: Recipient): Promise<Sheet> {
  const { snapshot, state, task, words } = subject;
  const { run } = snapshot;
  const { attempt, feedback = [], notes = [] } = recordOf(state, task.id);
  const role = roleOf(run, task);
  const workflow = isUnderWorkflow(run, task)
    ? await (await import("./workflow-sheet.ts")).workflowSheet(subject)
    : undefined;
  const form = resultForm(subject, workflow);
  const answers = notes.map((note) =>
    describeTold(words, typeof note === "string" ? { text: note } : { text: note.answer, question: note.question }),
  );
  const text = joined(
    recipient.opening,
    `# ${words("sheet.title", { task: task.id, attempt })}`,
    ...goalSections(subject),
    resolversOf(run).includes(task.id) && (await (await import("./conflicts.ts")).conflictsSection(subject)),
    section(words("sheet.issues"), list(feedback.map((issue) => describeIssue(words, issue)))),
    section(words("sheet.answers"), ...answers),
    ...toldSections(subject),
    await attemptsSection(subject, recipient.hasShell),
    ...(await upstreamSections(subject)),
    form.criteria,
    await readingSection(subject),
    ...(judgesChange(task) ? await (await import("./change.ts")).changeSections(subject, recipient.isShownDiff) : []),
    scopeSection(subject, recipient),
    section(
      words("checks.title"),
      introduced(words("checks.required"), task.checks.map(code)),
      recipient.hasShell && introduced(words("checks.suggested"), task.suggestedChecks?.map(code) ?? []),
    ),
    ...(workflow?.sections ?? []),
    section(words("sheet.role", { role: oneLine(role?.name ?? "") }), role?.prompt),
    section(words("sheet.governance"), run.header.governance),
    recipient.session,
    section(words("finish.title"), recipient.finishing, indented(JSON.stringify(form.example)), ...form.notes),
  );
  return { text: `${text}\n`, form };
}

function goalSections({ snapshot, task, words }: Subject): Part[] {
  const { goal, instruction } = snapshot.run.plan;
  const hasSiblings = snapshot.run.order.some(({ id, kind }) => kind === "work" && id !== task.id);
  const isNews = (text: string): boolean => oneLine(text) !== oneLine(task.goal);
  return [
    section(
      words("sheet.goal"),
      printable(task.goal),
      task.source && words("sheet.source", { source: oneLine(task.source) }),
      isNews(goal) && goal !== instruction && words("sheet.partOf", { goal: oneLine(goal) }),
      task.kind === "work" && (task.source !== undefined || hasSiblings) && words("sheet.onlyYours"),
    ),
    section(words("sheet.instruction"), instruction && isNews(instruction) && quoted(instruction)),
    section(words("sheet.acceptance"), list(task.acceptance ?? [])),
  ];
}

async function readingSection({ team, snapshot, state, task, words }: Subject): Promise<Part> {
  const { pins } = recordOf(state, task.id).open as OpenAttempt;
  const pinned = firstItems(
    words,
    pins.map(({ path, mode }) => (mode ? code(path) : words("read.absent", { path: code(path) }))),
  );
  const isAlone = isIsolated(snapshot.run, task) && words("read.isolated");
  const limit = (isAlone || snapshot.run.plan.mode === "strict") && joined(words("read.onlyNote"), isAlone);
  if (task.kind === "review") return section(words("review.files"), list(pinned), limit);
  if (limit) return section(words("read.only"), list(pinned), limit);
  const guides: string[] = [];
  for (const name of GUIDES) if (await fileAt(team.repo.objects, snapshot.tree, name)) guides.push(code(name));
  const first = new Set([...pinned, ...guides, ...(task.write.length > 0 ? [words("read.scope")] : [])]);
  return first.size > 0 && section(words("read.first"), list([...first]), words("read.then"));
}

function scopeSection({ state, task, words }: Subject, { widening }: Recipient): Part {
  const write = writablePatterns(state, task);
  return section(
    words("scope.title"),
    introduced(words("scope.only"), write.map(code)) || words("scope.none"),
    write.some((pattern) => pattern.startsWith("!")) && words("scope.exclusion"),
    introduced(words("scope.outputs"), task.outputs.map(code)),
    task.write.length > 0 && !task.write.includes("**") && widening,
  );
}

/** The facts of an attempt, for programs. */
export function frontMatter({ snapshot: { run }, state, task }: Subject): string {
  const { attempt, open } = recordOf(state, task.id);
  const { handoff, pins } = open as OpenAttempt;
  const id = { task: task.id, attempt };
  const front: SheetFrontMatter = {
    handoff,
    project: run.header.project,
    run: run.header.id,
    ...id,
    role: roleOf(run, task)?.name ?? "",
    write: writablePatterns(state, task),
    result: resultPath(run.header, id),
    pins,
  };
  return ["---", ...Object.entries(front).map(([key, value]) => `${key}: ${JSON.stringify(value)}`), "---"].join("\n");
}

/** The sheet that a claim commits, for whoever works by hand. `snapshot` is the run before the claim. */
export async function renderSheet(team: Team, snapshot: Snapshot, { state }: Decision, task: Task): Promise<string> {
  const subject = await subjectOf(team, snapshot, state, task);
  const { words } = subject;
  const result = resultPath(snapshot.run.header, { task: task.id, attempt: recordOf(state, task.id).attempt });
  const { text } = await composeSheet(subject, {
    opening: frontMatter(subject),
    hasShell: true,
    isShownDiff: false,
    widening: words("scope.askByHand", { command: code(`team allow ${shellWord(task.id)} PATH --run ${state.run}`) }),
    finishing: words("finish.byHand", { result: code(result) }),
  });
  return text;
}
