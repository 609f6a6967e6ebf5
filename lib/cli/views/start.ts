import type { Team } from "../../clone/team.ts";
import type { Started, StartOptions } from "../../commands/start/start.ts";
import { unlandedRuns } from "../../history/run-list.ts";
import { say } from "../../messages/catalogue.ts";
import { firstNames } from "../../messages/lists.ts";
import { lines } from "../../messages/text-layout.ts";
import type { Flags, Options } from "../command.ts";

const MOST_NAMED = 10;

export const START_OPTIONS = {
  "include-dirty": { help: "Take uncommitted changes to the plan's inputs into the run" },
  manager: { help: "A Manager is starting it on its own, under a standing grant, unless the plan has an instruction" },
  shared: { value: "REMOTE", optional: true, help: "Publish the run, so that team work can join it from any clone" },
} as const satisfies Options;

export function startOptionsFrom(flags: Flags<typeof START_OPTIONS>): Omit<StartOptions, "plan"> {
  return { includeDirty: flags["include-dirty"], manager: flags.manager, shared: flags.shared === "" || flags.shared };
}

export function startNote({ run, created, dirty, remote }: Started): string {
  const paths = firstNames(dirty, MOST_NAMED);
  return lines(
    say(created ? "start.created" : "start.continued", { run }),
    remote && say("start.shared", { remote, run }),
    dirty.length > 0 && say("start.dirty", { paths }),
  );
}

/** An edited plan starts a second run, where its writer may have meant to go on with the first. */
export async function otherRunsNote(team: Team, { run, created }: Started): Promise<string | undefined> {
  const open = created ? await unlandedRuns(team) : [];
  const runs = open.flatMap(({ state }) => (state.run === run || state.status === "complete" ? [] : state.run));
  return runs[0] && say("start.others", { runs, run: runs[0] });
}
