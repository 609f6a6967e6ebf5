import type { Result } from "../../generated/types.ts";
import { readRecord } from "../../history/snapshot.ts";
import { standingRecord } from "../../history/standing-record.ts";
import { readContract } from "../../history/workflow-contract.ts";
import type { Contract } from "../../protocol/contract.ts";
import { documentRuleOf, skeletonOf } from "../../protocol/document-rules.ts";
import { arbiterOf } from "../../protocol/escalation.ts";
import { isWithin, mayOverlap, shapeOf } from "../../protocol/globs.ts";
import { roleOf, type Task, taskOf } from "../../protocol/graph.ts";
import { nextResolver, strandedTask } from "../../protocol/resolvers.ts";
import { recordOf } from "../../protocol/state.ts";
import { isAdvice } from "../../protocol/step-checks.ts";
import { oneLine, quoted } from "../../protocol/text.ts";
import { code, firstItems, indented, introduced, joined, list, type Part, section } from "./markdown.ts";
import type { Subject } from "./subject.ts";

const MOST_SUBJECTS = 20;
const LONGEST_GOAL = 100;

export interface WorkflowSheet {
  sections: Part[];
  /** Keys for the example result. With them it meets the task's contract. */
  example: Partial<Result>;
  /** Keys that a result may need beside those of the example. */
  keys: string[];
  /** What to add to the words on being blocked. */
  blocked: Part[];
}

/** Everything that the workflow will hold a task to, in the words of its sheet. */
export async function workflowSheet(subject: Subject): Promise<WorkflowSheet> {
  const { team, snapshot, task, words } = subject;
  const contract = await readContract(team.repo.objects, snapshot, task);
  const { points, fields, receivers } = contract;
  return {
    sections: [
      await escalationSection(subject),
      await rulingsSection(subject),
      adviceSection(subject),
      section(
        words("workflow.points"),
        list(points.map(({ id, text }) => `${id}: ${text}`)),
        points.length > 0 && words("workflow.resolve"),
      ),
      challengeSection(subject, contract),
      section(
        words("workflow.handoff"),
        introduced(words("workflow.fields"), fieldRows(fields)),
        receivers && words("workflow.receivers", { roles: receivers }),
        receivers && introduced(words("workflow.next"), firstItems(words, nextTasks(subject))),
      ),
      documentsSection(subject),
    ],
    example: exampleOf(subject, contract),
    keys: [
      ...(arbiterOf(snapshot.run, task) ? ["fields"] : []),
      ...(nextResolver(snapshot.run, task) ? ["checksFail"] : []),
    ],
    blocked: blockedParts(subject, contract),
  };
}

/** A handoff is written for whoever comes next, so its author must know who that is. */
function nextTasks({ snapshot: { run }, task }: Subject): string[] {
  return (run.dependents.get(task.id) ?? []).flatMap((id) => {
    const next = taskOf(run, id);
    const role = roleOf(run, next);
    return role ? `${id} (${oneLine(role.name)}): ${oneLine(next.goal, LONGEST_GOAL)}` : [];
  });
}

/** False only if the task's scope cannot reach a file that the glob matches. */
function mayWrite({ write }: Task, glob: string): boolean {
  const excluded = write.flatMap((pattern) => /^!(.*?)(\/\*\*)?$/.exec(pattern)?.[1] ?? []);
  return (
    !excluded.some((folder) => isWithin(glob, folder)) &&
    write.some((pattern) => !pattern.startsWith("!") && mayOverlap(shapeOf(pattern), shapeOf(glob)))
  );
}

const fieldRows = (fields: Record<string, string>): string[] =>
  Object.entries(fields).map(([name, hint]) => `${name}: ${hint}`);
const fieldValues = (fields: Record<string, string>): Result["fields"] =>
  Object.keys(fields).map((name) => ({ name, text: "..." }));

function exampleOf({ task, words }: Subject, contract: Contract): Partial<Result> {
  const { points, challenge, subjects, fields, receivers } = contract;
  const settled = { resolution: words("workflow.resolution"), verdict: "accept" } as const;
  const raised = {
    question: words("workflow.doubt"),
    about: subjects[0] ?? "",
    ...(challenge === "resolved" && settled),
  };
  return {
    ...(isAdvice(task) && { findings: [words("workflow.finding")] }),
    ...(challenge && { challenges: [raised] }),
    ...(points.length > 0 && { resolutions: points.map(({ id }) => ({ id, ...settled })) }),
    ...(Object.keys(fields).length > 0 && { fields: fieldValues(fields) }),
    ...(receivers && { handoffTo: receivers[0] }),
  };
}

