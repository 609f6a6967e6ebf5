import type { Result } from "../../generated/types.ts";
import type { ObjectReader } from "../../git/objects.ts";
import { readRecord, type Snapshot } from "../../history/snapshot.ts";
import { standingRecord } from "../../history/standing-record.ts";
import { readContract } from "../../history/workflow-contract.ts";
import type { Contract } from "../../protocol/contract.ts";
import { documentRuleOf, skeletonOf } from "../../protocol/document-rules.ts";
import { arbiterOf } from "../../protocol/escalation.ts";
import { type Run, roleOf, type Task } from "../../protocol/graph.ts";
import { recordOf } from "../../protocol/state.ts";
import { isAdvice } from "../../protocol/step-checks.ts";
import { oneLine, quoted } from "../../protocol/text.ts";
import { code, indented, list, type Part, section } from "./markdown.ts";

const MOST_SUBJECTS = 20;
const MOST_FILES = 200;

export interface WorkflowSheet {
  sections: Part[];
  /** Keys for the example result. With them it meets the task's contract. */
  example: Partial<Result>;
  /** What to add to the words on being blocked. */
  blocked: Part[];
}

/** Everything that the workflow will hold a task to, in the words of its sheet. */
export async function workflowSheet(objects: ObjectReader, before: Snapshot, task: Task): Promise<WorkflowSheet> {
  const { run } = before;
  const contract = await readContract(objects, before, task);
  return {
    sections: [
      await escalationSection(objects, before, task),
      await rulingsSection(objects, before),
      adviceSection(before, task),
      section(
        "Findings and challenges to resolve",
        list(contract.points.map(({ id, text }) => `${id}: ${text}`)),
        contract.points.length > 0 &&
          "Give each an entry in `resolutions`: what you did about it, or why you did nothing.",
      ),
      challengeSection(contract),
      section(
        "Your handoff",
        Object.keys(contract.fields).length > 0 &&
          `Give each of these in \`fields\`. Write "none" where there is nothing to say.\n\n${fieldList(contract.fields)}`,
        contract.receivers && `\`handoffTo\` names the next role, one of: ${contract.receivers.join(", ")}.`,
      ),
      documentsSection(run, task),
    ],
    example: exampleOf(task, contract),
    blocked: blockedParts(run, task, contract),
  };
}

const fieldList = (fields: Record<string, string>): string =>
  list(Object.entries(fields).map(([name, hint]) => `${name}: ${hint}`));
const fieldValues = (fields: Record<string, string>): Result["fields"] =>
  Object.keys(fields).map((name) => ({ name, text: "..." }));

function exampleOf(task: Task, { points, challenge, subjects, fields, receivers }: Contract): Partial<Result> {
  const settled = { resolution: "How it was resolved", verdict: "accept" } as const;
  const raised = { question: "What you doubt", about: subjects[0] ?? "", ...(challenge === "resolved" && settled) };
  return {
    ...(isAdvice(task) && { findings: ["One piece of advice"] }),
    ...(challenge && { challenges: [raised] }),
    ...(points.length > 0 && { resolutions: points.map(({ id }) => ({ id, ...settled })) }),
    ...(Object.keys(fields).length > 0 && { fields: fieldValues(fields) }),
    ...(receivers && { handoffTo: receivers[0] }),
  };
}

function adviceSection({ state }: Snapshot, task: Task): Part {
  if (!isAdvice(task)) return undefined;
  const changed = [...state.files.values()]
    .filter(({ versions }) => versions.at(-1)?.task)
    .map(({ path }) => code(path));
  const shown = changed.length > MOST_FILES ? [...changed.slice(0, MOST_FILES), "…"] : changed;
  return section(
    "Your advice",
    `You advise ${task.advises?.join(", ")} and change no file. Put each piece of advice in \`findings\`; your caller must answer every one.`,
    shown.length > 0 && `So far the run has changed:\n\n${list(shown)}`,
  );
}

