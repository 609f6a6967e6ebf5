import type { RunEvent } from "../generated/types.ts";
import type { Decision } from "./decision.ts";
import { kindOf } from "./event-kinds.ts";
import { roleOf } from "./graph.ts";
import { recordOf } from "./state.ts";
import { oneLine, quoted } from "./text.ts";
import type { Trailers } from "./trailers.ts";
import { trailerLines } from "./trailers.ts";

const SUBJECT_LENGTH = 72;

export function trailersOf(event: RunEvent, { run, state, record }: Decision): Trailers {
  const task = run.tasks.get("task" in event ? event.task : event.type === "pause" ? (event.question.task ?? "") : "");
  const now = task && "task" in event ? recordOf(state, task.id) : undefined;
  const isVerdict = record && ["pass", "rework", "blocked"].includes(record.outcome);
  const trailers: [string, string | number | false | undefined][] = [
    ["Team-Event", kindOf(event).trailer ?? event.type],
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
  const [subject, words] = kindOf(event).describe(event, decision);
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
