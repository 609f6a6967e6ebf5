import { mkdirSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Team } from "../clone/team.ts";
import type { Worktree } from "../git/worktree-index.ts";
import { detectEnvironment } from "../project/environment/detect.ts";
import { isWithin } from "../protocol/globs.ts";
import { canWriteIn } from "../system/places.ts";

/** The folders outside a worktree that the project's tools write, such as caches. A sandbox needs them to exist. */
export async function writableFolders({ checkout }: Team, worktree: Worktree): Promise<string[]> {
  const { env } = worktree;
  const usual = process.platform === "darwin" ? "Library/Caches" : ".cache";
  const CACHE = env.XDG_CACHE_HOME || (env.HOME && join(env.HOME, usual));
  const values: typeof env = { ...env, CACHE, "~": env.HOME };
  const { parts } = await detectEnvironment(worktree);
  const folders = parts
    .flatMap(({ ecosystem }) => ecosystem.caches ?? [])
    .filter((pattern) => process.platform === "darwin" || !pattern.startsWith("~/Library/"))
    .flatMap((pattern) => {
      const [first = "", ...rest] = pattern.split("/");
      const base = values[first.replace("$", "")];
      return base && isAbsolute(base) ? join(base, ...rest) : [];
    })
    .filter((folder) => !isWithin(checkout, folder) && canWriteIn(folder));
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  return [...new Set(folders)];
}
