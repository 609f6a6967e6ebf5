import type { HandoffEvent, RunEvent } from "../generated/types.ts";
import type { Decision } from "./decision.ts";
import { roleOf } from "./graph.ts";
import { recordOf } from "./state.ts";
import { oneLine, quoted } from "./text.ts";
import type { Trailers } from "./trailers.ts";
import { trailerLines } from "./trailers.ts";

const SUBJECT_LENGTH = 72;
const CONVENTIONAL = /^(feat|fix|docs|test|refactor|perf|build|ci|chore|style|revert)(\([^)]+\))?!?: \S/;

export function trailersOf(event: RunEvent, { run, state, record }: Decision): Trailers {
  const task = run.tasks.get("task" in event ? event.task : event.type === "pause" ? (event.question.task ?? "") : "");
  const now = task && "task" in event ? recordOf(state, task.id) : undefined;
  const isVerdict = record && ["pass", "rework", "blocked"].includes(record.outcome);
  const trailers: [string, string | number | false | undefined][] = [
    // A wider scope is a change of plan.
    ["Team-Event", event.type === "allow" ? "replan" : event.type],
    ["Team-Run", state.run],
    ["Team-Task", task?.id],
    ["Team-Role", now && task && roleOf(run, task)?.name],
    ["Team-Attempt", now?.attempt],
    ["Team-Handoff", record?.handoff ?? now?.open?.handoff],
    ["Team-Verdict", isVerdict && record.outcome],
  ];
  return trailers.flatMap(([key, value]): Trailers => (value ? [[key, oneLine(String(value))]] : []));
}

export function formatMessage(subject: string, paragraphs: (string | false | undefined)[], trailers: Trailers): string {
  const block = trailerLines(trailers).join("\n");
  return `${[oneLine(subject, SUBJECT_LENGTH), ...paragraphs, block].filter(Boolean).join("\n\n")}\n`;
}

export function commitMessage(event: RunEvent, decision: Decision): string {
  const { record, reworked, superseded, restores } = decision;
  const [subject, words] = describe(event, decision);
  const list = (label: string, items: string[]): string | false =>
    items.length > 0 && `${label} ${oneLine(items.join(", "), 2000)}.`;
  return formatMessage(
    subject,
    [
      words && !oneLine(subject, SUBJECT_LENGTH).endsWith(oneLine(words)) && quoted(words),
      record?.issues?.map(({ id, message }) => `- ${id} ${oneLine(message, 200)}`).join("\n"),
      list("Sends back", reworked),
      list("Supersedes", superseded),
      list("Withdraws the changes to", [...restores.keys()]),
    ],
    trailersOf(event, decision),
  );
}

function describe(event: RunEvent, decision: Decision): [subject: string, words?: string] {
  const chore = (text: string, words?: string): [string, string?] => [`chore(team): ${text}`, words];
  switch (event.type) {
    case "start":
      return chore(`start ${decision.run.plan.goal}`, decision.run.plan.instruction ?? decision.run.plan.goal);
    case "handoff":
      return [handoffSubject(event, decision), event.result.summary];
    case "claim":
      return chore(`claim ${event.task}`);
    case "gate":
      return chore(`ask about ${event.task}`);
    case "release":
      return chore(`release ${event.task}`, event.reason);
    case "approve":
    case "reject":
      return chore(`${event.type} ${event.task}`, event.quote);
    case "allow":
      return chore(`widen the scope of ${event.task}`, [...event.paths, event.quote ?? ""].join("\n"));
    case "pause":
      return chore(`pause (${event.question.reason})`, event.question.text);
    case "resume":
      return chore("resume", event.answer);
    case "replan":
      return chore("replan", event.quote);
    case "sync":
      return chore(`sync with ${event.base.slice(0, 12)}`);
    case "complete":
      return chore(`complete ${decision.run.plan.goal}`);
    case "cancel":
      return chore("cancel", event.reason);
  }
}

function handoffSubject({ task, result, changes }: HandoffEvent, { state, record }: Decision): string {
  const [line = ""] = result.summary.trim().split("\n");
  const scope = task.replace(/^TASK-/, "");
  if (record?.outcome !== "done") return `chore(${scope}): ${record?.outcome}: ${line}`;
  if (CONVENTIONAL.test(line)) return line;
  if (changes.length === 0) return `chore(${scope}): ${line}`;
  if (changes.every(({ path }) => path.startsWith("docs/"))) return `docs(${scope}): ${line}`;
  const isSecondPass = changes.some(({ path }) => state.files.get(path)?.versions.at(-2)?.task === task);
  return `${isSecondPass ? "fix" : "feat"}(${scope}): ${line}`;
}
