import { existsSync, lstatSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { requirePerson, type Team } from "../../clone/team.ts";
import type { Pin } from "../../generated/types.ts";
import { pinsAt } from "../../git/changes.ts";
import { treeOf } from "../../git/commits.ts";
import { git } from "../../git/process.ts";
import { readHead } from "../../git/refs.ts";
import { type Problem, problem, TeamError } from "../../messages/errors.ts";
import { requireOwnProject } from "../../project/config.ts";
import { formatMessage } from "../../protocol/commit-message.ts";
import { CONFIGURATION, isConfiguration } from "../../protocol/configuration.ts";
import { isGlob, leavesProject } from "../../protocol/globs.ts";
import { sha256 } from "../../protocol/pins.ts";
import { isProtocolPath } from "../../protocol/scope.ts";
import { ifPresent, replaceFile } from "../../system/files.ts";
import { unusableInput } from "../start/plan-input.ts";
import { pathFromRoot } from "./project-path.ts";

const IMPORTS_FOLDER = "docs/imports";

export interface ImportOptions {
  file: string;
  /** Where the copy goes, from the current folder. Default: docs/imports/, under the file's own name. */
  as?: string;
}

export interface Imported extends Pin {
  /** False when the project held these bytes there already. */
  created: boolean;
}

/** Copies an outside file into the project and commits that copy alone, so that plans can pin it. */
export async function importFile(team: Team, { file, as }: ImportOptions): Promise<Imported> {
  const { repo, checkout } = team;
  requirePerson(team, "import");
  await requireOwnProject(repo, checkout);
  const source = resolve(team.cwd, file);
  if (!ifPresent(() => statSync(source))?.isFile()) throw new TeamError("FILE_MISSING", { file });
  const bytes = readFileSync(source);
  const path = destination(team, basename(source), as);
  const obstacle = await obstacleAt(team, path, bytes);
  if (obstacle) throw new TeamError("IMPORT_REFUSED", { file, path }, { problems: [obstacle] });

  const target = join(checkout, path);
  const isThere = ifPresent(() => lstatSync(target)) !== undefined;
  if (isThere && (await pinOfHead(team, path)).mode) return { ...(await pinOfHead(team, path)), created: false };
  replaceFile(target, bytes);
  // Only the file's own name is recorded: its folder belongs to this machine.
  const message = formatMessage(
    { type: "docs", text: `import ${basename(source)}` },
    [],
    [["Source-SHA256", sha256(bytes)]],
  );
  try {
    await git(repo, ["--literal-pathspecs", "add", "--sparse", "--", path]);
    await git(repo, ["--literal-pathspecs", "commit", "--quiet", "--only", "-m", message, "--", path], {
      interactive: true,
    });
  } catch (error) {
    await git(repo, ["update-index", "--force-remove", "--", path]);
    if (!isThere) rmSync(target, { force: true });
    throw error;
  }
  return { ...(await pinOfHead(team, path)), created: true };
}

function destination(team: Team, name: string, as: string | undefined): string {
  if (as === undefined) return `${IMPORTS_FOLDER}/${name}`;
  const isFolder = as.endsWith("/") || ifPresent(() => statSync(resolve(team.cwd, as)))?.isDirectory();
  return isFolder ? join(pathFromRoot(team, as), name) : pathFromRoot(team, as);
}

async function headTree({ repo }: Team): Promise<string> {
  const { commit } = await readHead(repo);
  if (!commit) throw new TeamError("NO_COMMIT_YET", {});
  return treeOf(repo.objects, commit);
}

async function pinOfHead(team: Team, path: string): Promise<Pin> {
  return (await pinsAt(team.repo.objects, await headTree(team), [path]))[0] as Pin;
}

/** An import never overwrites, and never lands where it would be obeyed rather than read. */
async function obstacleAt(team: Team, path: string, bytes: Buffer): Promise<Problem | undefined> {
  if (leavesProject(path)) return problem("OUTSIDE_PROJECT", { path });
  if (isProtocolPath(path) || isConfiguration({ configuration: CONFIGURATION }, path))
    return problem("IMPORT_AS_CONFIGURATION", { path });
  if (isGlob(path) || /[\p{Cc}\\]/u.test(path)) return problem("NAME_NEEDED", { path });
  const unusable = await unusableInput(team, await headTree(team), path);
  if (unusable) return unusable;
  const target = join(team.checkout, path);
  const present = ifPresent(() => readFileSync(target));
  const isTaken = present
    ? !present.equals(bytes)
    : (await pinOfHead(team, path)).mode || ifPresent(() => lstatSync(target));
  if (isTaken) return problem("IMPORT_EXISTS", { path });
  let folder = dirname(path);
  while (!existsSync(join(team.checkout, folder))) folder = dirname(folder);
  return statSync(join(team.checkout, folder)).isFile() ? problem("IMPORT_EXISTS", { path: folder }) : undefined;
}
