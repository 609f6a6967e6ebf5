import type { RunSummary } from "../../commands/show/runs.ts";
import { say } from "../../messages/catalogue.ts";
import { ageOf } from "../../messages/figures.ts";
import { table } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";

export function runTable(runs: RunSummary[]): string {
  return table(
    runs.map(({ id, state, goal, done, total, createdAt, waitsFor = "", error }) =>
      state
        ? [id, say(`run.${state}`), `${done}/${total}`, ageOf(createdAt), oneLine(goal, 50), oneLine(waitsFor, 80)]
        : [id, say("runs.unreadable"), "", "", "", oneLine(error?.summary ?? "")],
    ),
  );
}
