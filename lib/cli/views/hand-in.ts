import type { Team } from "../../clone/team.ts";
import { type HandInOptions, handIn } from "../../commands/try/hand-in.ts";
import { findTryPlace } from "../../commands/try/place.ts";
import { chooseRun } from "../../journal/selection.ts";
import { say } from "../../messages/catalogue.ts";
import { firstNames } from "../../messages/lists.ts";
import { lines } from "../../messages/text-layout.ts";
import type { Output } from "../command.ts";
import { statusOutput } from "./status.ts";

/** Undefined if the run has never been tried. */
export async function handInOutput(team: Team, options: HandInOptions): Promise<Output | undefined> {
  const run = await chooseRun(team, options);
  if (!findTryPlace(team, run)) return undefined;
  const handed = await handIn(team, { ...options, run });
  return statusOutput(
    handed,
    lines(
      say("try.handedIn", { paths: firstNames(handed.files, 10) }),
      handed.conflicts.length > 0 && say("try.conflicts", { paths: firstNames(handed.conflicts, 10) }),
    ),
  );
}
