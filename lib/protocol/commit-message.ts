import type { RunEvent } from "../generated/types.ts";
import type { Decision } from "./decision.ts";
import { kindOf } from "./event-kinds.ts";
import { roleOf } from "./graph.ts";
import { recordOf } from "./state.ts";
import { formatSubject, type Subject } from "./subjects.ts";
import { folded, oneLine, quoted } from "./text.ts";
import type { Trailers } from "./trailers.ts";
import { trailerLines } from "./trailers.ts";

const LINE_LENGTH = 72;

export function trailersOf(event: RunEvent, { run, state, record }: Decision): Trailers {
  const own = "task" in event ? event.task : record?.task;
  const task = run.tasks.get(own ?? (event.type === "pause" ? (event.question.task ?? "") : ""));
  const now = task && own ? recordOf(state, task.id) : undefined;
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

/** Breaks long lines at blanks, and within a word only if no line can hold it. A quote or a list item stays one. */
function wrapped(paragraph: string): string {
  return paragraph.replace(/^(> |- )?(.{70,})$/gm, (_line, mark: string = "", text: string) => {
    const width = LINE_LENGTH - mark.length;
    const pieces = text.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S{1,${width}}`, "gu")) ?? [];
    // A character outside the basic plane counts twice to a linter.
    const lines = pieces.flatMap((piece) => (piece.length > 90 ? (piece.match(/.{1,40}/gu) ?? []) : piece.trimEnd()));
    return mark + lines.join(mark === "- " ? "\n  " : `\n${mark}`);
  });
}

export function formatMessage(
  subject: Subject,
  paragraphs: (string | false | undefined)[],
  trailers: Trailers,
): string {
  const body = paragraphs.flatMap((paragraph) => (paragraph ? wrapped(paragraph) : []));
  return `${[formatSubject(subject), ...body, trailerLines(trailers).join("\n")].join("\n\n").trimEnd()}\n`;
}

/** `author` is "Name <email>". */
export function signOffBy(author: string, isWanted: boolean | undefined): Trailers {
  return isWanted ? [["Signed-off-by", oneLine(author)]] : [];
}

export function commitMessage(event: RunEvent, decision: Decision): string {
  const { run, record, reworked, superseded, restores } = decision;
  const [subject, words] = kindOf(event).describe(event, decision);
  const list = (label: string, items: string[]): string | false =>
    items.length > 0 && `${label} ${oneLine(items.join(", "), 2000)}.`;
  const authors = event.type === "change" ? (event.authors ?? []).filter((author) => author !== event.by) : [];
  return formatMessage(
    subject,
    [
      words && !folded(formatSubject(subject)).endsWith(folded(oneLine(words))) && quoted(words),
      record?.issues?.map(({ id, message }) => `- ${id} ${oneLine(message, 200)}`).join("\n"),
      list("Sends back", reworked),
      list("Supersedes", superseded),
      list("Withdraws the changes to", [...restores.keys()]),
    ],
    [
      ...trailersOf(event, decision),
      ...authors.map((author): Trailers[number] => ["Co-authored-by", oneLine(author)]),
      ...signOffBy(event.by, run.header.signOff),
    ],
  );
}
