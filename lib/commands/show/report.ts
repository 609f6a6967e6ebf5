import type { RunOption, Team } from "../../clone/team.ts";
import { readRecords } from "../../history/snapshot.ts";
import { openRun } from "../../journal/selection.ts";
import { say } from "../../messages/catalogue.ts";
import { hasCode } from "../../messages/errors.ts";
import { countDone, STATE_MARKS, usageFigures } from "../../messages/figures.ts";
import { dueQuestion } from "../../protocol/questions.ts";
import { oneLine } from "../../protocol/text.ts";
import { changesIn } from "./changes.ts";
import type { ChangedFile, Comparison } from "./file-changes.ts";
import { changeInBrief, nameOfChange } from "./file-words.ts";
import { mermaidOf } from "./mermaid.ts";
import { outcomeOf, type RunOutcome } from "./outcome.ts";
import { described } from "./status.ts";
import { reworkEdges, type TaskGraph } from "./task-graph.ts";

/** GitHub takes 65,536 characters as a description. Five tables and a graph within these stay below that. */
const MOST_TABLE_LENGTH = 9000;
const MOST_GRAPH_LENGTH = 8000;
const MOST_CELL_LENGTH = 300;

export interface ReportTable {
  title: string;
  columns: string[];
  rows: string[][];
}

/** What a report says, in plain text, whatever its format. */
export interface Report {
  graph: TaskGraph;
  instruction?: string;
  /** The state, progress and usage, in a few words each. */
  facts: string[];
  tables: ReportTable[];
  /** Absent if this clone lacks the commits to compare. */
  change?: Comparison;
}

export async function report(team: Team, options: RunOption = {}): Promise<Report> {
  const snapshot = await openRun(team, options);
  const { files, verdicts, approvals, unresolved, risks, unchanged, ignored, idle, movedBase, ...local } =
    await outcomeOf(team, snapshot);
  // A report is passed on, so it has the question as recorded, without the output that this machine adds.
  const asked = local.question && (snapshot.state.question ?? dueQuestion(snapshot.run, snapshot.state));
  const status = { ...local, question: asked && (await described(asked)) };
  const withoutChange = new Set(unchanged.map(({ task }) => task));
  const records = await readRecords(team.repo.objects, snapshot);
  const summaries = new Map(records.map(({ task, summary }) => [task, summary]));
  const change = await changesIn(team, snapshot, {}).catch((error) => {
    if (!hasCode(error, "HISTORY_MISSING")) throw error;
    return undefined;
  });
  const { tasks, state, landed, usage, question } = status;
  const [task, result, words] = [say("column.task"), say("column.outcome"), say("column.summary")];
  const tables: ReportTable[] = [
    {
      title: say("heading.unresolved"),
      columns: [task, words],
      rows: [
        ...(question ? [[question.task ?? "", question.summary]] : []),
        ...unresolved.map(({ id, task = id, path, message }) => [task, path ? `${path}: ${message}` : message]),
        ...risks.map(({ task, risk }) => [task, risk]),
      ],
    },
    {
      title: say("heading.tasks"),
      columns: [task, say("column.role"), say("column.state"), words],
      rows: tasks.map(({ id, role = say("status.person"), state, goal }) => [
        id,
        role,
        `${STATE_MARKS[state]} ${say(`task.${state}`)}${withoutChange.has(id) ? `, ${say("report.unchanged")}` : ""}`,
        (state === "done" && summaries.get(id)) || goal,
      ]),
    },
    {
      title: say("heading.reviews"),
      columns: [task, say("column.attempt"), result, words],
      rows: verdicts.map(({ task, attempt, outcome, summary, issues = [] }) => [
        task,
        String(attempt),
        say(`outcome.${outcome}`),
        [summary, ...issues.flatMap(({ message }) => (message === summary ? [] : `• ${message}`))].join("\n"),
      ]),
    },
    {
      title: say("heading.approvals"),
      columns: [task, result, say("column.by"), say("column.words"), say("column.where")],
      rows: approvals.map(({ task, outcome, by, summary, ref = "" }) => [
        task,
        say(`outcome.${outcome}`),
        by.replace(/ <.*>$/, ""),
        summary,
        ref,
      ]),
    },
    {
      title: say("heading.files"),
      columns: [say("column.file"), task, say("column.change"), "SHA-256"],
      rows: fileRows(files, change?.files ?? []),
    },
  ];
  return {
    graph: { ...status, rework: reworkEdges(snapshot.run, records) },
    instruction: snapshot.run.plan.instruction,
    facts: [
      status.run,
      say(`run.${landed ? "landed" : state}`),
      say("ui.progress", { done: countDone(tasks), total: tasks.length }),
      ...(usage ? [say("status.usage", { totals: usageFigures(usage) })] : []),
    ],
    tables: tables.filter(({ rows }) => rows.length > 0),
    change,
  };
}

/** A renamed file is one row. */
function fileRows(files: RunOutcome["files"], changed: ChangedFile[]): string[][] {
  const byPath = new Map(changed.map((file) => [file.path, file]));
  const renamed = new Set(changed.map(({ oldPath }) => oldPath));
  return files
    .filter(({ path }) => !renamed.has(path))
    .map(({ path, task, sha256 }) => {
      const file = byPath.get(path);
      const change = file ? changeInBrief(file) : sha256 ? "" : say("stat.deleted");
      return [file ? nameOfChange(file) : path, task, change, sha256?.slice(0, 12) ?? ""];
    });
}

/**
 * One line of text that stays text. A forge finds mentions, links and "closes #1" after it has
 * undone the escapes, so a zero-width space breaks those up.
 */
function inert(text: string, limit = MOST_CELL_LENGTH): string {
  return oneLine(text, limit)
    .replace(/[\\`*_[\]<>|~&$#]/g, "\\$&")
    .replace(/@|#|:(?=\/\/)|\bwww(?=\.)|\bGH-(?=\d)/gi, "$&&#8203;");
}

function markdownTable({ title, columns, rows }: ReportTable): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => inert(cell)).join(" | ")} |\n`;
  let text = `### ${title}\n\n${line(columns)}${line(columns.map(() => "---"))}`;
  for (const [index, row] of rows.entries()) {
    const next = line(row);
    if (text.length + next.length > MOST_TABLE_LENGTH)
      return `${text}\n${say("report.more", { count: rows.length - index })}`;
    text += next;
  }
  return text.trimEnd();
}

/** The run as the description of a pull request. */
export async function markdownReport(team: Team, options: RunOption = {}): Promise<string> {
  const { graph, instruction, facts, tables } = await report(team, options);
  const chart = mermaidOf(graph);
  const parts = [
    `## ${inert(graph.goal)}`,
    instruction && `> ${inert(instruction, 1000)}`,
    facts.map((fact) => inert(fact)).join(" · "),
    chart.length <= MOST_GRAPH_LENGTH && `\`\`\`mermaid\n${chart}\`\`\``,
    ...tables.map(markdownTable),
    `${say("ui.checkRecord")} \`team verify --run ${graph.run}\``,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
