import type { Verified, VerifiedRun } from "../../commands/verify/verify.ts";
import { say } from "../../messages/catalogue.ts";
import { indent, lines } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";

const MOST_PATHS = 20;

const short = (commit: string): string => commit.slice(0, 12);

function some(paths: readonly string[]): string[] {
  const shown = paths.slice(0, MOST_PATHS).map((path) => oneLine(path));
  return paths.length > MOST_PATHS ? [...shown, say("report.more", { count: paths.length - MOST_PATHS })] : shown;
}

export function verifiedRun(report: VerifiedRun): string {
  const { run, project, mode, reason, events, commit, landing, signatures, unchecked, changedSince, byPerson } = report;
  const state = say(`run.${report.state}`);
  return lines(
    say(`verify.${mode}`, { run, goal: oneLine(report.goal, 60) }),
    indent(
      lines(
        mode === "history"
          ? say("verify.events", { events, project, base: short(report.base), commit: short(commit), state })
          : say(`verify.${reason ?? "rewritten"}`, { commit: short(commit) }),
        landing && say(changedSince ? "verify.landingChanged" : "verify.landing", { commit: short(landing) }),
        ...(signatures ?? []).map(({ commit, task = short(commit), key }) => say("verify.signed", { task, key })),
        signatures && mode === "records" && say("verify.signaturesUnchecked"),
        unchecked && say("verify.unchecked", { paths: some(unchecked) }),
        byPerson && say("verify.byPerson", { paths: some(byPerson) }),
        Boolean(changedSince?.length) &&
          say(landing ? "verify.changedSince" : "verify.changedSinceCut", { paths: some(changedSince ?? []) }),
      ),
    ),
  );
}

export function verifiedText({ runs, outside = [] }: Verified): string {
  if (runs.length === 0) return say("verify.nothing");
  return lines(...runs.map(verifiedRun), outside.length > 0 && say("verify.outside", { paths: some(outside) }));
}
