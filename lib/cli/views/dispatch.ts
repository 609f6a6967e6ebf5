import type { Dispatched } from "../../agents/dispatch/dispatcher.ts";
import { allowCommand } from "../../agents/tools/requests.ts";
import type { IdleAttempt } from "../../commands/show/standstill.ts";
import type { Usage } from "../../generated/types.ts";
import { say, shellWord } from "../../messages/catalogue.ts";
import { firstRows } from "../../messages/lists.ts";
import { block, lines, paragraphs, table } from "../../messages/text-layout.ts";
import { addUsage } from "../../protocol/state.ts";
import { oneLine } from "../../protocol/text.ts";
import { EXIT, type Output } from "../command.ts";
import { ignoredNote } from "./finish.ts";
import { describeUsage, headline, paintStatus, prospect, taskTable } from "./status.ts";

const MOST_ROWS = 40;

function section(heading: string, rows: string[][], width = 120): string {
  return block(
    heading,
    firstRows(rows, MOST_ROWS, (first) => table(first.map((row) => row.map((cell) => oneLine(cell, width))))),
  );
}

function idleNote(run: string, { task, why, worktree, log, outside }: IdleAttempt): string {
  return block(
    say(`idle.${why}`, { task, worktree }),
    lines(
      log && say("idle.log", { log }),
      outside.length > 0 &&
        outside.length <= MOST_ROWS &&
        say("idle.allow", { command: allowCommand(run, task, outside) }),
      why === "claimed" && say("idle.finish", { command: `cd ${shellWord(worktree)} && team finish` }),
      say("idle.release", { command: `team release ${shellWord(task)} --run ${run}` }),
    ),
  );
}

function nextSteps(report: Dispatched): string {
  const { unassigned, run, state, interrupted, tasks, idle } = report;
  const [first] = unassigned;
  if (interrupted || state !== "active") return lines(interrupted && say("report.interrupted"), prospect(report));
  if (!first) {
    const held = tasks.flatMap(({ id, state }) =>
      state === "claimed" && !idle.some(({ task }) => task === id) ? id : [],
    );
    // Running again would not move what is held here.
    if (held.length === 0 && idle.length > 0) return "";
    return lines(say("report.heldElsewhere", { tasks: held }), prospect(report));
  }
  return lines(
    // A reason may end with a command, so it is never cut.
    section(
      say("report.unassigned"),
      unassigned.map(({ task, reason }) => [task, reason]),
      Number.POSITIVE_INFINITY,
    ),
    say("hosts.byHand", { command: `team claim ${shellWord(first.task)} --run ${run}` }),
  );
}

/** The report that a dispatch ends with. `planning` came before the run, whose record does not hold it. */
export function dispatchOutput(report: Dispatched, planning?: Usage): Output {
  const { state, interrupted, files, verdicts, approvals, unresolved, risks } = report;
  const usage = addUsage(report.usage, planning);
  const text = (): string =>
    paragraphs(
      lines(headline(report), taskTable(report)),
      section(
        say("report.files"),
        files.map(({ path, task, mode }) => [path, task, mode ? "" : say("report.deleted")]),
      ),
      section(
        say("report.unchangedTasks"),
        report.unchanged.map(({ task, summary }) => [task, summary]),
      ),
      ...report.ignored.map(ignoredNote),
      section(
        say("report.verdicts"),
        verdicts.map(({ task, attempt, outcome, summary }) => [
          `${task} #${attempt}`,
          say(`outcome.${outcome}`),
          summary,
        ]),
      ),
      section(
        say("report.approvals"),
        approvals.map(({ task, outcome, by, summary }) => [task, say(`outcome.${outcome}`), by, summary]),
      ),
      section(say("report.unresolved"), [
        ...unresolved.map(({ id, message }) => [id, message]),
        ...risks.map(({ task, risk }) => [task, risk]),
      ]),
      section(
        say("report.denied"),
        report.denied.map(({ task, attempt, call }) => [`${task} #${attempt}`, call]),
      ),
      usage && describeUsage(usage),
      ...report.idle.map((attempt) => idleNote(report.run, attempt)),
      report.movedBase && say("idle.movedBase", { branch: report.movedBase, run: report.run }),
      !report.landed && (state === "complete" || state === "waiting") && say("report.steer", { run: report.run }),
      nextSteps(report),
    );
  const exit =
    state === "complete"
      ? EXIT.done
      : interrupted
        ? EXIT.interrupted
        : state === "cancelled"
          ? EXIT.failed
          : EXIT.waiting;
  return { json: { ...report, planning }, text, paint: paintStatus, exit };
}
