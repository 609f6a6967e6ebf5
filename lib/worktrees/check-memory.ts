// The checks that have passed in a clean worktree, by the files that they ran on. A failure is never remembered.
import { localPath } from "../clone/local.ts";
import type { Team } from "../clone/team.ts";
import type { CheckOutcome } from "../generated/types.ts";
import { folderAt } from "../git/trees.ts";
import { LANDED_FOLDER, RUNS_FOLDER, STATE_FOLDER } from "../protocol/paths.ts";
import { sha256 } from "../protocol/pins.ts";
import { readJson, replaceFile } from "../system/files.ts";

/** The same for two trees that differ only in the records of runs. */
export async function filesKey({ repo }: Team, tree: string): Promise<string> {
  const entries = async (folder: string, without: string[]) =>
    [...(await folderAt(repo.objects, tree, folder))]
      .filter(([name]) => !without.includes(folder ? `${folder}/${name}` : name))
      .sort();
  return sha256(
    JSON.stringify([await entries("", [STATE_FOLDER]), await entries(STATE_FOLDER, [RUNS_FOLDER, LANDED_FOLDER])]),
  );
}

async function memoryFile(team: Team, run: string, tree: string): Promise<string> {
  return localPath(team.repo, "runs", run, "passed", `${await filesKey(team, tree)}.json`);
}

/**
 * The outcomes, if every one of the commands has passed on these files in this run. It is all or none, since a
 * check may need what the one before it builds.
 */
export async function passedBefore(
  team: Team,
  run: string,
  tree: string,
  commands: readonly string[],
): Promise<CheckOutcome[] | undefined> {
  const known = readJson<CheckOutcome[]>(await memoryFile(team, run, tree)) ?? [];
  const outcomes = commands.flatMap((command) => known.find((each) => each.command === command) ?? []);
  return outcomes.length === commands.length ? outcomes : undefined;
}

export async function rememberPassed(team: Team, run: string, tree: string, outcomes: CheckOutcome[]): Promise<void> {
  const file = await memoryFile(team, run, tree);
  const others = (readJson<CheckOutcome[]>(file) ?? []).filter(
    ({ command }) => !outcomes.some((each) => each.command === command),
  );
  replaceFile(file, JSON.stringify([...others, ...outcomes.filter(({ exit }) => exit === 0)]));
}
