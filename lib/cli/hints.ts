import type { Team } from "../clone/team.ts";
import { chooseRun, runChosenUnnamed } from "../journal/selection.ts";

/** Not the commands, such as verify and do, that mean something else without --run. */
const HINT =
  /(\bteam (?:status|next|log|diff|run|approve|reject|resume|tell|try|allow|claim|release|sync|land|cancel)\b.*?) --run (RUN-\w+)/g;

/** Leaves `--run` out of the commands in a text, where they would choose that run anyway. */
export async function withoutNeedlessRun(team: Team, text: string): Promise<string> {
  // What an agent's worktree chooses says nothing of where a person will paste the command.
  if (team.attempt || text.search(HINT) < 0) return text;
  const chosen = runChosenUnnamed(team) ?? (await chooseRun(team, {}).catch(() => undefined));
  return text.replace(HINT, (whole, command, run) =>
    run === chosen && !/\bteam \w.*\bteam \w/.test(command) ? command : whole,
  );
}