function challengeSection({ challenge, subjects }: Contract): Part {
  return (
    challenge &&
    section(
      "Challenge what you were given",
      `Raise at least one question in \`challenges\`. Its \`about\` names an upstream file or task, such as:\n\n${list(subjects.slice(0, MOST_SUBJECTS).map(code))}`,
      challenge === "resolved" && "Give each its `resolution` and its `verdict`.",
    )
  );
}

function documentsSection(run: Run, task: Task): Part {
  const { workflow, createdAt } = run.header;
  const author = { task: task.id, role: roleOf(run, task)?.name };
  const own = task.outputs.flatMap((path) => {
    const kind = documentRuleOf(workflow?.rules, path);
    if (!kind) return [];
    return `${code(path)} needs this front matter, and text of your own in each section:\n\n${indented(skeletonOf(kind, author, createdAt.slice(0, 10)))}`;
  });
  const others = Object.values(task.write.length > 0 ? (workflow?.rules.documents ?? {}) : {})
    .filter(({ files }) => !task.outputs.some((path) => documentRuleOf(workflow?.rules, path)?.files === files))
    .map(({ files, frontMatter = {}, sections = [] }) => {
      const keys = Object.entries(frontMatter).map(
        ([key, values]) => `${key} (${values.join(" or ").replaceAll("$", "a ")})`,
      );
      const headings = sections.map(({ heading }) => heading[0]);
      return `${files.map(code).join(", ")}: front matter ${keys.join(", ") || "none"}; sections ${headings.join(", ") || "none"}`;
    });
  return section(
    "Documents",
    ...own,
    others.length > 0 && `If you change one of these, it must have:\n\n${list(others)}`,
  );
}

function blockedParts(run: Run, task: Task, { challenge, points }: Contract): Part[] {
  const { to, fields = {} } = run.header.workflow?.rules.escalation ?? {};
  const example = {
    summary: "Why you cannot go on",
    verdict: "blocked",
    questions: ["..."],
    fields: fieldValues(fields),
  };
  const settles = challenge === "resolved" || points.length > 0;
  return [
    settles &&
      `A challenge or resolution whose verdict is \`accept\` lets the work go on. \`request-changes\` needs your own verdict to be ${task.kind === "review" ? "`rework` or " : ""}\`blocked\`, and \`escalate\` needs \`blocked\`.`,
    ...(arbiterOf(run, task)
      ? [
          `A blocked result goes to ${to} first, and needs these \`fields\` only:`,
          fieldList(fields),
          "For example:",
          indented(JSON.stringify(example)),
        ]
      : []),
  ];
}

/** For the task that decides an escalation: what was escalated. */
async function escalationSection(objects: ObjectReader, before: Snapshot, { escalatedBy }: Task): Promise<Part> {
  if (!escalatedBy) return undefined;
  const { attempt } = recordOf(before.state, escalatedBy);
  const record = await readRecord(objects, before, { task: escalatedBy, attempt });
  const { fields = [], questions = [], issues = [] } = record?.result ?? {};
  return section(
    `Escalated by ${escalatedBy}`,
    `Its goal: ${oneLine(before.run.tasks.get(escalatedBy)?.goal ?? "")}`,
    record && quoted(record.summary),
    list([
      ...fields.map(({ name, text }) => `${name}: ${text}`),
      ...questions.map((question) => `Question: ${question}`),
      ...issues.map(({ message }) => `Issue: ${message}`),
    ]),
    "Your summary is the decision, and goes on every later sheet. If it is not yours to make, report that you are blocked, and the person is asked.",
  );
}

async function rulingsSection(objects: ObjectReader, before: Snapshot): Promise<Part> {
  const decided = before.run.added.filter(({ escalatedBy }) => escalatedBy);
  const rulings = decided.map(async ({ id, escalatedBy }) => {
    const record = await standingRecord(objects, before, id);
    return record && `${oneLine(record.role ?? "")}, on what ${escalatedBy} raised:\n\n${quoted(record.summary)}`;
  });
  return section("Decisions on escalations", ...(await Promise.all(rulings)));
}
