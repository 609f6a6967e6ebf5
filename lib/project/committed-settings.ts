// The project's settings as commits hold them, for a checkout that has them out of sight.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { treeOf } from "../git/commits.ts";
import { git } from "../git/process.ts";
import type { Repository } from "../git/repository.ts";
import { fileAt, filesUnder, folderAt, LINK_MODE, nameOf, SUBMODULE_MODE } from "../git/trees.ts";
import { isWithin, leavesProject } from "../protocol/globs.ts";
import { isTeamRef, PROJECT_FILE, RUNS_FOLDER, STATE_FOLDER } from "../protocol/paths.ts";
import { sha256 } from "../protocol/pins.ts";
import { replaceFile } from "../system/files.ts";
import { ROLE_FOLDERS } from "./roles/role-file.ts";

/** A folder that is laid out like a checkout of a commit, with its settings alone. Undefined if it has no project. */
export async function copyOfSettings(repo: Repository, commit: string | undefined): Promise<string | undefined> {
  const { objects } = repo;
  const tree = commit && (await treeOf(objects, commit));
  if (!tree || !(await fileAt(objects, tree, PROJECT_FILE))) return undefined;
  const own = Array.from(
    (await folderAt(objects, tree, STATE_FOLDER)).keys(),
    (key) => `${STATE_FOLDER}/${nameOf(key)}`,
  );
  const places = [...new Set([...own, ...ROLE_FOLDERS])].filter((path) => path !== RUNS_FOLDER);
  const files = new Map<string, string>();
  for (const place of places) {
    const itself = { path: place, after: await fileAt(objects, tree, place) };
    for (const { path, after } of [itself, ...(await filesUnder(objects, tree, place))]) {
      const isLink = after?.mode === LINK_MODE;
      const target = isLink && posix.join(posix.dirname(path), (await objects.read(after.oid)).toString());
      const entry = target ? await fileAt(objects, tree, target) : after;
      if (entry && entry.mode !== SUBMODULE_MODE && !leavesProject(path)) files.set(path, entry.oid);
    }
  }
  const folder = join(repo.commonDir, "team", "settings", sha256(JSON.stringify([...files])).slice(0, 16));
  if (existsSync(join(folder, PROJECT_FILE))) return folder;
  // The project file is written last, so that it stands for all the others.
  for (const path of [...[...files.keys()].filter((each) => each !== PROJECT_FILE), PROJECT_FILE])
    replaceFile(join(folder, path), await objects.read(files.get(path) as string));
  return folder;
}

/** The branch that has a project, a local one first and then the latest, and the blob of its project file. */
export async function branchWithProject(repo: Repository): Promise<{ branch: string; oid: string } | undefined> {
  const listing = ["for-each-ref", "--sort=-committerdate", "--format=%(refname)", "refs/heads/", "refs/remotes/"];
  const refs = (await git(repo, listing)).split("\n").filter((ref) => ref && !ref.endsWith("/HEAD"));
  const named = [...refs.filter((ref) => isWithin(ref, "refs/heads")), ...refs]
    .map((ref) => ({ ref, branch: ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "") }))
    .filter(({ branch }) => !isTeamRef(`refs/heads/${branch}`));
  const input = named.map(({ ref, branch }) => `${ref}:${PROJECT_FILE} ${branch}\n`).join("");
  const found = await git(repo, ["cat-file", "--batch-check=%(objectname) %(rest)"], { input });
  const [, oid, branch] = /^([0-9a-f]+) (.+)$/m.exec(found) ?? [];
  return oid && branch ? { branch, oid } : undefined;
}
