import { constants, cpSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Team } from "../clone/team.ts";
import { gitFields, type Place } from "../git/process.ts";
import { placeAt } from "../git/repository.ts";
import { isToolOutput } from "../project/environment/ecosystems.ts";
import { isLink, relink } from "./links.ts";

const COPY_LIST = ".worktreeinclude";

/** The untracked files that the user's copy list names, such as `.env`. */
export async function includedPaths({ repo, checkout }: Team, worktree = checkout): Promise<string[]> {
  // The user may have switched to a branch that is older than the list.
  const file = [checkout, worktree].map((folder) => join(folder, COPY_LIST)).find(existsSync);
  if (!file) return [];
  const list = ["ls-files", "-z", "--others", "--ignored", `--exclude-from=${file}`];
  const listed = await gitFields(placeAt(repo, checkout), list);
  // A copy of a Python environment would still run the checkout's code. The worktree gets one of its own.
  const environments = listed.filter((path) => path.endsWith("/pyvenv.cfg")).map((path) => `${dirname(path)}/`);
  // A name that ends in a slash is another repository.
  return listed.filter((path) => !path.endsWith("/") && !environments.some((folder) => path.startsWith(folder)));
}

/** Copies those files into a worktree, and returns their paths. */
export async function copyIncluded(team: Team, { cwd }: Place): Promise<string[]> {
  const paths = (await includedPaths(team, cwd)).filter((path) => !existsSync(join(cwd, path)));
  for (const path of paths) {
    cpSync(join(team.checkout, path), join(cwd, path), { verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE });
  }
  for (const path of paths.filter((each) => isLink(join(cwd, each)))) {
    // Among dependencies, a link to a package that this commit lacks must not find the checkout's.
    relink(team.checkout, cwd, path, (target) => isToolOutput(path) || existsSync(target) || isLink(target));
  }
  return paths;
}
