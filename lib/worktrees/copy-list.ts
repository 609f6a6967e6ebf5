import { constants, cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import type { Team } from "../clone/team.ts";
import { gitFields, type Place } from "../git/process.ts";
import { placeAt } from "../git/repository.ts";

const COPY_LIST = ".worktreeinclude";

/** Copies the untracked files that the user's copy list names, such as `.env`. Returns their paths. */
export async function copyIncluded({ repo, checkout }: Team, worktree: Place): Promise<string[]> {
  if (!existsSync(join(checkout, COPY_LIST))) return [];
  const listed = await gitFields(placeAt(repo, checkout), [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    `--exclude-from=${COPY_LIST}`,
  ]);
  // A name that ends in a slash is another repository.
  const paths = listed.filter((path) => !path.endsWith("/") && !existsSync(join(worktree.cwd, path)));
  for (const path of paths) {
    cpSync(join(checkout, path), join(worktree.cwd, path), {
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
    });
  }
  return paths;
}
