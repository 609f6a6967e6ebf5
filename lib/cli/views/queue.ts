import type { Queued, QueuedRun } from "../../agents/queue.ts";
import type { Usage } from "../../generated/types.ts";
import { say } from "../../messages/catalogue.ts";
import { indent, lines, paragraphs } from "../../messages/text-layout.ts";
import { EXIT, type Output } from "../command.ts";
import { dispatchOutput } from "./dispatch.ts";
import { landedText } from "./landing.ts";
import { paintStatus } from "./status.ts";

function heldText({ run, report, error }: QueuedRun): string {
  const why = error
    ? lines(error.summary, indent(error.detail), say("cli.hint", error))
    : report && dispatchOutput(report).text();
  return lines(say("queue.held", { run }), why);
}

/** `planning` came before the only run, whose record does not hold it. */
export function queueOutput(queued: Queued, planning?: Usage): Output {
  const { runs } = queued;
  const [only, other] = runs;
  const held = runs.filter(({ landed }) => !landed);
  const hasFailed = held.some(({ error, report }) => error || report?.state === "cancelled");
  const isInterrupted = held.some(({ error, report }) => report?.interrupted || error?.code === "INTERRUPTED");
  const text = (): string => {
    if (!only) return say("queue.empty");
    if (!other && only.report && !only.error) {
      const report = only.landed
        ? { ...only.report, landed: true, next: undefined, movedBase: undefined }
        : only.report;
      return paragraphs(dispatchOutput(report, planning).text(), only.landed && landedText(only.landed));
    }
    return paragraphs(
      lines(...runs.map(({ landed }) => landed && landedText(landed))),
      ...held.map(heldText),
      say("queue.total", { landed: runs.length - held.length, count: runs.length }),
    );
  };
  const exit = isInterrupted ? EXIT.interrupted : hasFailed ? EXIT.failed : held.length > 0 ? EXIT.waiting : EXIT.done;
  return { json: { ...queued, planning }, text, paint: paintStatus, exit };
}