function adviceSection({ snapshot, task, words }: Subject): Part {
  if (!isAdvice(task)) return undefined;
  const changed = [...snapshot.state.files.values()]
    .filter(({ versions }) => versions.at(-1)?.task)
    .map(({ path }) => code(path));
  return section(
    words("workflow.advice"),
    words("workflow.advise", { tasks: task.advises ?? [] }),
    introduced(words("workflow.changed"), firstItems(words, changed)),
  );
}

function challengeSection({ words }: Subject, { challenge, subjects }: Contract): Part {
  return (
    challenge &&
    section(
      words("workflow.challenge"),
      introduced(words("workflow.raise"), subjects.slice(0, MOST_SUBJECTS).map(code)),
      challenge === "resolved" && words("workflow.settle"),
    )
  );
}

function documentsSection({ snapshot: { run }, task, words }: Subject): Part {
  const { workflow, createdAt } = run.header;
  const author = { task: task.id, role: roleOf(run, task)?.name };
  const own = task.outputs.flatMap((path) => {
    const kind = documentRuleOf(workflow?.rules, path);
    if (!kind) return [];
    const skeleton = skeletonOf(kind, author, createdAt.slice(0, 10));
    return joined(words("workflow.skeleton", { path: code(path) }), indented(skeleton));
  });
  const orNone = (items: string[]): string => items.join(", ") || words("workflow.none");
  const others = Object.values(workflow?.rules.documents ?? {})
    .filter(({ files }) => files.some((glob) => mayWrite(task, glob)))
    .filter(({ files }) => !task.outputs.some((path) => documentRuleOf(workflow?.rules, path)?.files === files))
    .map(({ files, frontMatter = {}, sections = [] }) => {
      const keys = Object.entries(frontMatter).map(
        ([key, values]) => `${key} (${values.map((value) => value.replace(/^\$(.*)/, "<$1>")).join(" | ")})`,
      );
      const headings = sections.map(({ heading }) => heading[0] ?? "");
      return words("workflow.form", { files: files.map(code), keys: orNone(keys), headings: orNone(headings) });
    });
  return section(words("workflow.documents"), ...own, introduced(words("workflow.others"), others));
}

function blockedParts({ snapshot: { run }, task, words }: Subject, { challenge, points }: Contract): Part[] {
  const { to = "", fields = {} } = run.header.workflow?.rules.escalation ?? {};
  const example = {
    summary: words("workflow.stuck"),
    verdict: "blocked",
    questions: ["..."],
    fields: fieldValues(fields),
  };
  const verdicts = task.kind === "review" ? words("workflow.reworkOrBlocked") : code("blocked");
  const resolver = nextResolver(run, task);
  return [
    resolver && words("workflow.callResolver", { role: oneLine(resolver.name) }),
    (challenge === "resolved" || points.length > 0) && words("workflow.settlements", { verdicts }),
    arbiterOf(run, task) &&
      joined(
        words("workflow.arbiter", { role: to }),
        list(fieldRows(fields)),
        words("workflow.example"),
        indented(JSON.stringify(example)),
      ),
  ];
}

/** For the task that decides an escalation, or looks into failing checks: what the other task reported. */
async function escalationSection({ team, snapshot, task, words }: Subject): Promise<Part> {
  const stranded = strandedTask(snapshot.run, task);
  const escalatedBy = stranded?.id ?? task.escalatedBy;
  if (!escalatedBy) return undefined;
  const { attempt } = recordOf(snapshot.state, escalatedBy);
  const record = await readRecord(team.repo.objects, snapshot, { task: escalatedBy, attempt });
  const { fields = [], questions = [], issues = [] } = record?.result ?? {};
  return section(
    words(stranded ? "workflow.stranded" : "workflow.escalated", { task: escalatedBy }),
    words("workflow.itsGoal", { goal: oneLine(snapshot.run.tasks.get(escalatedBy)?.goal ?? "") }),
    record && quoted(record.summary),
    list([
      ...fields.map(({ name, text }) => `${name}: ${text}`),
      ...questions.map((text) => words("sheet.question", { text })),
      ...issues.map(({ message }) => words("workflow.issue", { text: message })),
    ]),
    stranded ? introduced(words("workflow.diagnose"), stranded.checks.map(code)) : words("workflow.decide"),
  );
}

async function rulingsSection({ team, snapshot, words }: Subject): Promise<Part> {
  const rulings = snapshot.run.added.map(async ({ id, escalatedBy: task, advises }) => {
    const record = task && !advises && (await standingRecord(team.repo.objects, snapshot, id));
    if (!task || !record) return undefined;
    return joined(words("workflow.ruling", { role: oneLine(record.role ?? ""), task }), quoted(record.summary));
  });
  return section(words("workflow.rulings"), ...(await Promise.all(rulings)));
}
